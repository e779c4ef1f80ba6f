package dev.shardwise.driver.catalog;

import dev.shardwise.rewriter.syntax.Quoting;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;

/** A row of a look-up, with each value as text. */
record Row(List<String> values) {
  String text(int column) {
    return values.get(column);
  }

  long number(int column) {
    return Long.parseLong(values.get(column));
  }

  /**
   * Runs a query that returns all rows as one array, so that no limit on result rows, such as BI
   * users often have, can refuse it or cut it short.
   *
   * @param columns expressions that are never NULL
   * @param from what follows FROM
   */
  static List<Row> fetch(Statement statement, List<String> columns, String from)
      throws SQLException {
    String values =
        columns.stream().map(c -> "toString(" + c + ")").collect(Collectors.joining(", "));
    String sql = "SELECT /* Shardwise look-up */ groupArrayArray([" + values + "]) FROM " + from;
    List<Row> rows = new ArrayList<>();
    try (ResultSet result = statement.executeQuery(sql)) {
      if (!result.next()) {
        throw new SQLException("a setting of this user hides the result of a look-up");
      }
      List<String> flat =
          Arrays.stream((Object[]) result.getArray(1).getArray()).map(Row::asText).toList();
      for (int at = 0; at < flat.size(); at += columns.size()) {
        rows.add(new Row(flat.subList(at, at + columns.size())));
      }
    }
    return rows;
  }

  /** A list of strings, for the right of IN. */
  static String literals(Collection<String> values) {
    return values.stream()
        .sorted()
        .map(Quoting::string)
        .collect(Collectors.joining(", ", "(", ")"));
  }

  /** With {@code binary_string_support}, the vendor driver returns bytes. */
  private static String asText(Object value) {
    return value instanceof byte[] bytes
        ? new String(bytes, StandardCharsets.UTF_8)
        : value.toString();
  }
}
