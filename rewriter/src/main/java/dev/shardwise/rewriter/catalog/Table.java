package dev.shardwise.rewriter.catalog;

import java.util.List;
import java.util.Optional;

/**
 * A table, view or dictionary as the initiator sees it.
 *
 * @param columns in the table's order; empty when they are not known
 */
public record Table(TableName name, Engine engine, List<Column> columns) {
  public Table {
    columns = List.copyOf(columns);
  }

  public Optional<Column> column(String columnName) {
    for (Column column : columns) {
      if (column.name().equals(columnName)) {
        return Optional.of(column);
      }
    }
    return Optional.empty();
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Table table
        && name.equals(table.name)
        && engine.equals(table.engine)
        && columns.equals(table.columns);
  }

  /** The planner keeps tables in sets, and a table may have hundreds of columns. */
  @Override
  public int hashCode() {
    return name.hashCode();
  }
}
