/**
 * Estimates the rows of a query, and prices its plans. A price chooses among plans that are right,
 * and never makes one right.
 */
@NullMarked
package dev.shardwise.rewriter.cost;

import org.jspecify.annotations.NullMarked;
