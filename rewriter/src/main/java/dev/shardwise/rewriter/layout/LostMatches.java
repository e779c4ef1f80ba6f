package dev.shardwise.rewriter.layout;

import dev.shardwise.rewriter.bind.BoundQuery;
import dev.shardwise.rewriter.bind.InputColumn;
import dev.shardwise.rewriter.bind.Output;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.catalog.Catalog;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.Keys;
import dev.shardwise.rewriter.catalog.Locality;
import dev.shardwise.rewriter.catalog.Placement;
import dev.shardwise.rewriter.catalog.Presence;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.ColumnId;
import dev.shardwise.rewriter.rel.Equality;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.JoinKeys;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.text.Quoting;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Evidence that an IN or JOIN loses matches, where each node reads only its own part of the right
 * side. A sharding key that does not fit is none by itself: a loader may place the rows, or one
 * column may determine another.
 */
public record LostMatches(Shards shards) {

  /** A column of the table that stores it, or of the Distributed table over that. */
  private record Origin(Table table, String column) {}

  private record Pair(@Nullable Origin left, @Nullable Origin right) {}

  /** Whether the nodes are known to have different parts of that table, and not copies. */
  public boolean isSplit(Relation partial) {
    Table table = partial.table();
    if (partial instanceof Relation.Lookup dictionary && !dictionary.sources().isEmpty()) {
      return dictionary.sources().stream().anyMatch(this::isSplit);
    }
    if (table == null
        || !(partial instanceof Relation.Plain plain)
        || plain.distributed().isEmpty()) {
      return table != null && shards.presences().asked(table) == Presence.DIFFERENT_ROWS;
    }
    Table distributed = over(plain);
    return (distributed != null && verdict(distributed) == Placement.Verdict.VERIFIED)
        || shards.presences().asked(table) == Presence.DIFFERENT_ROWS;
  }

  /** Whether some node is known to have fewer rows of that local table than all have together. */
  public boolean lacksRows(Relation local) {
    return isSplit(local)
        || shards.presences().asked(Objects.requireNonNull(local.table())) == Presence.SOME_NODES;
  }

  /** The Distributed table over a local one: that of these shards, if there are several. */
  public @Nullable Table over(Relation.Plain local) {
    return local.distributed().stream()
        .filter(table -> engine(table).local().equals(local.table().name()))
        .max(
            Comparator.comparing(
                    (Table table) ->
                        shards.tables().stream()
                            .anyMatch(own -> engine(table).cluster().equals(own.cluster())))
                .thenComparing(table -> engine(table).shardingKey() != null))
        .orElse(null);
  }

  /**
   * For a right side that the initiator reads for all shards. Of copies that differ, the
   * initiator's may be the one that counts.
   */
  public @Nullable Reason whenOneNodeReads(Relation partial) {
    boolean isPart =
        partial instanceof Relation.Plain plain
            ? !plain.distributed().isEmpty()
            : partial instanceof Relation.Lookup lookup
                && lookup.sources().stream().anyMatch(source -> whenOneNodeReads(source) != null);
    return isPart && isSplit(partial) ? Phrase.OTHER_SHARDS_HAVE_ROWS.of(partial.label()) : null;
  }

  /** For the join at that index, which is not colocated for that reason. */
  public @Nullable Reason against(Block block, int index, Relation partial, Reason notColocated) {
    Rel.Join join = block.joins().get(index);
    JoinKeys keys = block.joinKeys();
    boolean matchesOtherwise =
        join.expressions().stream()
            .anyMatch(
                on ->
                    Equality.of(on).isEmpty()
                        && on.columns().stream().map(keys::position).distinct().count() > 1);
    List<Pair> pairs =
        Lists.map(
            keys.of(index),
            pair -> new Pair(leftOrigin(block, pair.left()), origin(pair.right().bound())));
    boolean needsEveryMatch =
        join.type().joinsEveryMatch() || join.type().isAsof() || join.type().padsLeft();
    return matchesOtherwise ? null : against(pairs, partial, notColocated, needsEveryMatch);
  }

  /** The same for an IN. */
  public @Nullable Reason against(
      Block block, Expression.Subquery in, Relation partial, Reason notColocated) {
    Relation right = in.source().subject().relation();
    List<Pair> pairs =
        IntStream.range(0, in.left().size())
            .mapToObj(
                at -> new Pair(leftOrigin(block, in.left().get(at).column()), origin(right, at)))
            .toList();
    return against(pairs, partial, notColocated, false);
  }

  /**
   * Whether rows of the first table which agree in these columns are known to lie on several
   * shards.
   */
  public boolean spreads(Block block, List<Expression> columns) {
    Keys keys =
        keys(
            columns.stream()
                .map(Expression::column)
                .map(
                    column ->
                        column == null || block.joinKeys().position(column) != 0
                            ? null
                            : origin(column.bound())));
    return keys != null && catalog().locality(keys, keys) == Locality.SPREAD;
  }

