package dev.shardwise.rewriter.rel;

import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.Table;
import java.util.List;

/**
 * The rule by which a Distributed table claims to place its rows. A plan that colocates assumes it.
 *
 * @param function the sharding key, with a number in place of each column
 * @param declared whether the user's own loader places the rows, whatever the DDL says
 */
public record Sharding(Table table, String function, List<String> columns, boolean declared) {
  public Engine.Distributed engine() {
    return (Engine.Distributed) table.engine();
  }

  /** Such as "school.score (by id)". */
  @Override
  public String toString() {
    return table.name() + " (by " + String.join(", ", columns) + ")";
  }
}
