package dev.shardwise.rewriter.cost;

import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.context.Sizes;
import dev.shardwise.rewriter.cost.Cost.Of;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Stream;

/** Makes one number of a {@link Cost}: about the milliseconds that it takes. */
public final class Prices {
  /** A plan that gains less of the whole is not worth another text. */
  private static final double LEAST_GAIN = 0.02;

  /** In nanoseconds, for a byte that there is no room for. It outweighs all else. */
  private static final double MISSING_BYTE = 1_000;

  /** So many rows are hashed in the time of one round trip. */
  public static final double ROWS_PER_ROUND_TRIP = 150_000;

  // The bytes of a row in a hash table, beside its values; of which the server reserves half as
  // much again.
  static final double JOINED_ROW = 48;
  static final double ROW_IN_A_SET = 16;
  static final double SPARE = 1.5;

  /** What a query takes of its limit for blocks in flight, whatever its plan. */
  private static final double BUFFERS = 40e6;

  private static final int LEAST_PASSES_TO_SAVE_MEMORY = 16;

  /** The time for more grows about as their square. */
  private static final int MOST_PASSES = 256;

  private final Context context;
  private final boolean savesMemory;
  private double roundTrip = Double.NaN;

  public Prices(Context context) {
    this.context = context;
    this.savesMemory = context.options().savesMemory();
  }

  public double of(Cost cost) {
    double millis = 0;
    for (Of what : Of.values()) {
      millis += of(cost, what);
    }
    return millis;
  }

  /** What two plans have in common is as wrong for both, so only their differences are weighed. */
  public boolean beats(Cost one, Cost other) {
    double gain = 0;
    double loss = 0;
    for (Of what : Of.values()) {
      double saved = of(other, what) - of(one, what);
      gain += Math.max(0, saved);
      loss += Math.max(0, -saved);
    }
    return gain > Weights.ERROR * loss && gain - loss > LEAST_GAIN * of(other);
  }

  /** Whether it takes no more of anything. */
  public boolean dominates(Cost one, Cost other) {
    return Arrays.stream(Of.values()).allMatch(what -> one.amount(what) <= other.amount(what));
  }

  private double of(Cost cost, Of what) {
    double amount = cost.amount(what);
    double missing = what != Of.MEMORY ? 0 : savesMemory ? amount : Math.max(0, amount - room());
    return Weights.waits(what)
        ? amount * Weights.of(what) * roundTrip()
        : (amount * Weights.of(what) + missing * MISSING_BYTE) / 1e6;
  }

  /** In milliseconds, to the slowest of the statement's clusters. */
  public double roundTrip() {
    if (Double.isNaN(roundTrip)) {
      Sizes sizes = new Sizes(context);
      roundTrip =
          context.sharded().stream()
              .filter(table -> !sizes.forced() && sizes.isLarge(table))
              .flatMap(table -> Stream.ofNullable(table.distributed()))
              .flatMap(table -> context.catalog().roundTrip(table).stream())
              .mapToDouble(time -> time.toNanos() / 1e6)
              .max()
              .orElse(Weights.USUAL_ROUND_TRIP);
    }
    return roundTrip;
  }

  /**
   * A power of two, as the server wants. Each pass gets half the room, since keys are not spread
   * evenly.
   */
  int passes(double bytes) {
    int passes = 1;
    while (bytes > room() && bytes / passes > room() / 2 && savesByDoubling(bytes, passes)) {
      passes *= 2;
    }
    // After a plan has run out of memory, the estimate is known to be too low.
    return savesMemory
        ? Math.min(MOST_PASSES, Math.max(LEAST_PASSES_TO_SAVE_MEMORY, 2 * passes))
        : passes;
  }

  private boolean savesByDoubling(double bytes, int passes) {
    return passes < MOST_PASSES
        && bytes / passes / 2 > passes * context.server().bytesForEachPass();
  }

  /** Whether a set of so many keys is too large even where the shards share it out. */
  public boolean exceedsMemory(double keys, int shards) {
    return keys * (ROW_IN_A_SET + SPARE * Long.BYTES) / Math.max(1, shards) > room();
  }

  private double room() {
    double memoryLimit = context.server().memoryLimit();
    return Math.max(memoryLimit - BUFFERS, memoryLimit / 2);
  }

  public String describe(Cost cost) {
    return String.format(
        Locale.ROOT,
        "cost %,.0f: %,.0f round trips, %,.0f kB sent, %,.0f rows hashed on each shard, %,.0f rows handled by the initiator, %,.0f MB of memory",
        of(cost),
        cost.amount(Of.ROUND_TRIPS),
        cost.amount(Of.BYTES_SENT) / 1e3,
        cost.amount(Of.HASHED),
        cost.amount(Of.HASHED_BY_INITIATOR) + cost.amount(Of.STREAMED_BY_INITIATOR),
        cost.amount(Of.MEMORY) / 1e6);
  }
}
