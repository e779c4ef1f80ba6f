/**
 * Chooses a strategy for each IN and JOIN. Reads resolved queries and the catalog, and gives {@code
 * Choice}s, each with its reason and its changes. Start at {@code Planner}, then {@code
 * QueryPlanner}.
 */
@NullMarked
package dev.shardwise.rewriter.plan;

import org.jspecify.annotations.NullMarked;
