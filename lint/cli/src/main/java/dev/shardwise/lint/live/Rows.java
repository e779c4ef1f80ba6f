package dev.shardwise.lint.live;

import dev.shardwise.rewriter.catalog.TableName;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** Runs a small query of our own, which {@link QueryLog} then leaves out. */
public final class Rows {
  private Rows() {}

  public static List<List<String>> of(Connection connection, String select) throws SQLException {
    List<List<String>> rows = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(select + " /* Shardwise look-up */")) {
      while (result.next()) {
        List<String> row = new ArrayList<>();
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
          row.add(Objects.requireNonNullElse(result.getString(column), ""));
        }
        rows.add(row);
      }
    }
    return rows;
  }

  /** The materialized views that each table feeds, on the connected node. */
  public static Map<TableName, List<TableName>> viewsBySource(Connection connection)
      throws SQLException {
    return of(
            connection,
            """
            SELECT database, name, d, t FROM system.tables
            ARRAY JOIN dependencies_database AS d, dependencies_table AS t
            WHERE (d, t) IN (SELECT database, name FROM system.tables WHERE engine = 'MaterializedView')
            ORDER BY d, t""")
        .stream()
        .collect(
            Collectors.groupingBy(
                row -> new TableName(row.get(0), row.get(1)),
                Collectors.mapping(
                    row -> new TableName(row.get(2), row.get(3)), Collectors.toList())));
  }
}
