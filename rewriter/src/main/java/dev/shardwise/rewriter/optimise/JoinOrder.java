package dev.shardwise.rewriter.optimise;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.context.Hint;
import dev.shardwise.rewriter.context.Limits;
import dev.shardwise.rewriter.cost.Cardinality;
import dev.shardwise.rewriter.dialect.Setting;
import dev.shardwise.rewriter.distribute.Optimiser;
import dev.shardwise.rewriter.layout.Shards;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Finding;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Ordering;
import dev.shardwise.rewriter.rel.ReadSet.Fact;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Site;
import dev.shardwise.rewriter.rel.Subplan;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The orders of a FROM clause that are worth a price: each of the largest tables first, so that it
 * stays on its shards; a RIGHT JOIN mirrored; and a subquery that comes first run by the shards.
 */
record JoinOrder(Tools tools, Block written) {
  private static final int MAX_TABLES = 32;
  private static final int MOST_FIRST_TABLES = 4;

  List<Optimiser.Order> all() {
    return orders(MOST_FIRST_TABLES);
  }

  /** For when no price is asked. */
  List<Optimiser.Order> promising() {
    return orders(1);
  }

  private List<Optimiser.Order> orders(int firstTables) {
    List<Integer> largest = firstTables();
    return Stream.of(
            subqueryOnShards().stream(),
            mirrored().stream(),
            largest.stream().limit(firstTables).flatMap(first -> startingAt(first).stream()))
        .flatMap(Function.identity())
        .toList();
  }

  /** A table first needs no grant for {@code cluster()}. */
  List<Optimiser.Order> withSubqueryOnShards() {
    return written.joins().size() != 1 || !startsWithSubquery()
        ? List.of()
        : Stream.concat(
                written.source(1).isShardedTable() && mayReorder()
                    ? startingAt(1).stream()
                    : Stream.empty(),
                subqueryOnShards().stream())
            .toList();
  }

  private boolean startsWithSubquery() {
    return written.source(0) instanceof Rel.Derived first
        && first.reads().readsShards()
        && mayMoveToShards();
  }

  /** Shards that a subquery's own filter skips would be asked again. */
  private boolean mayMoveToShards() {
    return tools.context().mayRecast(Rule.COLOCATE_SUBQUERY)
        && mayMoveRows()
        && !tools.skipping().maySkip()
        && tools.context().hint() != Hint.BROADCAST;
  }

  /** Whether the first table is a subquery that the shards might run. */
  boolean mayRunFirstOnShards() {
    return startsWithSubquery()
        && written.prewhereAt() < 0
        && written.source(0).subject().declared() != null;
  }

  private Optional<Optimiser.Order> subqueryOnShards() {
    if (!mayRunFirstOnShards()) {
      return Optional.empty();
    }
    Rel.Derived first = (Rel.Derived) written.source(0);
    Subplan query = first.subplan();
    boolean meetsRows =
        written.hasInOrJoin()
            || query.comparesBranches()
            || query.blocks().stream().anyMatch(Block::hasInOrJoin);
    boolean finishes =
        tools.context().mayRecast(Rule.FINISH_ON_SHARDS)
            && query.blocks().stream().anyMatch(Block::hasGroups)
            && tools.sizes().isLarge(first);
    // Without a join, all that it saves is the rows that the SELECT groups away.
    return !finishes
            && (!meetsRows
                || !(written.hasInOrJoin() || written.aggregates() || query.blocks().size() > 1))
        ? Optional.empty()
        : Optional.of(
            new Optimiser.Order(
                written,
                Finding.edit(
                    first.site(),
                    Strategy.COLOCATE,
                    meetsRows ? Rule.COLOCATE_SUBQUERY : Rule.FINISH_ON_SHARDS,
                    Phrase.SUBQUERY_ON_SHARDS.of(first.label()))));
  }

  private Optional<Optimiser.Order> mirrored() {
    if (written.joins().isEmpty()
        || !written.joins().get(0).type().isRight()
        || !tools.context().mayRecast(Rule.MIRROR_RIGHT_JOIN)) {
      return Optional.empty();
    }
    Rel.Source right = written.source(1);
    if (!right.isShardedTable()
        || !tools.sizes().isLarge(right)
        || !mayRewriteFrom()
        || !mayGoFirst(1)) {
      return Optional.empty();
    }
    Finding why =
        Finding.edit(
            written.joins().get(0).site(),
            Strategy.BROADCAST,
            Rule.MIRROR_RIGHT_JOIN,
            Phrase.JOIN_MIRRORED.of(right.label()));
    return new Reordering(tools, written).mirrored().map(block -> new Optimiser.Order(block, why));
  }

