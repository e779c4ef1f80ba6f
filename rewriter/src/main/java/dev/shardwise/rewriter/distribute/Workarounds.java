package dev.shardwise.rewriter.distribute;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.rewriter.bind.BoundQuery.Role;
import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.Input;
import dev.shardwise.rewriter.bind.Naming;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.dialect.Fault.Step;
import dev.shardwise.rewriter.dialect.Trait;
import dev.shardwise.rewriter.hazard.CrossJoins;
import dev.shardwise.rewriter.hazard.Guards;
import dev.shardwise.rewriter.hazard.Hazards;
import dev.shardwise.rewriter.layout.Shards;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Choice.Option;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.Finding;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Site;
import dev.shardwise.rewriter.rel.Subplan;
import dev.shardwise.rewriter.rel.Summary;
import dev.shardwise.rewriter.spelling.EditForm;
import dev.shardwise.rewriter.text.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** What a planned SELECT needs against the server's faults, wherever it runs. */
final class Workarounds {
  private Workarounds() {}

  static Block apply(Context context, Block plan) {
    Block block = plan.logical();
    if (block.tables().isEmpty() || !readsShards(block)) {
      return labelledFunctions(plan);
    }
    Hazards hazards = new Hazards(context, block);
    Block cured = labelledFunctions(relabelledIns(limited(plan, hazards), hazards));
    cured = context.hasInOrJoin() ? lookedUp(context, cured) : cured;
    Reason fault = hazards.of(Step.RUN_AT_ALL, Trait.STATEMENT_JOINS, context.hasInOrJoin());
    if (fault != null) {
      cured =
          mayRelabel(block)
              ? relabelled(cured, block.site(), Phrase.DISTINCT_GOES_BY_LABEL.of())
              : cured.noting(
                  List.of(
                      Finding.wrong(
                          block.site(), Rule.SERVER_HAZARD, Phrase.NO_WAY_ROUND.of(fault))));
    }
    return context.hasInOrJoin() || Summary.of(plan).edits()
        ? filteredLate(guarded(context, keyed(cured, hazards), hazards), hazards)
        : cured;
  }

  /** Another branch of its set operation counts too. */
  private static boolean readsShards(Block block) {
    BoundSelect select = block.origin();
    return block.reads().readsShards() || (select != null && select.query().readsShards());
  }

  private static Block lookedUp(Context context, Block plan) {
    Rel.Source first = plan.logical().source(0);
    Table split =
        plan.lookups().isEmpty() || first.isShardedTable()
            ? null
            : Shards.of(context, first).lookups().split(plan.lookups());
    return split == null
        ? plan
        : plan.noting(
            List.of(
                Finding.doubt(
                    plan.site(),
                    Rule.LOCAL_DICTIONARY,
                    Phrase.LOOKUP_OF_ONE_NODE.of(split.name()))));
  }

  private static Block limited(Block plan, Hazards hazards) {
    Reason fault = plan.runsOnShards() ? hazards.of(Step.END_WITH_LIMIT_BY) : null;
    return fault == null
        ? plan
        : plan.with(plan.choice().with(Option.IDLE_LIMIT))
            .noting(
                List.of(
                    Finding.edit(
                            plan.site(),
                            Strategy.KEEP,
                            Rule.SERVER_HAZARD,
                            Phrase.LIMIT_ADDED.of(fault))
                        .wrongAsWritten(true)));
  }

  /** Nothing reads the labels of an IN's right side. A star and an alias stay as they are. */
  private static boolean mayRelabel(Block block) {
    BoundSelect select = block.written();
    return select != null
        && block.role() == Role.IN_OPERAND
        && select.stars().isEmpty()
        && !select.itemsThatMayRepeatALabel().isEmpty();
  }

  private static Block relabelled(Block plan, Site site, Reason fault) {
    return plan.with(
        plan.choice()
            .with(Option.RELABELLED)
            .noting(
                List.of(
                    Finding.edit(
                            site,
                            Strategy.KEEP,
                            Rule.SERVER_HAZARD,
                            Phrase.COLUMNS_RELABELLED.of(fault))
                        .wrongAsWritten(Hazards.isSilent(fault)))));
  }

