package dev.shardwise.rewriter.cost;

import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.context.Sizes;
import dev.shardwise.rewriter.layout.Shards;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Choice;
import dev.shardwise.rewriter.rel.Choice.Option;
import dev.shardwise.rewriter.rel.ColumnId;
import dev.shardwise.rewriter.rel.Equality;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Subplan;
import dev.shardwise.rewriter.rel.SubqueryRef;
import dev.shardwise.rewriter.rel.Wrappers;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Prices whole plans, and their validation. Each subplan is priced once, and counts as often as it
 * is read.
 */
public final class CostModel {
  private static final int UNKNOWN_SHARDS = 4;

  /** A shard hashes the key of each row that it reads for a bucket, which takes this many reads. */
  private static final double BUCKET_TEST = 4;

  // In round trips: a validation, which runs beside the statement and serves all its tables; what
  // GLOBAL adds to a read; and each shard's analysis of the two subqueries of a reduction.
  private static final double VALIDATION = 0.5;
  private static final double TEMPORARY_TABLE = 0.5;
  private static final double LOCAL_REDUCTION = 0.5;

  private final Context context;
  private final Cardinality cardinality;
  private final Prices prices;
  private final Map<Subplan, Cost> known = new HashMap<>();

  public CostModel(Context context, Cardinality cardinality) {
    this.context = context;
    this.cardinality = cardinality;
    this.prices = Prices.of(context);
  }

  public Prices prices() {
    return prices;
  }

  public double price(Block plan) {
    return prices.of(of(plan));
  }

  public boolean beats(Block plan, Block other) {
    return prices.beats(of(plan), of(other));
  }

  /** Whether the other shards would spend more on reading its first table than on a validation. */
  public boolean readsLongerThanItValidates(Block plan) {
    double rows = cardinality.rows(plan.logical().source(0));
    return prices.beats(
        Cost.trips(VALIDATION), Cost.of(Cost.Of.READ, rows - rows / shards(plan.sources())));
  }

  /** How many passes its joins need, to fit into memory. */
  public int passes(Block plan) {
    return prices.passes(new Run(plan).joinMemory());
  }

  /**
   * The cheapest number of buckets for a join of the first table with so many rows of that side.
   * Each bucket more asks every shard again, and takes a share of the work.
   */
  public int buckets(Block block, Rel.Source side, double hashed, int shards) {
    double streamed = cardinality.kept(block, 0);
    double read = (cardinality.rows(block.source(0)) + cardinality.rows(side)) / shards;
    IntToDoubleFunction price =
        count ->
            prices.of(
                pulling(2, count, read)
                    .plus(Cost.onEachShard(hashed / count, streamed / count))
                    .plus(Cost.sending((hashed + streamed) * Long.BYTES / count))
                    .plus(
                        Cost.holding(
                            hashed * (Prices.JOINED_ROW + Prices.SPARE * Long.BYTES) / count)));
    return IntStream.rangeClosed(2, shards)
        .boxed()
        .min(Comparator.comparingDouble(price::applyAsDouble))
        .orElse(shards);
  }

  /** What each shard does for the buckets of so many tables, of which it has those rows. */
  private static Cost pulling(int tables, int buckets, double rows) {
    return Cost.of(Cost.Of.PARTIAL_QUERIES, tables * buckets)
        .plus(Cost.of(Cost.Of.READ, buckets * rows * BUCKET_TEST));
  }

  public Cardinality cardinality() {
    return cardinality;
  }

  public Cost of(Subplan plan) {
    Cost sum = known.get(plan);
    if (sum == null) {
      boolean nested = plan.runner() == Subplan.Runner.EACH_SHARD;
      // A set operation other than UNION ALL hashes the rows of its branches.
      double compared =
          plan.comparesBranches()
              ? plan.blocks().stream().map(Block::logical).mapToDouble(cardinality::rows).sum()
              : 0;
      sum =
          nested
              ? Cost.onEachShard(compared / shards(plan.first().tablesAndSets()), 0)
              : Cost.onInitiator(compared, 0);
      for (Block block : plan.blocks()) {
        sum = sum.plus(of(block, nested));
      }
      known.put(plan, sum);
    }
    return sum;
  }

