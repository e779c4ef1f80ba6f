/**
 * Which nodes have which rows: what the shards can see of a table, and when rows that match are on
 * one shard. Asks the catalog, and chooses nothing.
 */
@NullMarked
package dev.shardwise.rewriter.layout;

import org.jspecify.annotations.NullMarked;
