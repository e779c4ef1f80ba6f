package dev.shardwise.driver.placement;

/** The rows of a table on one shard, and how many of them belong on another. */
public record ShardCount(int shard, long rows, long misplaced) {}
