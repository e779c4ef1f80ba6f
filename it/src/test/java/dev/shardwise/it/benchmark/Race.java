package dev.shardwise.it.benchmark;

import dev.shardwise.it.Fixture;
import dev.shardwise.rewriter.text.Quoting;
import dev.shardwise.testkit.QueryResult;
import dev.shardwise.testkit.ShardedCluster;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Runs a query through the contenders in turn, round after round, and checks every answer.
 *
 * <p>The first round warms up, and is the one whose cost is read: in it, the initiator's own shard
 * counts as a partial query. The timed rounds leave {@code prefer_localhost_replica} alone.
 */
final class Race implements AutoCloseable {
  private static final int LEAST_ROUNDS = 3;
  private static final int MOST_ROUNDS = 31;

  /**
   * Where Shardwise seems so much slower than the server's setting, both run as often as they may.
   */
  private static final double IN_DOUBT = 1.1;

  /** So that no other look-up is taken for a validation. */
  private static final String NO_REFRESH = "shardwise.catalog_refresh=1h";

  private final ShardedCluster cluster;
  private final Duration enough;
  private final Map<Contender, Connection> counting = new EnumMap<>(Contender.class);
  private final Map<Contender, Connection> timing = new EnumMap<>(Contender.class);

  /**
   * @param enough a contender whose timed runs of a query have taken this long may stop
   */
  Race(
      ShardedCluster cluster,
      Function<Contender, String> urls,
      List<Contender> contenders,
      Duration enough)
      throws SQLException {
    this.cluster = cluster;
    this.enough = enough;
    for (Contender contender : contenders) {
      String url = urls.apply(contender);
      timing.put(contender, DriverManager.getConnection(url));
      counting.put(
          contender,
          DriverManager.getConnection(
              url
                  + "&"
                  + Fixture.COUNT_EVERY_SHARD
                  + (contender == Contender.SHARDWISE ? "&" + NO_REFRESH : "")));
    }
  }

  Map<Contender, Outcome> run(Function<Contender, String> text, QueryResult expected) {
    List<Lane> lanes = new ArrayList<>();
    timing.keySet().forEach(c -> lanes.add(new Lane(c, text.apply(c), expected)));
    lanes.forEach(lane -> lane.run(false));
    while (lanes.stream().anyMatch(Lane::needsMore)) {
      // Nobody always runs in the wake of the same other query.
      Collections.reverse(lanes);
      lanes.stream().filter(Lane::needsMore).toList().forEach(lane -> lane.run(true));
    }
    List<Lane> rivals =
        lanes.stream()
            .filter(
                lane -> lane.contender == Contender.SHARDWISE || lane.contender == Contender.GLOBAL)
            .sorted(Comparator.comparing(lane -> lane.contender))
            .toList();
    while (rivals.size() == 2
        && rivals.stream().allMatch(lane -> lane.fault == null)
        && rivals.get(0).nanos.size() < MOST_ROUNDS
        && rivals.get(0).median() > IN_DOUBT * rivals.get(1).median()) {
      rivals.forEach(lane -> lane.run(true));
    }
    Map<Contender, Outcome> outcomes = new EnumMap<>(Contender.class);
    lanes.forEach(lane -> outcomes.put(lane.contender, lane.outcome()));
    return outcomes;
  }

  @Override
  public void close() throws SQLException {
    for (Contender contender : timing.keySet()) {
      timing.get(contender).close();
      counting.get(contender).close();
    }
  }

  private final class Lane {
    private final Contender contender;
    private final String sql;
    private final QueryResult expected;
    private final List<Long> nanos = new ArrayList<>();
    private String countedId;
    private String timedId;
    private List<String> validationIds = List.of();
    private Outcome fault;

    Lane(Contender contender, String sql, QueryResult expected) {
      this.contender = contender;
      this.sql = sql;
      this.expected = expected;
    }

    boolean needsMore() {
      long spent = nanos.stream().mapToLong(Long::longValue).sum();
      return fault == null
          && nanos.size() < MOST_ROUNDS
          && (nanos.size() < LEAST_ROUNDS || spent < enough.toNanos());
    }

    void run(boolean timed) {
      try (Statement statement = (timed ? timing : counting).get(contender).createStatement()) {
        String since = timed ? "" : afterPlanning();
        long start = System.nanoTime();
        QueryResult result = QueryResult.of(statement.executeQuery(sql));
        if (timed) {
          nanos.add(System.nanoTime() - start);
          timedId = ShardedCluster.queryId(statement);
        } else {
          countedId = ShardedCluster.queryId(statement);
          validationIds = lookupsSince(since);
          // The timed connection has other settings, and so a catalog and checks of its own.
          timing.get(contender).nativeSQL(sql);
        }
        fault = result.differenceFrom(expected).map(Outcome.Wrong::new).orElse(null);
      } catch (SQLException e) {
        fault = new Outcome.Failed(e.getMessage());
      }
    }

    Outcome outcome() {
      if (fault != null) {
        return fault;
      }
      return new Outcome.Right(
          median(),
          cluster.cost(countedId),
          validationIds.stream().map(cluster::cost).toList(),
          busiestMillis());
    }

    double median() {
      List<Long> sorted = nanos.stream().sorted().toList();
      return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2e6;
    }

    private double busiestMillis() {
      // A query's end is logged after its last row is sent, and this waits for that.
      cluster.cost(timedId);
      String select =
          "SELECT sum(ProfileEvents['OSCPUVirtualTimeMicroseconds']) / 1000 FROM system.query_log WHERE event_date >= yesterday() AND initial_query_id = "
              + Quoting.string(timedId);
      return cluster.nodes().stream()
          .mapToDouble(node -> Double.parseDouble(node.value(select)))
          .max()
          .orElseThrow();
    }

    /** The server's time, once the look-ups that a first plan needs are over. */
    private String afterPlanning() throws SQLException {
      counting.get(contender).nativeSQL(sql);
      return cluster.node(1).value("SELECT now64(6)");
    }

    private List<String> lookupsSince(String time) {
      if (contender != Contender.SHARDWISE) {
        return List.of();
      }
      cluster.node(1).execute("SYSTEM FLUSH LOGS");
      String select =
          "SELECT query_id FROM system.query_log WHERE type = 'QueryStart' AND is_initial_query AND event_time_microseconds > '%s' AND Settings['prefer_localhost_replica'] = '0' AND query LIKE '%%Shardwise look-up%%'";
      return cluster.node(1).query(select.formatted(time)).stream().map(row -> row.get(0)).toList();
    }
  }
}
