package dev.shardwise.driver.schema;

import dev.shardwise.rewriter.catalog.TableName;
import java.util.List;

/**
 * Something on the initiator that a plan may rest on. Its mark is a number that changes with it.
 */
public sealed interface Subject {
  /**
   * A table, view or dictionary, with the columns that the user may see. An absent one has mark 0.
   */
  record Defined(TableName name) implements Subject {}

  /** All the tables of a database, for a Merge table. The mark counts time in whole seconds. */
  record Database(String name) implements Subject {}

  /** The Distributed tables of these databases, and that no other database could have one. */
  record DistributedTables(List<String> databases) implements Subject {}

  /** What is marked as a whole. */
  enum Whole implements Subject {
    CLUSTERS,
    MACROS,
    FUNCTIONS
  }
}
