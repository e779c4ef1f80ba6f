/**
 * Finds out whether all that a plan assumes still holds, in queries that waiting statements share.
 * Of the driver it uses {@code schema}, {@code placement} and {@code lookup}.
 */
@NullMarked
package dev.shardwise.driver.validation;

import org.jspecify.annotations.NullMarked;
