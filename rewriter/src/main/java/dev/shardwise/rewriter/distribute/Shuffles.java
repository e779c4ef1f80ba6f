package dev.shardwise.rewriter.distribute;

import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.context.Limits;
import dev.shardwise.rewriter.context.Sizes;
import dev.shardwise.rewriter.layout.Buckets;
import dev.shardwise.rewriter.layout.Colocator;
import dev.shardwise.rewriter.layout.Shards;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Choice.Option;
import dev.shardwise.rewriter.rel.ColumnId;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.JoinKeys;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Movability;
import dev.shardwise.rewriter.rel.Ordering;
import dev.shardwise.rewriter.rel.Partitioning;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Sharding;
import dev.shardwise.rewriter.rel.Shuffle;
import dev.shardwise.rewriter.spelling.EditForm;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Asks for the rows of a table to be dealt out by some keys. For a subquery it asks that of the
 * table below, so that what follows on those keys stays on the shards.
 *
 * <p>A request proves nothing. A shuffled table has a partitioning like any other, from which
 * {@code Colocator} must show that rows meet.
 */
public record Shuffles(Context context, Colocator colocator) {
  /** Queries that run at once on a node, for each bucket: a few sides of a few statements. */
  private static final int QUERIES_A_BUCKET = 8;

  /** Each branch of each subquery gets a plan of its own. */
  private static final int MOST_SELECTS = 64;

  /**
   * The SELECT with its first table dealt out by these keys. It stays on that table's nodes, of
   * which the rest of its plan asks what they have.
   */
  public Optional<Block> ofFirstTable(Block block, Sharding by, List<Expression> keys) {
    return Shards.of(context, block.source(0)).areThoseOf(by.engine().cluster())
        ? first(block, by, keys, MOST_SELECTS)
        : Optional.empty();
  }

  /** With those of its right sides free to be shuffled that pass the test. */
  public static Block following(Block block, Predicate<Rel.Source> test) {
    List<Rel.Join> joins =
        Lists.map(
            block.joins(),
            join ->
                test.test(Rel.sourceOf(join.right()))
                    ? join.with(join.choice().with(Option.MAY_SHUFFLE))
                    : join);
    return block
        .withJoins(block.tables().get(0), joins)
        .withSubqueries(
            block.ins().stream()
                .filter(in -> test.test(in.source()))
                .map(in -> in.with(in.choice().with(Option.MAY_SHUFFLE)))
                .toList());
  }

  /** The SELECT with that right side dealt out as the left rows are, for each way that there is. */
  Stream<Block> ofJoin(Block block, int position, Partitioning left) {
    List<JoinKeys.Match> matches = ShuffleKeys.ofJoin(block, position);
    return left.keys().stream()
        .flatMap(
            key ->
                ShuffleKeys.rightOf(key.slots(), matches)
                    .flatMap(keys -> table(block, position, key.sharding(), keys, MOST_SELECTS))
                    .stream());
  }

  /** The same for one of its INs. */
  Stream<Expression.Subquery> ofIn(Block block, Expression.Subquery in, Partitioning left) {
    List<JoinKeys.Match> matches = ShuffleKeys.ofIn(block, in);
    return left.keys().stream()
        .flatMap(
            key ->
                ShuffleKeys.rightOf(key.slots(), matches)
                    .flatMap(
                        keys ->
                            subquery((Rel.Derived) in.source(), key.sharding(), keys, MOST_SELECTS))
                    .stream())
        .map(rows -> in.with(rows, in.choice()));
  }

  /**
   * Where the tables say that the rows of a source lie. It only tells which request is worth
   * making.
   */
  public Partitioning claimed(Rel.Source source) {
    if (source instanceof Rel.Derived rows) {
      Block select = rows.subplan().first();
      List<ColumnId> items = Lists.map(select.items(), item -> item.value().column());
      return select.tables().isEmpty()
          ? Partitioning.UNKNOWN
          : claimed(select.source(0))
              .map(
                  column -> items.contains(column) ? rows.columnAt(items.indexOf(column)) : null,
                  Partitioning.UNKNOWN::lost);
    }
    return source.relation() instanceof Relation.Sharded sharded && sharded.distributed() != null
        ? colocator.keys().of(sharded.distributed(), source.subject())
        : Partitioning.UNKNOWN;
  }

  private Optional<Block> first(Block block, Sharding by, List<Expression> keys, int selects) {
    return isPlaced(block.source(0), by, keys)
        ? Optional.of(block)
        : mayMoveRows(block) ? table(block, 0, by, keys, selects) : Optional.empty();
  }

