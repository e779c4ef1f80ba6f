/**
 * Finds whether a fault of the server would strike a step of a plan. The faults themselves are in
 * {@code dialect}.
 */
@NullMarked
package dev.shardwise.rewriter.hazard;

import org.jspecify.annotations.NullMarked;
