/**
 * Samples and row counts, which choose among plans and never hold one up for long. Of the driver it
 * uses only {@code lookup}.
 */
@NullMarked
package dev.shardwise.driver.statistics;

import org.jspecify.annotations.NullMarked;
