/**
 * How the driver asks the server: connections, threads, time limits and settings. Of the driver it
 * uses only {@code config} and {@code vendor}. All its threads belong to this package.
 */
@NullMarked
package dev.shardwise.driver.lookup;

import org.jspecify.annotations.NullMarked;