  /** Of a SELECT that the initiator starts. */
  public Cost of(Block plan) {
    return of(plan, false);
  }

  /** The rows of the table at that position that are left to travel. */
  public double rows(Block plan, int position) {
    return new Run(plan).travelling(position);
  }

  /**
   * Whether a validation that must read and hash so many new rows costs more than a broadcast of
   * that table. Either takes a round trip.
   */
  public boolean prefersBroadcast(long arrivals, Rel.Source table) {
    int shards = shards(List.of(table));
    double rows = new Sizes(context).rows(table);
    Cost broadcast = Cost.sending(rows * Long.BYTES * (shards + 1)).plus(Cost.onEachShard(rows, 0));
    return arrivals > context.options().smallTableRows()
        && prices.beats(broadcast, Cost.onEachShard((double) arrivals, 0));
  }

  private int shards(List<Rel.Source> sources) {
    int count = Shards.of(context, sources).count();
    return count == 0 ? UNKNOWN_SHARDS : count;
  }

  private Cost of(Block plan, boolean nested) {
    Cost sum = Cost.NONE;
    for (Expression.Subquery subquery : plan.subqueries()) {
      sum = subquery.ref().isScalar() ? sum.plus(of(subquery.source())) : sum;
    }
    return plan.tables().isEmpty() ? sum : sum.plus(new Run(plan).cost(nested));
  }

  private Cost of(Rel.Source source) {
    return source instanceof Rel.Derived derived ? of(derived.subplan()) : Cost.NONE;
  }

  /** Whether it, or what each shard runs for it, assumes a placement that is not taken on trust. */
  private static boolean isValidated(Block plan) {
    return plan.withThoseOnEachShard().stream()
        .flatMap(block -> block.choices().stream())
        .map(Choice::colocation)
        .anyMatch(one -> one != null && one.checked() && one.left().isStored());
  }

  /** One SELECT, where it runs. */
  private final class Run {
    private final Block plan;
    private final Block block;
    private final int shards;

    /** The shards that have rows of its first table. */
    private final int workers;

    Run(Block plan) {
      this.plan = plan;
      this.block = plan.logical();
      this.shards = shards(block.tablesAndSets());
      this.workers =
          Block.shuffledIn(plan.source(0)).stream()
              .mapToInt(scan -> Objects.requireNonNull(scan.shuffle()).buckets())
              .min()
              .orElse(shards);
    }

    Cost cost(boolean nested) {
      Cost sum = read(0);
      double rows = cardinality.kept(block, 0);
      for (int index = 0; index < plan.joins().size(); index++) {
        double hashed = hashed(index + 1);
        double joined = cardinality.afterJoin(block, index, rows);
        sum =
            sum.plus(read(index + 1))
                .plus(
                    isSharedOut(index + 1)
                        ? split(hashed, rows)
                        : whole(hashed, 0).plus(split(0, rows)))
                .plus(split(0, (multiplies(index) ? rows * hashed : joined) / 2));
        rows = joined;
      }
      Set<SubqueryRef> own =
          block.ins().stream().map(Expression.Subquery::ref).collect(Collectors.toSet());
      for (Expression.Subquery in : plan.ins()) {
        sum = own.contains(in.ref()) ? sum.plus(read(in)).plus(split(0, rows)) : sum;
      }
      int passes = plan.choice().has(Option.IN_PASSES) ? prices.passes(joinMemory()) : 1;
      return sum.plus(Cost.holding(joinMemory() / passes)).plus(finish(nested));
    }

    double joinMemory() {
      return IntStream.range(1, plan.tables().size())
          .mapToDouble(
              at ->
                  hashed(at)
                      * (Prices.JOINED_ROW + Prices.SPARE * cardinality.rowBytes(block, at))
                      / (isSharedOut(at) ? workers : 1))
          .sum();
    }

    private double hashed(int position) {
      return cardinality.kept(block, position) * shareByKeys(position);
    }

