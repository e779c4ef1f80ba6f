package dev.shardwise.driver.ledger;

/**
 * The local table on one node. Block numbers mean the same for as long as this does not change.
 *
 * @param server the node's host name and port
 * @param identity a hash of the table's UUID and time of change, and of the node's place
 * @param startedAt when the server started, in seconds
 * @param replicated such an engine numbers blocks by partition, keeps the count in Keeper, and may
 *     show a block before an earlier one
 * @param keyMayChange whether a mutation may change the columns of the sharding key
 */
public record Replica(
    String server,
    int shard,
    String identity,
    long startedAt,
    boolean replicated,
    boolean keyMayChange) {

  /** The start is the difference of two clocks that tick at different moments. */
  private static final long SLACK_SECONDS = 2;

  private static final long NEVER = 0xFFFF_FFFFL;

  /** After a restart, a plain MergeTree gives out the numbers of dropped parts again. */
  long latestStart() {
    return replicated ? NEVER : startedAt + SLACK_SECONDS;
  }

  /** Whether what was learned of this one holds for that one. */
  public boolean isContinuedBy(Replica now) {
    return identity.equals(now.identity)
        && keyMayChange == now.keyMayChange
        && now.startedAt <= latestStart();
  }
}
