package dev.shardwise.rewriter.catalog;

/** An estimate of a whole table, over all its shards. */
public record TableSize(long rows) {}