    private boolean isSharedOut(int position) {
      return plan.access(position) == Block.Access.LOCAL
          || plan.access(position) == Block.Access.SHUFFLE;
    }

    double travelling(int position) {
      return cardinality.rows(block.source(position))
          * cardinality.share(block, position, conditions(position, true))
          * shareByKeys(position);
    }

    /**
     * Those in the table's subquery: the copies of the SELECT's own, or else the ones that are
     * carried over from another table.
     */
    private List<Expression> conditions(int position, boolean copies) {
      List<Expression> own =
          Lists.concat(
              block.where(),
              position == 0 ? List.of() : block.joins().get(position - 1).expressions());
      return Wrappers.conditionsOf(plan.tables().get(position)).stream()
          .filter(
              one ->
                  !(one instanceof Expression.Subquery)
                      && block.joinKeys().readsOnly(one, position)
                      && (Lists.indexOf(own, one) >= 0) == copies)
          .toList();
    }

    /**
     * What carried filters and a reduction leave. Either leaves keys that the other table has, so
     * the stricter counts.
     */
    private double shareByKeys(int position) {
      double carried = cardinality.share(block, position, conditions(position, false));
      Expression.Subquery reduction = reduction(position);
      return reduction == null
          ? carried
          : Math.min(
              carried,
              cardinality.matchedShare(
                  block, keysOf(reduction, position), rowsBehind(reduction, position)));
    }

    private Expression.@Nullable Subquery reduction(int position) {
      return Wrappers.conditionsOf(plan.tables().get(position)).stream()
          .filter(Expression.Subquery.class::isInstance)
          .map(Expression.Subquery.class::cast)
          .findFirst()
          .orElse(null);
    }

    private Equality keysOf(Expression.Subquery reduction, int position) {
      return block.joinKeys().of(position - 1).stream()
          .filter(
              pair ->
                  pair.right().equals(reduction.left().get(0))
                      && reduction.source().subject().equals(pair.left().table()))
          .findFirst()
          .orElseThrow();
    }

    /** The left rows whose keys it takes. It has only the filters that may be copied. */
    private double rowsBehind(Expression.Subquery reduction, int position) {
      int left = block.joinKeys().position(keysOf(reduction, position).left());
      List<Expression> filters =
          Subplan.blocksIn(reduction.source()).stream()
              .flatMap(inner -> inner.where().stream())
              .toList();
      return Math.max(
          1, cardinality.rows(block.source(left)) * cardinality.share(block, left, filters));
    }

    /** Before a GLOBAL join, the shards find no key in WHERE for a comma. */
    private boolean multiplies(int index) {
      return plan.runsOnShards()
          && plan.joins().get(index).type().isCross()
          && IntStream.range(index + 2, plan.tables().size())
              .anyMatch(later -> plan.access(later) == Block.Access.BROADCAST);
    }

    private Cost finish(boolean nested) {
      double rows = cardinality.joined(block);
      boolean groups = block.aggregates() || block.has(Rel.Distinct.class);
      if (!plan.runsOnShards()) {
        return groups ? whole(cardinality.groups(block, rows), rows) : Cost.NONE;
      }
      double partial = cardinality.groups(block, rows / workers);
      Cost own =
          groups
              ? Cost.onEachShard(
                  nested ? cardinality.groups(block, rows) / workers : partial, rows / workers)
              : Cost.NONE;
      double sent = workers * (groups ? partial : cardinality.limited(block, partial));
      return nested
          ? own
          : own.plus(
                  Cost.trips(
                      1
                          + (context.catalog().provesPlacement() && isValidated(plan)
                              ? VALIDATION
                              : 0)))
              .plus(Cost.sending(sent * cardinality.resultBytes(block)))
              .plus(Cost.onInitiator(groups ? sent : 0, sent));
    }

