/**
 * A real sharded ClickHouse cluster for tests, and assertions about the queries that run on it.
 * Start at {@link dev.shardwise.testkit.ShardedCluster}.
 *
 * <p>This package speaks to nodes over HTTP and JDBC. Only {@code backend} starts processes and
 * containers.
 */
@NullMarked
package dev.shardwise.testkit;

import org.jspecify.annotations.NullMarked;
