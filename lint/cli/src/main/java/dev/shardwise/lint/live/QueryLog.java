package dev.shardwise.lint.live;

import dev.shardwise.rewriter.QueryMark;
import dev.shardwise.rewriter.Rewriter;
import dev.shardwise.rewriter.Session;
import dev.shardwise.rewriter.text.Quoting;
import dev.shardwise.rewriter.text.Tokens;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads {@code system.query_log}. The server groups it, so only one row a shape is sent. */
public final class QueryLog {
  private static final int UNKNOWN_TABLE = 60;
  private static final int ACCESS_DENIED = 497;

  /** The characters that there is room for, for each shape. */
  private static final int USUAL_LENGTH = 6_000;

  /** It changes no plan, but tells what the server did with a double-distributed query. */
  static final String PRODUCT_MODE = "distributed_product_mode";

  private static final List<String> SETTINGS =
      Stream.concat(Session.SETTINGS.stream(), Stream.of(PRODUCT_MODE)).sorted().toList();

  // No SETTINGS clause, which a read-only user may not send.
  private static final String QUERY =
      """
      SELECT /* Shardwise look-up */ any(query) AS _query, current_database AS _database,
          arrayStringConcat(arrayFilter((_pair, _name) -> _name IN (%s),
              arrayMap((_name, _value) -> concat(_name, '=', _value), mapKeys(Settings), mapValues(Settings)), mapKeys(Settings)), char(1)) AS _settings,
          countIf(type = 'QueryFinish') AS _finished, countIf(type != 'QueryFinish') AS _failed,
          sum(ProfileEvents['NetworkSendBytes'] + ProfileEvents['NetworkReceiveBytes']) AS _bytes,
          sum(query_duration_ms) AS _millis, sumIf(query_duration_ms, type = 'QueryFinish') AS _finished_millis,
          extract(substring(query, 1, 64), %5$s) AS _mark, arrayStringConcat(groupUniqArrayArray(tables), char(1)) AS _tables,
          arrayStringConcat(groupArraySampleIf(%6$s)(query_id, type = 'QueryFinish'), char(1)) AS _ids,
          sum(count()) OVER () AS _all_runs
      FROM %s
      WHERE event_date >= toDate(now() - %3$s) AND event_time >= now() - %3$s
          AND is_initial_query AND type != 'QueryStart' AND query_kind != ''
          AND multiSearchAnyCaseInsensitive(query, ['select', 'where'])
          AND position(query, '/* Shardwise look-up */') = 0 AND %4$s
      GROUP BY normalized_query_hash, _database, _settings, _mark
      ORDER BY _millis DESC LIMIT %7$s
      """;

  private QueryLog() {}

  /** {@code allRuns} counts those of the shapes that are left out, too. */
  public record Shapes(List<LoggedShape> shapes, long allRuns) {}

  private record Key(String shape, String mark, Session session) {}

  /**
   * The shapes of the last period.
   *
   * @param cluster whose nodes to read; null for the connected node alone
   * @param databases the current databases of the queries to read; empty for all
   * @param most how many to keep, of those that took the most time; fewer if their texts are long
   */
  public static Shapes read(
      Connection connection,
      Duration period,
      @Nullable String cluster,
      List<String> databases,
      int most)
      throws SQLException {
    String sql =
        QUERY.formatted(
            strings(SETTINGS),
            source(cluster),
            period.toSeconds(),
            databases.isEmpty() ? "1" : "current_database IN (" + strings(databases) + ")",
            Quoting.string(QueryMark.PATTERN),
            LoggedShape.MOST_IDS,
            most);
    long allRuns = 0;
    long room = (long) most * USUAL_LENGTH;
    Map<Key, LoggedShape> shapes = new LinkedHashMap<>();
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      while (rows.next()) {
        allRuns = rows.getLong("_all_runs");
        String sample = rows.getString("_query");
        if (sample.length() <= room && Rewriter.mayNeedPlanning(sample)) {
          room -= sample.length();
          LoggedShape shape = shape(rows);
          shapes.merge(
              new Key(shape.shape(), shape.mark(), shape.session()), shape, LoggedShape::plus);
        }
      }
    } catch (SQLException e) {
      String advice =
          switch (e.getErrorCode()) {
            case UNKNOWN_TABLE -> "the server keeps no query log, or has not flushed it yet";
            case ACCESS_DENIED ->
                "it needs GRANT SELECT ON system.query_log, and for --cluster GRANT REMOTE ON *.*";
            default -> "the server refused the query";
          };
      throw new SQLException(
          "system.query_log cannot be read: " + advice + ". " + e.getMessage(), e);
    }
    return new Shapes(List.copyOf(shapes.values()), allRuns);
  }

  /** The log of each node of the cluster, or for null that of the connected node. */
  static String source(@Nullable String cluster) {
    return cluster == null
        ? "system.query_log"
        : "clusterAllReplicas(" + Quoting.string(cluster) + ", system.query_log)";
  }

  static String strings(List<String> values) {
    return values.stream().map(Quoting::string).collect(Collectors.joining(", "));
  }

  private static LoggedShape shape(ResultSet row) throws SQLException {
    Map<String, String> settings = new HashMap<>();
    for (String pair : items(row.getString("_settings"))) {
      int equals = pair.indexOf('=');
      if (equals > 0 && equals + 1 < pair.length()) {
        settings.put(pair.substring(0, equals), pair.substring(equals + 1));
      }
    }
    String sample = row.getString("_query");
    return new LoggedShape(
        sample,
        Tokens.of(sample).shape(),
        row.getString("_mark"),
        new Session(row.getString("_database"), settings, Set.of()),
        row.getLong("_finished"),
        row.getLong("_failed"),
        row.getLong("_bytes"),
        row.getLong("_millis"),
        row.getLong("_finished_millis"),
        items(row.getString("_ids")),
        Set.copyOf(items(row.getString("_tables"))));
  }

  private static List<String> items(String joined) {
    return joined.isEmpty() ? List.of() : List.of(joined.split("\1", -1));
  }
}