    private Cost read(int position) {
      Rel.Source source = block.source(position);
      double all = cardinality.rows(source);
      Cost sum = of(plan.source(position)).plus(keys(position));
      // The initiator analyses a view() once more, for its columns.
      Cost view =
          Cost.trips(position == 0 && !Block.wrappers(plan.tables().get(0)).isEmpty() ? 1 : 0);
      double values = source instanceof Rel.Scan ? all * Math.max(1, source.outputs().size()) : 0;
      if (plan.access(position) == Block.Access.SHUFFLE) {
        int buckets =
            Objects.requireNonNull(((Rel.Scan) plan.source(position)).shuffle()).buckets();
        double bytes = travelling(position) * cardinality.rowBytes(block, position);
        return sum.plus(Cost.trips(1))
            .plus(pulling(1, buckets, all / shards))
            .plus(reading(buckets * values / shards))
            .plus(Cost.sending(bytes / buckets + bytes / shards));
      }
      if (plan.runsOnShards() && (position == 0 || plan.access(position) == Block.Access.LOCAL)) {
        return sum.plus(reading(values / shards)).plus(view);
      }
      // The server takes the filters on the first table to its shards.
      double rows = position == 0 ? cardinality.kept(block, 0) : travelling(position);
      double bytes = rows * cardinality.rowBytes(block, position);
      sum =
          sum.plus(
              source.isShardedTable()
                  ? fetch(values, bytes).plus(Cost.onInitiator(0, rows))
                  : reading(values));
      return plan.access(position) == Block.Access.BROADCAST ? sum.plus(broadcast(bytes)) : sum;
    }

    private Cost keys(int position) {
      Expression.Subquery reduction = reduction(position);
      if (reduction == null) {
        return Cost.NONE;
      }
      ColumnId key = keysOf(reduction, position).left();
      int left = block.joinKeys().position(key);
      double all = cardinality.rows(block.source(left));
      double rows = rowsBehind(reduction, position);
      double values = Math.min(cardinality.values(block, key), rows);
      boolean distinct =
          Subplan.blocksIn(reduction.source()).stream()
              .anyMatch(inner -> inner.has(Rel.Distinct.class) || inner.aggregates());
      double bytes = cardinality.bytes(block, key) * (distinct ? values : rows);
      double tested = cardinality.kept(block, position);
      return !reduction.isGlobal()
          ? split(values, tested).plus(reading(all / shards)).plus(Cost.trips(LOCAL_REDUCTION))
          : fetch(all, bytes)
              .plus(broadcast(bytes))
              .plus(Cost.onEachShard(values + rows / shards, tested / shards));
    }

    private Cost read(Expression.Subquery in) {
      double rows = cardinality.rows(in.source());
      double bytes = rows * Long.BYTES * Math.max(1, in.left().size());
      Cost sum = of(in.source());
      double set = rows * Prices.ROW_IN_A_SET + Prices.SPARE * bytes;
      if (in.choice().isColocated()) {
        return sum.plus(split(rows, 0)).plus(Cost.holding(set / workers));
      }
      sum = sum.plus(Cost.holding(set));
      sum = in.source().isShardedTable() ? sum.plus(fetch(rows, bytes)) : sum;
      return in.isGlobal()
          ? sum.plus(broadcast(bytes)).plus(Cost.onEachShard(rows, 0))
          : sum.plus(whole(rows, 0));
    }

    private Cost broadcast(double bytes) {
      return Cost.trips(TEMPORARY_TABLE)
          .plus(Cost.sending(bytes * shards))
          .plus(Cost.holding(bytes));
    }

    private Cost reading(double values) {
      return Cost.of(Cost.Of.READ, values);
    }

    private Cost fetch(double valuesRead, double bytes) {
      return Cost.trips(1).plus(reading(valuesRead / shards)).plus(Cost.sending(bytes));
    }

    /** Work on rows that are shared out among whoever runs the SELECT. */
    private Cost split(double hashed, double streamed) {
      return plan.runsOnShards()
          ? Cost.onEachShard(hashed / workers, streamed / workers)
          : Cost.onInitiator(hashed, streamed);
    }

    /** Work that each of them does in full. */
    private Cost whole(double hashed, double streamed) {
      return plan.runsOnShards()
          ? Cost.onEachShard(hashed, streamed)
          : Cost.onInitiator(hashed, streamed);
    }
  }
}
