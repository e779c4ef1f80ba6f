package dev.shardwise.rewriter;

/**
 * A query's plan, and what the cost model expects of one run.
 *
 * @param millis by weights that were fitted on one machine, so a ratio says more than a value
 * @param bytes that the initiator sends or receives
 */
public record Estimate(Plan plan, double millis, double bytes) {}
