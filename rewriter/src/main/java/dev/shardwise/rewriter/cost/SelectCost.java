package dev.shardwise.rewriter.cost;

import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.cost.Cost.Of;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Choice.Option;
import dev.shardwise.rewriter.rel.Colocation;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Partitioning;
import dev.shardwise.rewriter.rel.ReadSet;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Sharding;
import dev.shardwise.rewriter.rel.Subplan;
import dev.shardwise.rewriter.rel.SubqueryRef;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The cost of one planned SELECT, where it runs. */
final class SelectCost {
  /** What GLOBAL adds to a read, in round trips. */
  private static final double TEMPORARY_TABLE = 0.25;

  /**
   * A shard hashes the key of each row that it reads for a bucket, which takes as long as so many
   * reads.
   */
  private static final double BUCKET_TEST = 1;

  private static final double KEYS_IN_CACHE = 500_000;

  private final Context context;
  private final Cardinality cardinality;
  private final Prices prices;
  private final Function<Rel.Source, Cost> subqueries;
  private final Block plan;
  private final Block block;
  private final SideRows sides;
  private final int shards;

  /** The shards that have rows of its first table. */
  private final int workers;

  SelectCost(
      Context context,
      Cardinality cardinality,
      Prices prices,
      Function<Rel.Source, Cost> subqueries,
      Block plan,
      int shards) {
    this.context = context;
    this.cardinality = cardinality;
    this.prices = prices;
    this.subqueries = subqueries;
    this.plan = plan;
    this.block = plan.logical();
    this.sides = new SideRows(cardinality, plan);
    this.shards = shards;
    this.workers =
        plan.sources().stream()
            .limit(1)
            .flatMap(first -> Block.shuffledIn(first).stream())
            .mapToInt(scan -> Objects.requireNonNull(scan.shuffle()).buckets())
            .min()
            .orElse(shards);
  }

  /** {@code nested} is for one that each shard runs as a part of another. */
  Cost cost(boolean nested) {
    Cost sum = Cost.NONE;
    for (Expression.Subquery subquery : plan.subqueries()) {
      sum = subquery.ref().isScalar() ? sum.plus(subqueries.apply(subquery.source())) : sum;
      if (subquery.source().reads().isCorrelated()) {
        // The server joins it to this SELECT's rows, and then the result once more.
        double hashed = 2 * cardinality.joined(block);
        sum =
            sum.plus(Cost.onInitiator(hashed, 0, 0)).plus(Cost.holding(hashed * Prices.JOINED_ROW));
      }
    }
    if (plan.tables().isEmpty()) {
      return sum;
    }
    sum = sum.plus(read(0));
    double rows = cardinality.kept(block, 0);
    double width = cardinality.rowBytes(block, 0);
    for (int position = 1; position < plan.tables().size(); position++) {
      double hashed = sides.hashed(position);
      double bytes = cardinality.rowBytes(block, position);
      double joined = cardinality.afterJoin(block, position - 1, rows);
      double given = multiplies(position - 1) ? rows * hashed : joined;
      sum =
          sum.plus(read(position))
              .plus(
                  isSharedOut(position)
                      ? split(hashed, 0, hashed * bytes)
                      : whole(hashed, 0, hashed * bytes))
              .plus(split(0, rows + given / 2, given * (bytes + (joined > rows ? width : 0))));
      rows = joined;
      width += bytes;
    }
    Set<SubqueryRef> own =
        block.ins().stream().map(Expression.Subquery::ref).collect(Collectors.toSet());
    for (Expression.Subquery in : plan.ins()) {
      sum = own.contains(in.ref()) ? sum.plus(set(in)).plus(split(0, tested(in, rows), 0)) : sum;
    }
    int passes = plan.choice().has(Option.IN_PASSES) ? prices.passes(joinMemory()) : 1;
    return sum.plus(Cost.holding(joinMemory() / passes)).plus(finish(nested));
  }

  double joinMemory() {
    return IntStream.range(1, plan.tables().size())
        .mapToDouble(
            at ->
                sides.hashed(at)
                    * (Prices.JOINED_ROW + Prices.SPARE * cardinality.rowBytes(block, at))
                    / (isSharedOut(at) ? workers : 1))
        .sum();
  }

  /**
   * What each shard does for the buckets of so many tables, of which it has those rows and reads
   * those columns.
   */
  static Cost pulling(int tables, int buckets, double rows, int columns) {
    return Cost.of(Of.PARTIAL_QUERIES, tables * buckets)
        .plus(Cost.of(Of.READ, buckets * rows * (columns + BUCKET_TEST)));
  }

  private boolean isSharedOut(int position) {
    return plan.access(position) == Block.Access.LOCAL
        || plan.access(position) == Block.Access.SHUFFLE;
  }