  private static Block relabelledIns(Block plan, Hazards hazards) {
    List<Expression.Subquery> cured = new ArrayList<>(0);
    for (Expression.Subquery in : plan.ins()) {
      Reason fault = in.isGlobal() ? hazards.of(Step.SEND_OPERAND_LABELS, in) : null;
      if (fault != null
          && in.source() instanceof Rel.Derived derived
          && !derived.subplan().first().choice().has(Option.RELABELLED)) {
        Subplan subplan =
            derived
                .subplan()
                .with(
                    Lists.map(
                        derived.subplan().blocks(), block -> relabelled(block, in.site(), fault)));
        cured.add(
            in.with(Rel.withSource(in.rows(), derived.with(subplan)), in.choice().withoutPraise()));
      }
    }
    return plan.withSubqueries(cured);
  }

  private static Block keyed(Block plan, Hazards hazards) {
    Block cured = plan;
    for (int index = 0; index < plan.joins().size(); index++) {
      Rel.Join join = plan.joins().get(index);
      Reason fault =
          plan.joinKeys().readsOnlyAKeptSide(index) ? hazards.of(Step.JOIN_WITHOUT_KEY) : null;
      if (fault != null && hasOwnQualifier(plan, 0) && hasOwnQualifier(plan, index + 1)) {
        cured =
            cured
                .withJoin(index, join.with(join.choice().with(Option.CONSTANT_KEY)))
                .noting(
                    List.of(
                        Finding.edit(
                            join.site(),
                            Strategy.KEEP,
                            Rule.SERVER_HAZARD,
                            Phrase.KEY_ADDED.of(fault))));
      }
    }
    return cured;
  }

  /** Whether the table has a qualifier that no other answers to. */
  private static boolean hasOwnQualifier(Block plan, int position) {
    BoundSelect select = plan.written();
    if (select == null) {
      return true;
    }
    Naming naming = plan.root().origin().naming();
    Input input = EditForm.input(plan.source(position));
    String name = naming.qualifier(input);
    return name != null
        && select.inputs().stream()
            .filter(other -> !other.equals(input))
            .noneMatch(
                other -> name.equals(naming.qualifier(other)) || name.equals(other.tableName()));
  }

  private static Block filteredLate(Block plan, Hazards hazards) {
    Reason fault = hazards.of(Step.LEAVE_EQUALITIES_BARE);
    return fault == null
        ? plan
        : withWhere(
            plan,
            Lists.map(
                plan.where(),
                one -> CrossJoins.mayBeKey(one) ? new Expression.Guarded(one, List.of()) : one),
            Phrase.EQUALITY_KEPT_LATE.of(fault));
  }

  /** One table that is read as it stands keeps WHERE in one piece. */
  private static Block guarded(Context context, Block plan, Hazards hazards) {
    BoundSelect select = plan.written();
    boolean inOnePiece =
        plan.joins().isEmpty()
            && Block.wrappers(plan.tables().get(0)).isEmpty()
            && plan.source(0) instanceof Rel.Scan;
    if (inOnePiece
        || plan.where().size() < 2
        || context.server().cachesOnlyDeterministicQueries()
        || (select != null
            && (select.text().own()
                ? !context.mayCopy(select.written().span())
                : !select.hasInOrJoin()))) {
      return plan;
    }
    Reason fault = hazards.of(Step.TRUST_ORDER_OF_CONDITIONS);
    return fault == null
        ? plan
        : withWhere(plan, Guards.added(plan.where()), Phrase.GUARD_REPEATED.of(fault));
  }

  private static Block withWhere(Block plan, List<Expression> conditions, Reason why) {
    if (IntStream.range(0, conditions.size())
        .allMatch(at -> Lists.same(conditions.get(at), plan.where().get(at)))) {
      return plan;
    }
    BoundSelect select = plan.origin();
    Site site =
        select == null || select.filters().isEmpty()
            ? plan.site()
            : new Site(Span.of(select.written().clauses().wherePosition()), "WHERE");
    return plan.withWhere(conditions)
        .noting(List.of(Finding.edit(site, Strategy.KEEP, Rule.SERVER_HAZARD, why)));
  }

  /** A SQL function that is written out no longer has its name in a label. */
  private static Block labelledFunctions(Block plan) {
    return Lists.any(
            plan.subqueries(),
            one ->
                one.ref().showsInLabel()
                    && !one.ref().isWrittenIn(plan)
                    && Summary.of(one.source()).edits())
        ? plan.noting(
            List.of(Finding.wrong(plan.site(), Rule.NO_SAFE_PLAN, Phrase.FUNCTION_IN_LABEL.of())))
        : plan;
  }
}
