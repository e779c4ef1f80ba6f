package dev.shardwise.rewriter.cost;

import java.util.Locale;

/**
 * What a plan is expected to take.
 *
 * @param roundTrips how often every shard is asked something, for the query or for its proof
 * @param bytes sent between nodes, in all
 * @param hashed rows that each shard puts into hash tables
 * @param streamed rows that each shard reads, looks up or passes on
 * @param hashedByInitiator and {@code streamedByInitiator} are the same for the work that is left
 *     to it
 */
public record Cost(
    double roundTrips,
    double bytes,
    double hashed,
    double streamed,
    double hashedByInitiator,
    double streamedByInitiator) {
  public static final Cost NONE = new Cost(0, 0, 0, 0, 0, 0);

  // In nanoseconds. A byte takes 8 at 1 Gbit/s, and compression saves some.
  private static final double ROUND_TRIP = 15e6;
  private static final double BYTE = 5;
  private static final double HASHED_ROW = 100;
  private static final double STREAMED_ROW = 20;

  /** Work on the shards takes the cores of every node. */
  private static final double INITIATOR_SHARE = 0.5;

  /** So many rows are hashed in the time of one round trip. */
  public static final double ROWS_PER_ROUND_TRIP = ROUND_TRIP / HASHED_ROW;

  static Cost trips(double count) {
    return new Cost(count, 0, 0, 0, 0, 0);
  }

  static Cost sending(double bytes) {
    return new Cost(0, bytes, 0, 0, 0, 0);
  }

  static Cost onEachShard(double hashed, double streamed) {
    return new Cost(0, 0, hashed, streamed, 0, 0);
  }

  static Cost onInitiator(double hashed, double streamed) {
    return new Cost(0, 0, 0, 0, hashed, streamed);
  }

  Cost plus(Cost other) {
    return new Cost(
        roundTrips + other.roundTrips,
        bytes + other.bytes,
        hashed + other.hashed,
        streamed + other.streamed,
        hashedByInitiator + other.hashedByInitiator,
        streamedByInitiator + other.streamedByInitiator);
  }

  /** One number to compare plans by. It is about a millisecond on a small cluster. */
  public double total() {
    double onShards = hashed * HASHED_ROW + streamed * STREAMED_ROW;
    double onInitiator = hashedByInitiator * HASHED_ROW + streamedByInitiator * STREAMED_ROW;
    return (roundTrips * ROUND_TRIP + bytes * BYTE + onShards + onInitiator * INITIATOR_SHARE)
        / 1e6;
  }

  /** Estimates are rough, so a plan that changes the text must win by a margin. */
  public boolean beats(Cost other) {
    return total() < 0.97 * other.total();
  }

  @Override
  public String toString() {
    return String.format(
        Locale.ROOT,
        "cost %,.0f: %,.0f round trips, %,.0f kB sent, %,.0f rows hashed on each shard, %,.0f rows handled by the initiator",
        total(),
        roundTrips,
        bytes / 1000,
        hashed,
        hashedByInitiator + streamedByInitiator);
  }
}
