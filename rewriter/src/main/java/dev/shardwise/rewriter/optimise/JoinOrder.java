package dev.shardwise.rewriter.optimise;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.rewriter.bind.BoundQuery;
import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.ColumnId;
import dev.shardwise.rewriter.bind.Input;
import dev.shardwise.rewriter.bind.JoinStep;
import dev.shardwise.rewriter.bind.Reach.Fact;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.bind.RowOrder;
import dev.shardwise.rewriter.dialect.Fault.Step;
import dev.shardwise.rewriter.dialect.Setting;
import dev.shardwise.rewriter.distribute.Context;
import dev.shardwise.rewriter.distribute.Hazards;
import dev.shardwise.rewriter.distribute.Hint;
import dev.shardwise.rewriter.distribute.Limits;
import dev.shardwise.rewriter.distribute.Optimiser;
import dev.shardwise.rewriter.distribute.Shards;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.relation.Chain;
import dev.shardwise.rewriter.relation.Exchange;
import dev.shardwise.rewriter.relation.Finding;
import dev.shardwise.rewriter.relation.Site;
import dev.shardwise.rewriter.syntax.Join;
import dev.shardwise.rewriter.syntax.Select.Place;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The orders of a FROM clause that are worth a price: each of the largest tables first, so that it
 * stays on its shards; a RIGHT JOIN mirrored; and a subquery that comes first run by the shards.
 */
record JoinOrder(Tools tools, Chain written) {
  private static final int MAX_TABLES = 32;
  private static final int MOST_FIRST_TABLES = 4;

  List<Optimiser.Order> all() {
    return Stream.of(
            subqueryOnShards().stream(),
            mirrored().stream(),
            firstTables().stream().flatMap(first -> startingAt(first).stream()))
        .flatMap(Function.identity())
        .toList();
  }

  /** For when no price is asked. */
  List<Optimiser.Order> promising() {
    return Stream.of(
            subqueryOnShards().stream(),
            mirrored().stream(),
            firstTables().stream().limit(1).flatMap(first -> startingAt(first).stream()))
        .flatMap(Function.identity())
        .toList();
  }

  /** A table first needs no grant for {@code cluster()}. */
  List<Optimiser.Order> withSubqueryOnShards() {
    return !startsWithSubquery() || written.steps().size() != 1
        ? List.of()
        : Stream.concat(
                Stream.of(written.steps().get(0).right())
                    .filter(table -> table.relation() instanceof Relation.Sharded && mayReorder())
                    .flatMap(table -> startingAt(table).stream()),
                subqueryOnShards().stream())
            .toList();
  }

  private boolean startsWithSubquery() {
    Relation first = written.first().relation();
    return first.query() != null && first.reach().readsShards() && mayMoveToShards();
  }

  /** Shards that a subquery's own filter skips would be asked again. */
  private boolean mayMoveToShards() {
    return tools.context().mayRecast(Rule.COLOCATE_SUBQUERY)
        && mayMoveRows()
        && !tools.skipping().maySkip()
        && tools.context().hint() != Hint.BROADCAST;
  }

  private Optional<Optimiser.Order> subqueryOnShards() {
    BoundSelect select = written.select();
    Input first = written.first();
    if (!startsWithSubquery() || !select.in(Place.PREWHERE).isEmpty() || first.columns() == null) {
      return Optional.empty();
    }
    BoundQuery query = Objects.requireNonNull(first.relation().query());
    boolean meetsRows =
        select.hasInOrJoin()
            || query.comparesBranches()
            || query.branches().stream().anyMatch(BoundSelect::hasInOrJoin);
    // Without a join, all that it saves is the rows that the SELECT groups away.
    if (!meetsRows
        || !(select.hasInOrJoin() || select.aggregates() || query.branches().size() > 1)) {
      return Optional.empty();
    }
    Finding why =
        Finding.edit(
            Site.of(first),
            Strategy.COLOCATE,
            Rule.COLOCATE_SUBQUERY,
            Phrase.SUBQUERY_ON_SHARDS.of(first.relation().label()));
    return Optional.of(new Optimiser.Order(written, why));
  }

  private Optional<Optimiser.Order> mirrored() {
    if (written.steps().isEmpty()
        || !mirrors(written.steps().get(0))
        || !tools.context().mayRecast(Rule.MIRROR_RIGHT_JOIN)) {
      return Optional.empty();
    }
    JoinStep step = written.steps().get(0);
    Input right = step.right();
    if (!isLargeAndSharded(right.relation()) || !mayRewriteFrom() || !mayGoFirst(right)) {
      return Optional.empty();
    }
    Finding why =
        Finding.edit(
            Site.of(step),
            Strategy.BROADCAST,
            Rule.MIRROR_RIGHT_JOIN,
            Phrase.JOIN_MIRRORED.of(right.relation().label()));
    return new Reordering(tools.estimates(), written)
        .mirrored()
        .map(chain -> new Optimiser.Order(chain, why));
  }

  /** A FULL JOIN keeps the rows of both sides. */
  private static boolean mirrors(JoinStep step) {
    return step.kind() == Join.Kind.RIGHT;
  }

  /** The largest first. Of equals, the one that is written first. */
  private List<Input> firstTables() {
    if (!mayReorder()) {
      return List.of();
    }
    BoundSelect select = written.select();
    return written.order().stream()
        .filter(
            input ->
                input.relation() instanceof Relation.Sharded
                    && (input.index() == 0 || isSymmetric(written.steps().get(input.index() - 1))))
        .sorted(Comparator.comparingDouble(input -> -tools.estimates().kept(select, input)))
        .limit(MOST_FIRST_TABLES)
        .toList();
  }

