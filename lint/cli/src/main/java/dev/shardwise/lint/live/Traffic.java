package dev.shardwise.lint.live;

import static java.util.stream.Collectors.joining;

import dev.shardwise.rewriter.catalog.Catalog;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.text.Tokens;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The partial queries and bytes of some runs, which only the logs of all nodes together show. */
public final class Traffic {
  public static final Traffic UNKNOWN = new Traffic(Map.of());

  /** So many ids fit into the server's default {@code max_query_size}. */
  private static final int IDS_A_QUERY = 2_000;

  /** Each query reads all the logs, so many shapes get fewer runs each. */
  private static final int MOST_IDS = 10 * IDS_A_QUERY;

  // Clusters may share nodes, so each partial query is counted by its own id.
  private static final String QUERY =
      """
      WITH [%s] AS _ids
      SELECT /* Shardwise look-up */ _run, countIf(NOT _initial) AS _partials, sum(_sent) AS _bytes
      FROM (SELECT DISTINCT * FROM (%s)) GROUP BY _run
      """;

  private static final String OF_ONE_LOG =
      """
      SELECT initial_query_id AS _run, query_id, is_initial_query AS _initial,
          ProfileEvents['NetworkSendBytes'] AS _sent
      FROM %s
      WHERE event_date >= toDate(now() - %s) AND type = 'QueryFinish' AND initial_query_id IN _ids
      """;

  /** What one run costs, as the mean of so many. */
  public record Run(double partials, double bytes, int counted) {}

  private final Map<String, Run> byId;

  private Traffic(Map<String, Run> byId) {
    this.byId = byId;
  }

  /**
   * Reads the sampled runs of these statements.
   *
   * @param cluster whose nodes to read, beside those of the statements' tables
   */
  public static Traffic read(
      Connection connection,
      Catalog catalog,
      Duration period,
      @Nullable String cluster,
      List<LoggedShape> shapes)
      throws SQLException {
    Set<String> clusters = clustersOf(shapes, catalog);
    if (cluster != null) {
      clusters.add(cluster);
    }
    if (clusters.isEmpty() || shapes.isEmpty()) {
      return UNKNOWN;
    }
    String logs =
        Stream.concat(Stream.of(QueryLog.source(null)), clusters.stream().map(QueryLog::source))
            .map(log -> OF_ONE_LOG.formatted(log, period.toSeconds()))
            .collect(joining("UNION ALL "));
    int each = Math.max(1, MOST_IDS / shapes.size());
    List<String> ids =
        shapes.stream().flatMap(shape -> shape.someIds().stream().limit(each)).toList();
    Map<String, Run> byId = new HashMap<>();
    for (int from = 0; from < ids.size(); from += IDS_A_QUERY) {
      String some = QueryLog.strings(ids.subList(from, Math.min(ids.size(), from + IDS_A_QUERY)));
      try (Statement statement = connection.createStatement();
          ResultSet rows = statement.executeQuery(QUERY.formatted(some, logs))) {
        while (rows.next()) {
          byId.put(
              rows.getString("_run"),
              new Run(rows.getDouble("_partials"), rows.getDouble("_bytes"), 1));
        }
      }
    }
    return new Traffic(byId);
  }

  /** The mean of the shape's sampled runs; empty if none was read. */
  Optional<Run> mean(LoggedShape shape) {
    List<Run> runs = shape.someIds().stream().map(byId::get).filter(Objects::nonNull).toList();
    return runs.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Run(
                runs.stream().mapToDouble(Run::partials).sum() / runs.size(),
                runs.stream().mapToDouble(Run::bytes).sum() / runs.size(),
                runs.size()));
  }

  private static Set<String> clustersOf(List<LoggedShape> shapes, Catalog catalog) {
    Set<String> clusters = new TreeSet<>();
    shapes.stream()
        .flatMap(shape -> shape.tables().stream())
        .distinct()
        .map(Tokens::of)
        .filter(name -> name.size() == 3)
        .flatMap(name -> catalog.table(new TableName(name.value(0), name.value(2))).stream())
        .forEach(
            table -> {
              if (table.engine() instanceof Engine.Distributed engine) {
                clusters.add(catalog.expandMacros(engine.cluster()));
              }
            });
    return clusters;
  }
}