  private @Nullable Reason against(
      List<Pair> pairs, Relation partial, Reason notColocated, boolean needsEveryMatch) {
    Keys left = keys(pairs.stream().map(Pair::left));
    Keys right = keys(pairs.stream().map(Pair::right));
    if (left == null || right == null || !isDistributed(left.table())) {
      return null;
    }
    // Two tables that both fail their check may have one loader.
    if (notColocated.says(Phrase.MISPLACED)
        && Stream.of(left, right)
            .anyMatch(keys -> verdict(keys.table()) == Placement.Verdict.VERIFIED)) {
      return Phrase.ONE_FAILED_ITS_CHECK.of();
    }
    boolean shown =
        switch (catalog().locality(left, right)) {
          case APART -> true;
          case SPREAD -> needsEveryMatch && isDistributed(right.table()) && isSplit(partial);
          case TOGETHER, DISJOINT, UNKNOWN -> false;
        };
    if (shown) {
      return Phrase.A_ROW_SHOWS_IT.of(left.table().name());
    }
    boolean keysPart =
        notColocated.says(Phrase.FUNCTIONS_DIFFER) || notColocated.says(Phrase.CLUSTERS_DIFFER);
    return keysPart
            && catalog().locality(left, right) != Locality.TOGETHER
            && followsItsKey(left.table())
            && followsItsKey(right.table())
        ? Phrase.EACH_FOLLOWS_ITS_KEY.of()
        : null;
  }

  private boolean followsItsKey(Table table) {
    return verdict(table) == Placement.Verdict.VERIFIED
        || verdict(table) == Placement.Verdict.EMPTY;
  }

  private Placement.Verdict verdict(Table table) {
    return table.engine() instanceof Engine.Distributed engine
            && engine.shardingKey() != null
            && !ShardingKeys.isRandom(engine)
        ? catalog().placement(table).verdict()
        : Placement.Verdict.UNKNOWN;
  }

  /** Null unless there are some, all of one table. */
  private static @Nullable Keys keys(Stream<@Nullable Origin> origins) {
    List<String> columns = new ArrayList<>();
    Table table = null;
    for (Origin origin : origins.toList()) {
      if (origin == null || (table != null && !table.equals(origin.table()))) {
        return null;
      }
      table = origin.table();
      columns.add(Quoting.name(origin.column()));
    }
    return table == null ? null : new Keys(table, columns);
  }

  /** A row of a later Distributed table may have been broadcast, and so be on any shard. */
  private @Nullable Origin leftOrigin(Block block, @Nullable ColumnId column) {
    int position = column == null ? -1 : block.joinKeys().position(column);
    return column != null
            && (position == 0 || (position > 0 && !block.source(position).reads().readsShards()))
        ? origin(column.bound())
        : null;
  }

  private @Nullable Origin origin(@Nullable InputColumn column) {
    if (column == null) {
      return null;
    }
    Relation relation = column.input().relation();
    BoundQuery query = relation.query();
    if (query == null) {
      return origin(relation, column.name());
    }
    List<Output> outputs = Objects.requireNonNullElse(query.first().outputs(), List.of());
    return origin(relation, outputs.stream().map(Output::label).toList().indexOf(column.name()));
  }

  /** That of the column at a position of a subquery, or of a star over a table. */
  private @Nullable Origin origin(Relation relation, int position) {
    BoundQuery query = relation.query();
    if (query == null) {
      List<String> names = shards.context().server().nameRules().starOver(relation.table());
      return position < names.size() ? origin(relation, names.get(position)) : null;
    }
    List<Output> outputs = query.first().outputs();
    return outputs == null || position < 0 || position >= outputs.size()
        ? null
        : origin(outputs.get(position).column());
  }

  private @Nullable Origin origin(Relation relation, String column) {
    if (relation instanceof Relation.Lookup dictionary && dictionary.sources().size() == 1) {
      return origin(dictionary.sources().get(0), column);
    }
    Table table =
        relation instanceof Relation.Sharded sharded
            ? sharded.distributed()
            : relation instanceof Relation.Plain plain && over(plain) != null
                ? over(plain)
                : relation.table();
    return table == null || table.column(column).isEmpty() ? null : new Origin(table, column);
  }

  private static boolean isDistributed(Table table) {
    return table.engine() instanceof Engine.Distributed;
  }

  private static Engine.Distributed engine(Table distributed) {
    return (Engine.Distributed) distributed.engine();
  }

  private Catalog catalog() {
    return shards.context().catalog();
  }
}
