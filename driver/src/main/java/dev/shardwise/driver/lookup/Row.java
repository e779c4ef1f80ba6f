package dev.shardwise.driver.lookup;

import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.text.Quoting;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A row of a look-up, with each value as text. */
public record Row(List<String> values) {
  /** Tells our queries from the application's in the server's log. */
  public static final String MARK = "/* Shardwise look-up */";

  private static final long LARGEST_OFFSET = 100_000;

  public String text(int column) {
    return values.get(column);
  }

  public long number(int column) {
    return Long.parseLong(values.get(column));
  }

  /**
   * Runs a query that returns all rows as one array, so that no limit on result rows, such as BI
   * users often have, can refuse it or cut it short.
   *
   * @param columns expressions that are never NULL
   * @param from what follows FROM
   */
  public static List<Row> fetch(Channel channel, List<String> columns, String from)
      throws SQLException {
    String values =
        columns.stream().map(c -> "toString(" + c + ")").collect(Collectors.joining(", "));
    String all =
        "groupArrayArray([%s]) AS _all, '%s' AS _nonce FROM %s".formatted(values, nonce(), from);
    List<String> flat = firstRow(channel, all);
    if (flat == null) {
      flat = pastOffset(channel, all);
    }
    List<Row> rows = new ArrayList<>();
    for (int at = 0; at < flat.size(); at += columns.size()) {
      rows.add(new Row(flat.subList(at, at + columns.size())));
    }
    return rows;
  }

  /**
   * The setting {@code offset} drops the one row. A read-only user cannot lift it, and the server
   * does not show its value, so it is measured, and as many rows are put in front.
   */
  private static List<String> pastOffset(Channel channel, String all) throws SQLException {
    for (long span = 1_000; span <= LARGEST_OFFSET; span *= 100) {
      List<String> first = firstRow(channel, "[toString(number)] FROM numbers(" + span + ")");
      if (first != null) {
        long offset = Long.parseLong(first.get(0));
        String padded =
            "_all FROM (SELECT %s) ARRAY JOIN range(%d) AS _copy".formatted(all, offset + 1);
        // With empty_result_for_aggregation_by_empty_set, no row stands for no rows.
        return Objects.requireNonNullElse(
            offset == 0 ? null : firstRow(channel, padded), List.of());
      }
    }
    throw new SQLException("a setting of this user hides the result of a look-up");
  }

  /** Makes each text new, since a proxy may answer one that it has seen from its cache. */
  public static String nonce() {
    return Long.toHexString(ThreadLocalRandom.current().nextLong());
  }

  private static @Nullable List<String> firstRow(Channel channel, String selected)
      throws SQLException {
    List<?> values = channel.firstArray("SELECT " + MARK + " " + selected);
    return values == null ? null : values.stream().map(Row::asText).toList();
  }

  /** A condition that the column has one of these values. IN and has() count against set limits. */
  public static String among(String column, Collection<String> values) {
    if (values.size() == 1) {
      return column + " = " + Quoting.string(values.iterator().next());
    }
    return values.stream()
        .sorted()
        .map(Quoting::string)
        .collect(Collectors.joining(", ", "indexOf([", "], " + column + ") > 0"));
  }

  /**
   * A condition on a system table that picks at least these tables. Those of no database are in the
   * current one.
   */
  public static String naming(String column, Collection<TableName> tables) {
    List<String> databases = tables.stream().map(TableName::database).distinct().toList();
    return (databases.equals(List.of(""))
            ? "database = currentDatabase()"
            : Row.among("database", databases))
        + " AND "
        + Row.among(column, tables.stream().map(TableName::table).distinct().toList());
  }

  /** With {@code binary_string_support}, the vendor driver returns bytes. */
  private static String asText(Object value) {
    return value instanceof byte[] bytes
        ? new String(bytes, StandardCharsets.UTF_8)
        : value.toString();
  }
}