  /** Before a GLOBAL join, the shards find no key in WHERE for a comma. */
  private boolean multiplies(int index) {
    return plan.runsOnShards()
        && plan.joins().get(index).type().isCross()
        && IntStream.range(index + 2, plan.tables().size())
            .anyMatch(later -> plan.access(later) == Block.Access.BROADCAST);
  }

  /** An IN on one table's columns is tested as that is read. */
  private double tested(Expression.Subquery in, double joined) {
    int position = block.joinKeys().tableOf(in);
    return position < 0 ? joined : cardinality.read(block, position);
  }

  private Cost read(int position) {
    Rel.Source source = block.source(position);
    Block.Access access = plan.access(position);
    double all = source instanceof Rel.Scan ? cardinality.read(block, position) : 0;
    int columns = Math.max(1, source.outputs().size());
    Cost sum =
        subqueries
            .apply(plan.source(position))
            .plus(Cost.of(Of.TABLES, plan.runsOnShards() ? 1 : 0));
    for (Expression.Subquery reduction : sides.reductions(position)) {
      sum =
          sum.plus(set(reduction, true))
              .plus(
                  Cost.onEachShard(
                      0, Math.max(all, cardinality.kept(block, position)) / shards, 0));
    }
    if (access == Block.Access.SHUFFLE) {
      int buckets = Objects.requireNonNull(((Rel.Scan) plan.source(position)).shuffle()).buckets();
      double bytes = sides.travelling(position) * cardinality.rowBytes(block, position);
      return sum.plus(Cost.trips(1))
          .plus(pulling(1, buckets, all / shards, columns))
          .plus(Cost.sending(bytes / buckets + bytes / shards));
    }
    if (plan.runsOnShards() && (position == 0 || access == Block.Access.LOCAL)) {
      // The initiator analyses a view() once more, for its columns.
      return sum.plus(Cost.of(Of.READ, all * columns / shards))
          .plus(
              Cost.trips(position == 0 && !Block.wrappers(plan.tables().get(0)).isEmpty() ? 1 : 0));
    }
    // The server takes the filters on a table that the initiator joins to its shards.
    double rows =
        access == Block.Access.BROADCAST ? sides.travelling(position) : sides.hashed(position);
    double bytes = rows * cardinality.rowBytes(block, position);
    sum =
        sum.plus(
            source.isShardedTable()
                ? fetch(all * columns, rows, bytes)
                : Cost.of(Of.READ, all * columns / (plan.runsOnShards() ? 1 : shards)));
    return access == Block.Access.BROADCAST ? sum.plus(broadcast(bytes)) : sum;
  }

  private Cost set(Expression.Subquery in) {
    return set(in, plan.runsOnShards() || in.isGlobal());
  }

  private Cost set(Expression.Subquery in, boolean onShards) {
    double keys = cardinality.keys(in.source());
    Block select = Cardinality.onlySelect(in.source());
    double rows = select != null && addsDistinct(select) ? keys : cardinality.rows(in.source());
    double width = (double) Long.BYTES * Math.max(1, in.left().size());
    double memory = keys * (Prices.ROW_IN_A_SET + Prices.SPARE * width);
    // A key that is in the set already takes as long, once the set is too large for the cache.
    double hashed = (keys + (rows - keys) * keys / (keys + KEYS_IN_CACHE)) / 2;
    Cost sum = subqueries.apply(in.source());
    if (!in.isGlobal()
        && (in.choice().isColocated()
            || (in.source() instanceof Rel.Derived own
                && own.subplan().runner() == Subplan.Runner.EACH_SHARD))) {
      return sum.plus(Cost.onEachShard(hashed / workers, rows / workers, 0))
          .plus(Cost.holding(memory / workers));
    }
    sum =
        sum.plus(Cost.holding(memory))
            .plus(in.source().isShardedTable() ? fetch(rows, rows, rows * width) : Cost.NONE)
            .plus(in.isGlobal() ? broadcast(rows * width) : Cost.NONE);
    return sum.plus(
        onShards ? Cost.onEachShard(hashed, rows, 0) : Cost.onInitiator(hashed, rows, 0));
  }

  private static boolean addsDistinct(Block planned) {
    return planned.has(Rel.Distinct.class) && !planned.logical().has(Rel.Distinct.class);
  }