  private boolean isPlaced(Rel.Source source, Sharding by, List<Expression> keys) {
    return source instanceof Rel.Scan
        && Lists.any(
            claimed(source).keys(),
            key ->
                key.slots().equals(keys)
                    && colocator.differenceInMatches(key.sharding(), by) == null
                    && colocator.mayAssume(key.sharding()));
  }

  /** What the SELECT reads of a node's own state or rows would then be another node's. */
  private boolean mayMoveRows(Block block) {
    Shards shards = Shards.of(context, block.source(0));
    return !Ordering.isRequiredBy(block)
        && !block.readsNodeState()
        && block.tablesAndSets().stream()
            .allMatch(read -> shards.visibility(read).doubtful() == null);
  }

  private Optional<Block> table(
      Block block, int position, Sharding by, List<Expression> keys, int selects) {
    if (Block.prewhereOf(block.tables().get(position)) != null) {
      return Optional.empty();
    }
    Optional<? extends Rel> table =
        block.source(position) instanceof Rel.Derived rows
            ? subquery(rows, by, keys, selects)
            : scan(block, position, by, keys);
    return table.map(asked -> block.withTable(position, asked));
  }

  private Optional<Rel.Derived> subquery(
      Rel.Derived rows, Sharding by, List<Expression> keys, int selects) {
    List<Block> branches = new ArrayList<>();
    int each = selects / rows.subplan().blocks().size() - 1;
    for (Block branch : rows.subplan().blocks()) {
      List<Expression> inner = Lists.map(keys, key -> ShuffleKeys.inside(rows, branch, key));
      Optional<Block> asked =
          each < 0 || inner.stream().anyMatch(key -> branch.joinKeys().tableOf(key) != 0)
              ? Optional.empty()
              : first(branch, by, inner, each);
      if (asked.isEmpty()) {
        return Optional.empty();
      }
      branches.add(following(asked.get(), new Sizes(context)::isLarge));
    }
    return Optional.of(rows.with(rows.subplan().with(branches)));
  }

  private Optional<Rel.Scan> scan(Block block, int position, Sharding by, List<Expression> keys) {
    Rel.Scan scan = (Rel.Scan) block.source(position);
    Table table =
        scan.relation() instanceof Relation.Sharded sharded ? sharded.distributed() : null;
    Shuffle shuffle = table == null ? null : new Buckets(context).of(by, keys);
    EditForm form = new EditForm(context, block);
    return table != null
            && shuffle != null
            && block.isOwnText()
            && !block.readsNodeState()
            && form.mayNarrow(position)
            && keys.stream()
                .allMatch(
                    key ->
                        Movability.isDeterministic(key)
                            && !mayThrowSooner(block, position, key)
                            && context.mayCopy(key)
                            && key.columns().stream().allMatch(form::mayName))
            && keepsKeys(context.stored(table), keys)
            && fitsLimits(scan, shuffle)
            && context.catalog().mayShuffle(table, by.engine().cluster())
        ? Optional.of(scan.with(shuffle))
        : Optional.empty();
  }

  /**
   * The shuffle computes it for each row of the table. So does the first join, where no filter may
   * come before it.
   */
  private static boolean mayThrowSooner(Block block, int position, Expression key) {
    return Movability.mayThrow(key)
        && !(block.isOutermost()
            && block.where().isEmpty()
            && position < 2
            && block.joins().size() == 1
            && block.joinKeys().matches(0).size() == block.joins().get(0).expressions().size());
  }

  /**
   * Each bucket reads at its own moment. A row whose key a merge or FINAL changes in between would
   * be in two, or in none.
   */
  private static boolean keepsKeys(Table local, List<Expression> keys) {
    return local.engine() instanceof Engine.Plain engine
        && engine.storesRows()
        && (!engine.mergesRows()
            || keys.stream()
                .flatMap(key -> key.columns().stream())
                .allMatch(column -> engine.sortingKey().contains(column.name())));
  }

  /** Each bucket reads the whole table. */
  private boolean fitsLimits(Rel.Scan scan, Shuffle shuffle) {
    Limits limits = new Limits(context);
    double read = new Sizes(context).rows(scan) * shuffle.buckets();
    return context.server().allowsShuffle(QUERIES_A_BUCKET * shuffle.buckets())
        && limits.allow(Limits.Of.READ, read)
        && limits.allow(Limits.Of.LEAF_READ, read);
  }
}
