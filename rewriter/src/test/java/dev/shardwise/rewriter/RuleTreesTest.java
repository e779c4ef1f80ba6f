package dev.shardwise.rewriter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.shardwise.rewriter.context.BoundStatement;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.context.Limits;
import dev.shardwise.rewriter.cost.Cardinality;
import dev.shardwise.rewriter.cost.CostModel;
import dev.shardwise.rewriter.distribute.ExchangePlanner;
import dev.shardwise.rewriter.distribute.Optimiser;
import dev.shardwise.rewriter.layout.Colocator;
import dev.shardwise.rewriter.optimise.Rules;
import dev.shardwise.rewriter.optimise.Tools;
import dev.shardwise.rewriter.planner.TreePrinter;
import dev.shardwise.rewriter.recast.RecastRule;
import dev.shardwise.rewriter.recast.Recaster;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Subplan;
import dev.shardwise.rewriter.text.Tokens;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Each rule alone, with the tree that goes in and the one that comes out: see {@code trees.txt}.
 */
class RuleTreesTest {
  /** A record whose rule must not apply has one tree. */
  record Case(String heading, String sql, String in, String out) {
    static Case parse(String text) {
      String[] parts = text.split("(?m)^-- (in|out)\n", -1);
      List<String> head = parts[0].lines().toList();
      return new Case(head.get(0), head.get(1), parts[1].strip(), parts[parts.length - 1].strip());
    }

    Rule rule() {
      return Rule.withId(heading.split("[ :]", -1)[1]).orElseThrow();
    }

    boolean recasts() {
      return heading.startsWith("recast");
    }

    @Override
    public String toString() {
      return heading;
    }
  }

  static List<Case> cases() throws IOException {
    try (InputStream in = RuleTreesTest.class.getResourceAsStream("/trees.txt")) {
      return Arrays.stream(new String(in.readAllBytes(), UTF_8).split("(?m)^== ", -1))
          .skip(1)
          .map(Case::parse)
          .toList();
    }
  }

  @ParameterizedTest
  @MethodSource("cases")
  void theRuleMakesTheOneTreeOfTheOther(Case given) {
    assertThat(trees(given)).containsExactly(given.in(), given.out());
  }

  static List<String> trees(Case given) {
    Context context = context(given.sql(), given.rule());
    Subplan tree = context.tree();
    if (!given.recasts()) {
      return List.of(shown(planned(context, false)), shown(planned(context, true)));
    }
    RecastRule rule =
        Recaster.rules(context).stream()
            .filter(one -> one.id() == given.rule())
            .findFirst()
            .orElseThrow();
    return List.of(shown(tree), shown(new Recaster(context, cardinality(context)).apply(rule)));
  }

  /** The others only report, or are a choice of strategy. */
  @Test
  void eachRuleThatChangesATreeHasARecord() throws IOException {
    Set<Rule> others =
        EnumSet.of(Rule.LARGE_BROADCAST, Rule.LARGE_GATHER, Rule.GLOBAL_COULD_COLOCATE);

    assertThat(cases().stream().filter(given -> !given.in().equals(given.out())).map(Case::rule))
        .containsAll(
            Arrays.stream(Rule.values())
                .filter(rule -> rule.optional() && !others.contains(rule))
                .toList());
  }

  @Test
  void aJoinOnTheRightOfAJoinIsColocatedOnItsOwn() {
    Context written =
        context(
            "SELECT count() FROM student s JOIN score c ON s.id = c.id JOIN orders o ON o.amount = s.cls JOIN customer u ON u.cust = o.cust",
            Rule.JOIN_ORDER);
    Subplan tree = written.bound().normaliser().of(written.tree()).orElseThrow();
    Block block = tree.first();
    List<Rel.Join> joins = block.joins();
    Rel bushy = joins.get(1).withRight(joins.get(2).over(joins.get(1).right()));

    assertThat(shown(planned(written.over(tree.with(List.of(block.withFrom(bushy)))), false)))
        .containsSubsequence(
            "Scan db.student ",
            "Scan db.score_l",
            "Broadcast",
            "Scan db.orders ",
            "Scan db.customer_l");
  }

  @Test
  void theArchitecturePageShowsTheTreesOfItsQuery() throws IOException {
    String page = Files.readString(Path.of("..", "docs", "architecture.md"));
    List<String> blocks =
        Pattern.compile("(?s)```(?:sql|text)\n(.*?)\n```")
            .matcher(page)
            .results()
            .map(match -> match.group(1))
            .toList();
    String sql = blocks.get(0);
    Context context =
        new BoundStatement(Tokens.of(sql), new TestCatalog(), Session.in("db"))
            .context(Options.DEFAULTS);
    Subplan recast =
        new Recaster(context, cardinality(context))
            .apply(
                Recaster.rules(context).stream()
                    .filter(rule -> rule.id() == Rule.DECORRELATE)
                    .findFirst()
                    .orElseThrow());

    assertThat(blocks.subList(1, 5))
        .containsExactly(
            shown(context.tree()),
            shown(recast),
            shown(planned(context.over(recast), false)),
            shown(planned(context.over(recast), true)));
    assertThat(blocks.get(5))
        .isEqualToIgnoringWhitespace(PlanCase.plan(List.of("disable=cut-subquery"), sql).sql());
  }

  /** With that rule applied wherever it is right, and no other. */
  private static Context context(String sql, Rule only) {
    Set<Rule> others = EnumSet.copyOf(Options.DEFAULTS.withoutOptimisations().disabled());
    others.remove(only);
    return new BoundStatement(Tokens.of(sql), new TestCatalog(), Session.in("db"))
        .context(
            Options.DEFAULTS
                .withSmallTableRows(0)
                .withDisabled(others)
                .withGlobalInForPrimaryKey(Options.Toggle.ON));
  }

  private static Cardinality cardinality(Context context) {
    return new Cardinality(context, condition -> "");
  }

  private static Subplan planned(Context context, boolean optimised) {
    Colocator colocator = new Colocator(context, Map.of());
    Limits limits = new Limits(context);
    CostModel costs = new CostModel(context, cardinality(context));
    return new ExchangePlanner(
            context,
            colocator,
            limits,
            planner ->
                optimised
                    ? new Rules(new Tools(context, costs, colocator, limits, planner))
                    : Optimiser.NONE)
        .plan(context.tree());
  }

  private static String shown(Subplan tree) {
    return String.join("\n", TreePrinter.lines(tree, null));
  }
}
