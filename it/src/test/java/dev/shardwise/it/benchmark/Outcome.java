package dev.shardwise.it.benchmark;

import dev.shardwise.testkit.QueryCost;
import java.util.List;

/** How one query fared with one contender. */
sealed interface Outcome {
  /**
   * It gave the right answer on every run. The time is the median.
   *
   * @param validation the queries that the driver sent beside it
   * @param busiestMillis the CPU time of the node that spent most on its last run
   */
  record Right(double millis, QueryCost cost, List<QueryCost> validation, double busiestMillis)
      implements Outcome {
    /** On the initiator and on the shards. */
    int validationQueries() {
      return validation.stream().mapToInt(one -> 1 + one.partialQueries()).sum();
    }

    long bytesSent() {
      return cost.bytesSent() + validation.stream().mapToLong(QueryCost::bytesSent).sum();
    }
  }

  record Wrong(String difference) implements Outcome {}

  record Failed(String message) implements Outcome {}
}
