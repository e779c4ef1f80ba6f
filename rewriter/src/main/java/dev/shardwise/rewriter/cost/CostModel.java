package dev.shardwise.rewriter.cost;

import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.context.Sizes;
import dev.shardwise.rewriter.cost.Cost.Of;
import dev.shardwise.rewriter.layout.Shards;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Subplan;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Prices whole plans, and their validation. Each subplan is priced once, and counts as often as it
 * is read.
 */
public final class CostModel {
  private static final int UNKNOWN_SHARDS = 4;

  private final Context context;
  private final Cardinality cardinality;
  private final Prices prices;
  private final Map<Subplan, Cost> known = new HashMap<>();

  public CostModel(Context context, Cardinality cardinality) {
    this.context = context;
    this.cardinality = cardinality;
    this.prices = new Prices(context);
  }

  public Cardinality cardinality() {
    return cardinality;
  }

  public Prices prices() {
    return prices;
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
              ? Cost.onEachShard(compared / shards(plan.first().tablesAndSets()), 0, 0)
              : Cost.onInitiator(compared, 0, 0);
      for (Block block : plan.blocks()) {
        sum = sum.plus(select(block).cost(nested));
      }
      known.put(plan, sum);
    }
    return sum;
  }

  /** Of a SELECT that the initiator starts. */
  public Cost of(Block plan) {
    return select(plan).cost(false);
  }

  public boolean beats(Block plan, Block other) {
    return prices.beats(of(plan), of(other));
  }

  /** The rows of the table at that position that are left to travel. */
  public double rows(Block plan, int position) {
    return new SideRows(cardinality, plan).travelling(position);
  }

  /** How many passes its joins need, to fit into memory. */
  public int passes(Block plan) {
    return prices.passes(select(plan).joinMemory());
  }

  /**
   * The cheapest number of buckets for a join of the first table with so many rows of that side.
   * Each bucket more asks every shard again, and takes a share of the work.
   */
  public int buckets(Block block, Rel.Source side, double hashed, int shards) {
    double streamed = cardinality.kept(block, 0);
    double read = (cardinality.rows(block.source(0)) + cardinality.rows(side)) / shards;
    double bytes = (hashed + streamed) * Long.BYTES;
    return IntStream.rangeClosed(2, shards)
        .boxed()
        .min(
            Comparator.comparingDouble(
                count ->
                    prices.of(
                        SelectCost.pulling(2, count, read, 1)
                            .plus(Cost.onEachShard(hashed / count, streamed / count, bytes / count))
                            .plus(Cost.sending(bytes / count))
                            .plus(
                                Cost.holding(
                                    hashed
                                        * (Prices.JOINED_ROW + Prices.SPARE * Long.BYTES)
                                        / count)))))
        .orElse(shards);
  }

  /** Whether the other shards would spend more on reading its first table than on a validation. */
  public boolean readsLongerThanItValidates(Block plan) {
    double rows = cardinality.rows(plan.logical().source(0));
    return prices.beats(
        Cost.of(Of.VALIDATION, 1), Cost.of(Of.READ, rows - rows / shards(plan.sources())));
  }

  /**
   * Whether a validation that must read and hash so many new rows costs more than a broadcast of
   * that table. Either takes a round trip.
   */
  public boolean prefersBroadcast(long arrivals, Rel.Source table) {
    if (arrivals <= context.options().smallTableRows()) {
      return false;
    }
    double rows = new Sizes(context).rows(table);
    Cost broadcast =
        Cost.sending(rows * Long.BYTES * (shards(List.of(table)) + 1))
            .plus(Cost.onEachShard(rows, 0, 0));
    return prices.of(broadcast) < prices.of(Cost.onEachShard((double) arrivals, 0, 0));
  }

  private SelectCost select(Block plan) {
    return new SelectCost(
        context,
        cardinality,
        prices,
        source -> source instanceof Rel.Derived derived ? of(derived.subplan()) : Cost.NONE,
        plan,
        shards(plan.logical().tablesAndSets()));
  }

  private int shards(List<Rel.Source> sources) {
    int count = Shards.of(context, sources).count();
    return count == 0 ? UNKNOWN_SHARDS : count;
  }
}