  /** The largest first. Of equals, the one that is written first. */
  private List<Integer> firstTables() {
    return !mayReorder()
        ? List.of()
        : IntStream.range(0, written.tables().size())
            .filter(
                at ->
                    written.source(at).isShardedTable()
                        && (at == 0 || written.joins().get(at - 1).type().isPlainInner()))
            .boxed()
            .sorted(Comparator.comparingDouble(at -> -tools.cardinality().kept(written, at)))
            .toList();
  }

  private Optional<Optimiser.Order> startingAt(int first) {
    Rel.Source table = written.source(first);
    boolean afterSubquery = written.source(0) instanceof Rel.Derived;
    // Only a table that is worth keeping on its shards is "large".
    Rule rule =
        afterSubquery
            ? Rule.COLOCATE_SUBQUERY
            : first > 0 && tools.sizes().isLarge(table) ? Rule.LARGE_RIGHT_TABLE : Rule.JOIN_ORDER;
    boolean allowed =
        afterSubquery
            ? mayMoveToShards()
            : rule == Rule.JOIN_ORDER
                ? tools.context().mayRecast(rule)
                : tools.context().allows(rule) && !tools.context().server().turnsJoinsIntoIns();
    if (!allowed || (first == 0 && written.joins().size() < 2) || !mayGoFirst(first)) {
      return Optional.empty();
    }
    Site site = first == 0 ? table.site() : written.joins().get(first - 1).site();
    Reason why =
        first == 0
            ? Phrase.SELECTIVE_JOINS_FIRST.of()
            : (afterSubquery
                    ? Phrase.TABLE_BEFORE_SUBQUERY
                    : hasMostRows(first) ? Phrase.LARGEST_GOES_FIRST : Phrase.ANOTHER_GOES_FIRST)
                .of(table.label());
    return new Reordering(tools, written)
        .startingAt(first)
        .map(
            block -> new Optimiser.Order(block, Finding.edit(site, Strategy.BROADCAST, rule, why)));
  }

  private boolean hasMostRows(int first) {
    Cardinality cardinality = tools.cardinality();
    return IntStream.range(0, written.tables().size())
        .noneMatch(
            at ->
                written.source(at).reads().readsShards()
                    && cardinality.kept(written, at) > cardinality.kept(written, first));
  }

  private boolean mayReorder() {
    return Lists.any(written.joins(), join -> join.type().isPlainInner())
        && written.joins().stream()
            .allMatch(
                join ->
                    join.type().isPlainInner()
                        || (join.type().isLeft() && tools.context().mayRecast(Rule.JOIN_ORDER)))
        && mayRewriteFrom();
  }

  /** Another first table puts the rows in another order, and on other nodes. */
  private boolean mayMoveRows() {
    return !Ordering.isRequiredBy(written) && !written.readsNodeState();
  }

  private boolean mayRewriteFrom() {
    Context context = tools.context();
    Rel.Source first = written.source(0);
    return written.tables().size() <= MAX_TABLES
        && mayMoveRows()
        && !context.labelsCountSubqueries()
        && context.hint() != Hint.GATHER
        && !Lists.any(written.joins(), Rel.Join::isGlobalAsWritten)
        && (first.isShardedTable()
            || first.relation() instanceof Relation.Plain
            || first instanceof Rel.Derived)
        && !written.has(Rel.ArrayJoin.class)
        && written.prewhereAt() < 0
        && !context.server().leavesShardsUnmerged()
        && tools.form(written).mayReorder()
        && written.sources().stream().allMatch(this::mayMove);
  }

  private boolean mayMove(Rel.Source source) {
    return !(source instanceof Rel.Scan scan
            && scan.isFinal()
            && tools.context().server().spreadsFinal())
        && !(source.relation() instanceof Relation.Lookup)
        && !source.reads().has(Fact.RECURSION)
        && !Double.isNaN(tools.sizes().rows(source));
  }

  private boolean mayGoFirst(int position) {
    return position == 0
        || (hasRoom(written.source(position)) && seesWholeTables(written.source(position)));
  }

  /** The table that was first is now hashed, and the one that is first now has shards to skip. */
  private boolean hasRoom(Rel.Source first) {
    return (!tools.context().settings().mayBe(Setting.JOIN_OVERFLOW_MODE, "break")
            || tools.limits().allow(Limits.Of.JOIN, tools.sizes().rows(written.source(0))))
        && written.where().stream().allMatch(filter -> tools.skipping().mayFilter(first, filter));
  }

  /** What a local table gives depends on which table is first. */
  private boolean seesWholeTables(Rel.Source first) {
    Shards shards = Shards.of(tools.context(), first);
    return written.tablesAndSets().stream()
        .allMatch(read -> shards.visibility(read).doubtful() == null);
  }
}
