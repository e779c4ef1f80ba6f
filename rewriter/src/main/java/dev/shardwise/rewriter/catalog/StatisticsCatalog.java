package dev.shardwise.rewriter.catalog;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/** Sizes and samples. They choose among plans, and never make one right. */
public interface StatisticsCatalog {
  /** Empty when unknown. Sizes only choose among plans that are right, so they may be stale. */
  Optional<TableSize> size(Table table);

  /**
   * Those of the columns that are known. Asked only where a large table leaves a choice of plans.
   */
  Map<String, ColumnSample> sample(Table table, Set<String> columns);

  /**
   * The rows that the table's indexes leave to be read, over all its shards. Asked only where two
   * very large tables meet.
   *
   * @param condition SQL over the table's bare column names, with the statement's literals
   */
  OptionalLong rowsToRead(Table table, String condition);

  /** How long the initiator takes to ask every shard of a Distributed table for nothing. */
  Optional<Duration> roundTrip(Table distributed);

  /**
   * Whether a validation of its placement takes a query of its own, and shares none with other
   * tables.
   */
  boolean isSlowToValidate(Table distributed);
}
