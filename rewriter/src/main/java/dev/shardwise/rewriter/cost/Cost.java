package dev.shardwise.rewriter.cost;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;

/**
 * What a plan is expected to take of the busiest node. That is the initiator, which is also a
 * shard.
 */
@SuppressWarnings("EnumOrdinal") // A map for each sum would cost planning time.
public final class Cost {
  public static final Cost NONE = new Cost(new double[Of.values().length]);

  /** What is counted. */
  public enum Of {
    /** How often the node asks every shard something. */
    ROUND_TRIPS,
    /**
     * The queries of the statement's validation that reach the shards. One serves all its SELECTs.
     */
    VALIDATION,
    /** Those that it answers for the buckets of a shuffle. */
    PARTIAL_QUERIES,
    /** Tables that it analyses as a shard. */
    TABLES,
    /** Those that it sends or receives. */
    BYTES_SENT,
    /** Values that it reads from its tables. */
    READ,
    /** Rows that it puts into hash tables, or sorts, as a shard. */
    HASHED,
    /** Rows that it looks up or passes on as a shard. */
    STREAMED,
    /** The bytes of all those rows. */
    BYTES_COPIED,
    HASHED_BY_INITIATOR,
    STREAMED_BY_INITIATOR,
    BYTES_COPIED_BY_INITIATOR,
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
    return of(Of.BYTES_SENT, bytes);
  }

  static Cost holding(double bytes) {
    return of(Of.MEMORY, bytes);
  }

  static Cost onEachShard(double hashed, double streamed, double bytes) {
    return of(Of.HASHED, hashed).plus(of(Of.STREAMED, streamed)).plus(of(Of.BYTES_COPIED, bytes));
  }

  static Cost onInitiator(double hashed, double streamed, double bytes) {
    return of(Of.HASHED_BY_INITIATOR, hashed)
        .plus(of(Of.STREAMED_BY_INITIATOR, streamed))
        .plus(of(Of.BYTES_COPIED_BY_INITIATOR, bytes));
  }

  public double amount(Of what) {
    return amounts[what.ordinal()];
  }

  Cost plus(Cost other) {
    double[] sum = amounts.clone();
    Arrays.setAll(
        sum,
        at ->
            at == Of.VALIDATION.ordinal()
                ? Math.max(amounts[at], other.amounts[at])
                : amounts[at] + other.amounts[at]);
    return new Cost(sum);
  }

  /** Such as "Cost: round trips 2.25, validation 1". It leaves out what is 0. */
  @Override
  public String toString() {
    return Arrays.stream(Of.values())
        .filter(what -> amount(what) > 0)
        .map(
            what ->
                what.name().toLowerCase(Locale.ROOT).replace('_', ' ')
                    + " "
                    + new BigDecimal(Math.min(amount(what), Long.MAX_VALUE), new MathContext(3))
                        .stripTrailingZeros()
                        .toPlainString())
        .collect(Collectors.joining(", ", "Cost: ", ""));
  }
}
