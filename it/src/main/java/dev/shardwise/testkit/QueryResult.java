package dev.shardwise.testkit;

import static java.util.stream.Collectors.joining;

import com.clickhouse.client.api.data_formats.internal.BinaryStreamReader.ArrayValue;
import java.lang.reflect.Array;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A whole result, held as text so that two can be compared.
 *
 * @param labels the labels of the columns
 * @param types their ClickHouse types
 * @param rows the rows, in the order they came. Strings are in quotes, and NULL is not.
 */
public record QueryResult(List<String> labels, List<String> types, List<List<String>> rows) {
  private static final int ROWS_SHOWN = 10;

  /** Copies the lists. */
  public QueryResult {
    labels = List.copyOf(labels);
    types = List.copyOf(types);
    rows = List.copyOf(rows);
  }

  /** Runs a query and reads its result. */
  public static QueryResult of(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return of(statement.executeQuery(sql));
    }
  }

  /** Reads a result to its end, and closes it. */
  public static QueryResult of(ResultSet result) throws SQLException {
    try (result) {
      ResultSetMetaData columns = result.getMetaData();
      List<String> labels = new ArrayList<>();
      List<String> types = new ArrayList<>();
      for (int column = 1; column <= columns.getColumnCount(); column++) {
        labels.add(columns.getColumnLabel(column));
        types.add(columns.getColumnTypeName(column));
      }
      List<List<String>> rows = new ArrayList<>();
      while (result.next()) {
        String[] row = new String[labels.size()];
        for (int column = 0; column < row.length; column++) {
          row[column] = text(result.getObject(column + 1));
        }
        rows.add(List.of(row));
      }
      return new QueryResult(labels, types, rows);
    }
  }

  /**
   * How this differs from the expected result in labels, types or rows; empty if it does not. The
   * order of the rows does not count, but the number of times that each comes does.
   */
  public Optional<String> differenceFrom(QueryResult expected) {
    List<String> lines = new ArrayList<>();
    if (!labels.equals(expected.labels)) {
      lines.add("The labels are " + labels + ", not " + expected.labels);
    }
    if (!types.equals(expected.types)) {
      lines.add("The types are " + types + ", not " + expected.types);
    }
    describeSurplus("Missing", expected, this, lines);
    describeSurplus("Unexpected", this, expected, lines);
    return lines.isEmpty() ? Optional.empty() : Optional.of(String.join("\n", lines));
  }

  private static void describeSurplus(
      String heading, QueryResult more, QueryResult fewer, List<String> lines) {
    Map<String, Integer> surplus = new TreeMap<>();
    more.rows.forEach(row -> surplus.merge(String.join(", ", row), 1, Integer::sum));
    fewer.rows.forEach(row -> surplus.merge(String.join(", ", row), -1, Integer::sum));
    surplus.values().removeIf(times -> times <= 0);
    if (surplus.isEmpty()) {
      return;
    }
    int total = surplus.values().stream().mapToInt(Integer::intValue).sum();
    lines.add(
        "%s: %d of %d rows (%s)"
            .formatted(heading, total, more.rows.size(), String.join(", ", more.labels)));
    surplus.entrySet().stream()
        .limit(ROWS_SHOWN)
        .map(row -> "  " + row.getKey() + (row.getValue() > 1 ? "  x" + row.getValue() : ""))
        .forEach(lines::add);
    if (surplus.size() > ROWS_SHOWN) {
      lines.add("  ...");
    }
  }

  private static String text(@Nullable Object value) throws SQLException {
    if (value == null) {
      return "NULL";
    }
    if (value instanceof String string) {
      return "'" + string.replace("\\", "\\\\").replace("'", "\\'") + "'";
    }
    if (value instanceof java.sql.Array array) {
      return text(array.getArray());
    }
    if (value instanceof java.sql.Struct struct) {
      return text(struct.getAttributes());
    }
    if (value instanceof ArrayValue array) {
      return text(array.getArray());
    }
    if (value instanceof List<?> list) {
      return text(list.toArray());
    }
    List<String> parts = new ArrayList<>();
    if (value instanceof Map<?, ?> map) {
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        parts.add(text(entry.getKey()) + ": " + text(entry.getValue()));
      }
      return parts.stream().sorted().collect(joining(", ", "{", "}"));
    }
    if (value.getClass().isArray()) {
      for (int at = 0; at < Array.getLength(value); at++) {
        parts.add(text(Array.get(value, at)));
      }
      return parts.toString();
    }
    return value.toString();
  }
}