  private Optional<Optimiser.Order> startingAt(Input first) {
    String label = first.relation().label();
    boolean stays = first.equals(written.first());
    boolean afterSubquery = written.first().relation().query() != null;
    // Only a table that is worth keeping on its shards is "large".
    Rule rule =
        afterSubquery
            ? Rule.COLOCATE_SUBQUERY
            : stays || !tools.sizes().isLarge(first.relation())
                ? Rule.JOIN_ORDER
                : Rule.LARGE_RIGHT_TABLE;
    boolean allowed =
        afterSubquery
            ? mayMoveToShards()
            : rule == Rule.JOIN_ORDER
                ? tools.context().mayRecast(rule)
                : tools.context().allows(rule);
    if (!allowed || (stays && written.steps().size() < 2) || !mayGoFirst(first)) {
      return Optional.empty();
    }
    Site site =
        stays
            ? Site.of(first)
            : new Site(
                written.steps().get(first.index() - 1).written().head().span(), "JOIN " + label);
    Reason why =
        afterSubquery
            ? Phrase.TABLE_BEFORE_SUBQUERY.of(label)
            : rule == Rule.JOIN_ORDER
                ? Phrase.SELECTIVE_JOINS_FIRST.of()
                : Phrase.LARGEST_GOES_FIRST.of(label);
    return new Reordering(tools.estimates(), written)
        .startingAt(first)
        .filter(
            chain ->
                !chain.order().equals(written.order())
                    || written.steps().stream().anyMatch(step -> step.kind() == Join.Kind.CROSS))
        .map(
            chain -> new Optimiser.Order(chain, Finding.edit(site, Strategy.BROADCAST, rule, why)));
  }

  private boolean mayReorder() {
    boolean movesLeftJoins = tools.context().mayRecast(Rule.JOIN_ORDER);
    return written.steps().stream().anyMatch(JoinOrder::isSymmetric)
        && written.steps().stream()
            .allMatch(
                step -> isSymmetric(step) || (movesLeftJoins && step.kind() == Join.Kind.LEFT))
        && mayRewriteFrom();
  }

  private static boolean isSymmetric(JoinStep step) {
    return step.isPlainInner();
  }

  /** Another first table puts the rows in another order, and on other nodes. */
  private boolean mayMoveRows() {
    return !RowOrder.isReliedOnBy(written.select()) && !written.select().readsNodeState();
  }

  private boolean mayRewriteFrom() {
    Context context = tools.context();
    BoundSelect select = written.select();
    List<JoinStep> steps = written.steps();
    Relation first = written.first().relation();
    return steps.size() < MAX_TABLES
        && mayMoveRows()
        && !context.labelsCountSubqueries()
        && context.hint() != Hint.GATHER
        && steps.stream()
            .map(step -> step.written().head())
            .noneMatch(head -> head.locality() >= 0 || head.natural())
        && (steps.size() == 1
            || (context.server().runsEveryJoinOnShards() && select.usingNames().isEmpty()))
        && (first instanceof Relation.Sharded
            || first instanceof Relation.Plain
            || first.query() != null)
        && select.in(Place.ARRAY_JOIN).isEmpty()
        && select.in(Place.PREWHERE).isEmpty()
        && select.references().stream()
            .noneMatch(name -> name.referent() instanceof ColumnId column && column.isVirtual())
        && !context.server().leavesShardsUnmerged()
        && context.mayCopy(Objects.requireNonNull(select.written().clauses().fromSpan()))
        && select.inputs().stream().allMatch(this::mayMove);
  }

  private boolean isLargeAndSharded(Relation relation) {
    return relation instanceof Relation.Sharded && tools.sizes().isLarge(relation);
  }

  private boolean mayMove(Input input) {
    Relation relation = input.relation();
    return !input.source().sampled()
        && !(input.source().isFinal() && tools.context().server().spreadsFinal())
        && input.columns() != null
        && input.qualifier() != null
        && !written.select().isNameOfAnotherTable(input)
        && !(relation instanceof Relation.Lookup)
        && !relation.reach().has(Fact.RECURSION)
        && !Double.isNaN(tools.sizes().rows(relation))
        && Hazards.of(tools.context(), written).of(Step.REORDER, input, Exchange.NONE) == null;
  }

  private boolean mayGoFirst(Input first) {
    return first.equals(written.first()) || (hasRoom(first) && seesWholeTables(first));
  }

  /** The table that was first is now hashed, and the one that is first now has shards to skip. */
  private boolean hasRoom(Input first) {
    return (!tools.context().settings().mayBe(Setting.JOIN_OVERFLOW_MODE, "break")
            || tools.limits().allow(Limits.Of.JOIN, tools.sizes().rows(written.first().relation())))
        && written.select().filters().stream()
            .allMatch(filter -> tools.skipping().mayFilter(first.relation(), filter));
  }

  /** What a local table gives depends on which table is first. */
  private boolean seesWholeTables(Input first) {
    Shards shards = Shards.of(tools.context(), Stream.of(first.relation()));
    return Context.relationsOf(written.select())
        .allMatch(read -> shards.sight(read).doubtful() == null);
  }
}
