/**
 * The JDBC driver's entry points: {@link dev.shardwise.driver.ShardwiseDriver} and {@link
 * dev.shardwise.driver.ShardwiseDataSource}.
 *
 * <p>Each package below uses only those after it: {@code jdbc} (the wrappers), {@code planning}
 * (plans, their cache and their reports), {@code catalog} (what the server says) and {@code
 * config}.
 */
@NullMarked
package dev.shardwise.driver;

import org.jspecify.annotations.NullMarked;
