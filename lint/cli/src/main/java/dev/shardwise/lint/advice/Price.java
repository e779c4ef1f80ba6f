package dev.shardwise.lint.advice;

import dev.shardwise.rewriter.Estimate;

/**
 * What a plan takes.
 *
 * @param safe whether it is shown to be right
 */
record Price(double millis, double bytes, boolean safe) {
  static Price of(Estimate estimate) {
    return new Price(estimate.millis(), estimate.bytes(), estimate.plan().safe());
  }
}
