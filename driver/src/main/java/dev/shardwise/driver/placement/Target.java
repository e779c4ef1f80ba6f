package dev.shardwise.driver.placement;

import dev.shardwise.rewriter.catalog.Cluster;
import dev.shardwise.rewriter.catalog.TableName;
import org.jspecify.annotations.Nullable;

/**
 * A cluster whose nodes are to be asked.
 *
 * @param layout null when the user may not read it
 * @param through a Distributed table over it, which reaches the shards with no further grant
 * @param throughHasParts whether the local table of that one is of the MergeTree family
 * @param byDefaultDatabase whether each replica has its tables in its own {@code default_database}.
 *     One server may then be a replica of several shards.
 */
public record Target(
    String cluster,
    @Nullable Cluster layout,
    @Nullable TableName through,
    boolean throughHasParts,
    boolean byDefaultDatabase) {}
