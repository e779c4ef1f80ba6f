package dev.shardwise.rewriter.catalog;

import java.util.List;

/**
 * The values by which the rows of a table are matched.
 *
 * @param expressions as SQL over the table's bare column names
 */
public record Keys(Table table, List<String> expressions) {
  public Keys {
    expressions = List.copyOf(expressions);
  }
}
