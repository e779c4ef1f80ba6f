package dev.shardwise.rewriter.cost;

import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.cost.Cost.Of;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/**
 * Makes one number of a {@link Cost}: about the milliseconds that it takes.
 *
 * @param memoryLimit the bytes that a query may take on a node
 */
public record Prices(double memoryLimit, boolean savesMemory) {
  /** In nanoseconds. */
  public static final Map<Of, Double> WEIGHTS =
      Map.of(
          Of.ROUND_TRIPS,
          15e6,
          Of.PARTIAL_QUERIES,
          8e6,
          Of.BYTES,
          5.0,
          Of.HASHED,
          100.0,
          Of.STREAMED,
          20.0,
          Of.READ,
          2.0,
          Of.HASHED_BY_INITIATOR,
          50.0,
          Of.STREAMED_BY_INITIATOR,
          10.0,
          Of.MEMORY,
          0.1);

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

  /** Each has two files open. */
  private static final int MOST_PASSES = 256;

  public static Prices of(Context context) {
    return new Prices(context.server().memoryLimit(), context.options().savesMemory());
  }

  /** A plan that does not fit into memory is worth less than any that does. */
  public double of(Cost cost) {
    double nanos = 0;
    for (Of what : Of.values()) {
      nanos += cost.amount(what) * weight(what);
    }
    double memory = cost.amount(Of.MEMORY);
    return (nanos + (savesMemory ? memory : Math.max(0, memory - room())) * 1_000) / 1e6;
  }

  double weight(Of what) {
    return Objects.requireNonNull(WEIGHTS.get(what));
  }

  /** Estimates are rough, so a plan that changes the text must win by a margin. */
  public boolean beats(Cost one, Cost other) {
    return of(one) < 0.97 * of(other);
  }

  /**
   * A power of two, as the server wants. Each pass gets half the room, since keys are not spread
   * evenly.
   */
  int passes(double bytes) {
    int passes = 1;
    while (bytes > room() && passes < MOST_PASSES && bytes / passes > room() / 2) {
      passes *= 2;
    }
    return savesMemory
        ? Math.min(MOST_PASSES, Math.max(LEAST_PASSES_TO_SAVE_MEMORY, 4 * passes))
        : passes;
  }

  /** Whether a set of so many keys is too large even where the shards share it out. */
  public boolean exceedsMemory(double keys, int shards) {
    return keys * (ROW_IN_A_SET + SPARE * Long.BYTES) / Math.max(1, shards) > room();
  }

  private double room() {
    return Math.max(memoryLimit - BUFFERS, memoryLimit / 2);
  }

  public String describe(Cost cost) {
    return String.format(
        Locale.ROOT,
        "cost %,.0f: %,.0f round trips, %,.0f kB sent, %,.0f rows hashed on each shard, %,.0f rows handled by the initiator, %,.0f MB of memory",
        of(cost),
        cost.amount(Of.ROUND_TRIPS),
        cost.amount(Of.BYTES) / 1e3,
        cost.amount(Of.HASHED),
        cost.amount(Of.HASHED_BY_INITIATOR) + cost.amount(Of.STREAMED_BY_INITIATOR),
        cost.amount(Of.MEMORY) / 1e6);
  }
}
