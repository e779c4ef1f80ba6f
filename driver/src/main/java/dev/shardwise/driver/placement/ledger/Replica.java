package dev.shardwise.driver.placement.ledger;

/**
 * The local table on one node. A verdict on a part holds for as long as this does not change.
 *
 * @param server the node's host name and port
 * @param shards how many the cluster has
 * @param identity the table's UUID; where the key may change, a hash of its definition too
 * @param replicated such an engine numbers blocks by partition, and may show a block before an
 *     earlier one
 * @param keyMayChange whether a mutation may change the columns of the sharding key
 */
public record Replica(
    String server,
    int shard,
    int shards,
    String identity,
    boolean replicated,
    boolean keyMayChange) {}
