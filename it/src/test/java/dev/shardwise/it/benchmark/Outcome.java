package dev.shardwise.it.benchmark;

import dev.shardwise.testkit.QueryCost;

/** How one query fared with one contender. */
sealed interface Outcome {
  /** It gave the right answer on every run. The time is the median. */
  record Right(double millis, QueryCost cost) implements Outcome {}

  record Wrong(String difference) implements Outcome {}

  record Failed(String message) implements Outcome {}
}
