/**
 * Internal: where the nodes run. It may start processes and containers, open loopback sockets and
 * write to the user's cache. It knows nothing of shards, and is no part of the public API.
 */
@NullMarked
package dev.shardwise.testkit.backend;

import org.jspecify.annotations.NullMarked;
