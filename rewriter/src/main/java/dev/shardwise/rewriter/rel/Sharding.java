package dev.shardwise.rewriter.rel;

import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.Table;
import java.util.List;

/**
 * The rule by which rows lie on the shards of a Distributed table. A plan that colocates assumes
 * it.
 *
 * @param function the sharding key, with a number in place of each column
 * @param columns for buckets, what kind of value each key is
 * @param declared whether the user's own loader places the rows, whatever the DDL says
 * @param buckets how many a shuffle makes by a hash of its own; 0 for the table's own rule
 */
public record Sharding(
    Table table, String function, List<String> columns, boolean declared, int buckets) {
  public Sharding(Table table, String function, List<String> columns, boolean declared) {
    this(table, function, columns, declared, 0);
  }

  public Engine.Distributed engine() {
    return (Engine.Distributed) table.engine();
  }

  /** Whether it is a claim about stored rows, which may be false. */
  public boolean isStored() {
    return buckets == 0;
  }

  /** Such as "school.score (by id)". */
  @Override
  public String toString() {
    return isStored()
        ? table.name() + " (by " + String.join(", ", columns) + ")"
        : "a hash of their keys";
  }
}
