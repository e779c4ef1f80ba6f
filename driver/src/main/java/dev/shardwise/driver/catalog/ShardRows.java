package dev.shardwise.driver.catalog;

/**
 * The rows of a Distributed table on one shard.
 *
 * @param shard counting from 1
 * @param misplaced rows whose sharding key names another shard. It is 0 when the table has no key,
 *     and means nothing for a key such as {@code rand()}.
 */
public record ShardRows(int shard, long rows, long misplaced) {}
