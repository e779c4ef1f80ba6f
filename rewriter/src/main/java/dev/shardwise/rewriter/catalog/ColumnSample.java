package dev.shardwise.rewriter.catalog;

/**
 * An estimate of one column, over all the shards of its table.
 *
 * @param distinct how many different values it has
 * @param bytes of an average value
 */
public record ColumnSample(long distinct, int bytes) {}