  /** Its groups, windows and result. */
  private Cost finish(boolean nested) {
    double rows = cardinality.joined(block);
    boolean groups = block.aggregates() || plan.has(Rel.Distinct.class);
    double all = addsDistinct(plan) ? cardinality.keys(block) : cardinality.groups(block, rows);
    double keyBytes = cardinality.keyBytes(block);
    double groupBytes = Prices.JOINED_ROW + keyBytes;
    double sorted = block.has(Rel.Window.class) || !block.limitBy().isEmpty() ? all : 0;
    double width =
        sorted > 0 && !groups
            ? IntStream.range(0, block.tables().size())
                .mapToDouble(at -> cardinality.rowBytes(block, at))
                .sum()
            : cardinality.resultBytes(block);
    if (!plan.runsOnShards()) {
      return Cost.onInitiator(sorted, 0, sorted * width)
          .plus(
              groups
                  ? Cost.onInitiator(all, rows, rows * keyBytes)
                      .plus(Cost.holding(all * groupBytes))
                  : Cost.NONE);
    }
    Rel.Exchange gather = plan.gather();
    boolean finished = gather == null || Lists.indexOf(plan.stages(), gather) > lastGrouping();
    boolean byKey =
        finished
            || (groups
                && Partitioning.of(Objects.requireNonNull(gather).input())
                    .afterGroupsOf(plan)
                    .hasKey());
    double partial =
        !groups
            ? rows / workers
            : byKey ? Math.max(1, all / workers) : Cardinality.seen(all, rows / workers);
    Cost sum =
        groups
            ? Cost.onEachShard(partial, rows / workers, rows / workers * keyBytes)
                .plus(Cost.holding(partial * groupBytes))
            : Cost.NONE;
    sum =
        finished
            ? sum.plus(Cost.onEachShard(sorted / workers, 0, sorted * width / workers))
                .plus(Cost.holding(sorted * width / workers))
            : sum;
    if (nested) {
      return sum;
    }
    double sent = workers * (finished ? cardinality.limited(block, partial) : partial);
    sum =
        finished
            ? sum
            : sum.plus(
                    Cost.onInitiator(
                        sorted + (groups ? all : 0),
                        groups ? sent : 0,
                        sorted * width + (groups ? sent * width : 0)))
                .plus(Cost.holding(sorted * width + (groups ? all * groupBytes : 0)));
    return sum.plus(Cost.trips(plan.choice().has(Option.ONE_SHARD) ? 0.5 : 1))
        .plus(validation())
        .plus(Cost.sending(sent * width))
        .plus(Cost.onInitiator(0, sent, 0));
  }

  /** The place of the last operator that has groups or windows, or -1. */
  private int lastGrouping() {
    return Lists.map(
            plan.stages(),
            stage ->
                stage instanceof Rel.Aggregate
                    || stage instanceof Rel.Window
                    || stage instanceof Rel.Distinct
                    || (stage instanceof Rel.Limit limit && !limit.by().isEmpty()))
        .lastIndexOf(true);
  }

  /**
   * Of the placements that it, or what each shard runs for it, assumes and does not take on trust.
   */
  private Cost validation() {
    List<Table> tables =
        !context.catalog().provesPlacement()
            ? List.of()
            : plan.withThoseOnEachShard().stream()
                .flatMap(one -> one.choices().stream())
                .flatMap(choice -> Stream.ofNullable(choice.colocation()))
                .filter(Colocation::checked)
                .flatMap(one -> one.assumes().stream())
                .filter(Sharding::isStored)
                .map(Sharding::table)
                .distinct()
                .toList();
    boolean slow = Lists.any(tables, context.catalog()::isSlowToValidate);
    // The copies of a plain table are validated by the same query.
    int copies =
        context.catalog().provesPlacement() && plan.reads().has(ReadSet.Fact.READS_ON_SHARDS)
            ? 1
            : 0;
    return Cost.of(
        Of.VALIDATION, slow ? tables.size() + copies : Math.min(1, tables.size() + copies));
  }

  private Cost broadcast(double bytes) {
    return Cost.trips(TEMPORARY_TABLE)
        .plus(Cost.sending(bytes * (plan.choice().has(Option.ONE_SHARD) ? 1 : shards)))
        .plus(Cost.holding(bytes));
  }

  private Cost fetch(double valuesRead, double rows, double bytes) {
    return Cost.trips(1)
        .plus(Cost.of(Of.TABLES, 1))
        .plus(Cost.of(Of.READ, valuesRead / shards))
        .plus(Cost.sending(bytes))
        .plus(Cost.onInitiator(0, rows, 0));
  }

  /** Work on rows that are shared out among whoever runs the SELECT. */
  private Cost split(double hashed, double streamed, double bytes) {
    return plan.runsOnShards()
        ? Cost.onEachShard(hashed / workers, streamed / workers, bytes / workers)
        : Cost.onInitiator(hashed, streamed, bytes);
  }

  /** Work that each of them does in full. */
  private Cost whole(double hashed, double streamed, double bytes) {
    return plan.runsOnShards()
        ? Cost.onEachShard(hashed, streamed, bytes)
        : Cost.onInitiator(hashed, streamed, bytes);
  }
}
