package dev.shardwise.rewriter.cost;

import java.util.Arrays;

/**
 * What a plan is expected to take of the busiest node. That is the initiator, which is also a
 * shard.
 */
public final class Cost {
  public static final Cost NONE = new Cost(new double[Of.values().length]);

  /** What is counted. */
  public enum Of {
    /** How often the node asks every shard something, for the query or for its validation. */
    ROUND_TRIPS,
    /** Those that it answers for the buckets of a shuffle. */
    PARTIAL_QUERIES,
    /** Those that it sends or receives. */
    BYTES,
    /** Rows that it puts into hash tables as a shard. */
    HASHED,
    /** Rows that it looks up or passes on as a shard. */
    STREAMED,
    /** Values that it reads from its tables. */
    READ,
    HASHED_BY_INITIATOR,
    STREAMED_BY_INITIATOR,
    /** The bytes of its hash tables and temporary tables. */
    MEMORY
  }

  private final double[] amounts;

  private Cost(double[] amounts) {
    this.amounts = amounts;
  }

  static Cost of(Of what, double amount) {
    double[] amounts = NONE.amounts.clone();
    amounts[what.ordinal()] = amount;
    return new Cost(amounts);
  }

  static Cost trips(double count) {
    return of(Of.ROUND_TRIPS, count);
  }

  static Cost sending(double bytes) {
    return of(Of.BYTES, bytes);
  }

  static Cost holding(double bytes) {
    return of(Of.MEMORY, bytes);
  }

  static Cost onEachShard(double hashed, double streamed) {
    return of(Of.HASHED, hashed).plus(of(Of.STREAMED, streamed));
  }

  static Cost onInitiator(double hashed, double streamed) {
    return of(Of.HASHED_BY_INITIATOR, hashed).plus(of(Of.STREAMED_BY_INITIATOR, streamed));
  }

  public double amount(Of what) {
    return amounts[what.ordinal()];
  }

  Cost plus(Cost other) {
    double[] sum = amounts.clone();
    Arrays.setAll(sum, at -> amounts[at] + other.amounts[at]);
    return new Cost(sum);
  }
}
