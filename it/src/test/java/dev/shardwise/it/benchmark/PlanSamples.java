package dev.shardwise.it.benchmark;

import dev.shardwise.driver.catalog.LiveCatalog;
import dev.shardwise.it.Case;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.cost.Cost.Of;
import dev.shardwise.rewriter.cost.Weights;
import dev.shardwise.testkit.QueryResult;
import dev.shardwise.testkit.ShardedCluster;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Pattern;

/** Times several plans of a query through Shardwise, and reads what the planner expects of each. */
@SuppressWarnings("EnumOrdinal") // Amounts are vectors.
final class PlanSamples implements AutoCloseable {
  private static final List<String> HINTS = List.of("", "shuffle", "broadcast", "gather");
  private static final List<String> OPTIONS =
      List.of(
          "shardwise.disable=all",
          "shardwise.disable=cut-to-left-keys,cut-subquery",
          "shardwise.disable=large-right-table,join-order,aggregate-early,finish-on-shards",
          "shardwise.colocate=off");
  private static final Pattern AMOUNT = Pattern.compile("([a-z][a-z ]*) ([\\d.]+)");

  /** A plan that is expected to take longer is no candidate, and would only make the run long. */
  private static final double LONGEST_MILLIS = 3_000;

  private static final double ENOUGH_MILLIS = 600;
  private static final int MOST_RUNS = 15;

  private final List<Connection> connections = new ArrayList<>();
  private final double roundTrip;

  /** {@code roundTrip} is the cluster's, in milliseconds. */
  PlanSamples(String url, double roundTrip) throws SQLException {
    this.roundTrip = roundTrip;
    connections.add(DriverManager.getConnection(url));
    for (String option : OPTIONS) {
      connections.add(DriverManager.getConnection(url + "&" + option));
    }
  }

  static List<Fit.Sample> ofEveryWorkload(ShardedCluster cluster) throws IOException, SQLException {
    double roundTrip;
    try (LiveCatalog catalog =
        LiveCatalog.open(cluster.node(1).plainUrl(Workload.DATABASE), new Properties())) {
      roundTrip =
          catalog
              .table(new TableName(Workload.DATABASE, "orders"))
              .flatMap(catalog::roundTrip)
              .orElseThrow()
              .toMillis();
    }
    List<Fit.Sample> all = new ArrayList<>();
    try (PlanSamples shop =
        new PlanSamples(Contender.SHARDWISE.url(cluster.node(1), Workload.DATABASE), roundTrip)) {
      Workload.FILES.stream()
          .flatMap(file -> Case.read("benchmark/" + file).stream())
          .forEach(query -> all.addAll(shop.of(query.name(), query.query())));
    }
    for (Tpc tpc : Tpc.values()) {
      try (PlanSamples plans = new PlanSamples(tpc.url(cluster, Contender.SHARDWISE), roundTrip)) {
        tpc.queries()
            .forEach((name, query) -> all.addAll(plans.of(tpc.title() + " " + name, query)));
      }
    }
    return all;
  }

  List<Fit.Sample> of(String name, String query) {
    List<Fit.Sample> samples = new ArrayList<>();
    Set<String> sent = new HashSet<>();
    for (Connection connection : connections) {
      for (String hint : connection.equals(connections.get(0)) ? HINTS : List.of("")) {
        String comment = hint.isEmpty() ? "" : "/* shardwise: " + hint + " */ ";
        try {
          // The first plan starts the look-ups for its estimates.
          connection.nativeSQL(comment + query);
          double[] amounts = amounts(connection, comment + query);
          if (sent.add(connection.nativeSQL(comment + query).replace(comment, ""))
              && new Fit.Sample(name, amounts, 0).estimate(Fit.inUse()) < LONGEST_MILLIS) {
            samples.add(new Fit.Sample(name, amounts, millis(connection, comment + query)));
          }
        } catch (SQLException e) {
          System.err.println(name + " has a plan that fails, with error " + e.getErrorCode());
        }
      }
    }
    return samples;
  }

  private double[] amounts(Connection connection, String query) throws SQLException {
    List<List<String>> tree = QueryResult.of(connection, "EXPLAIN SHARDWISE TREE " + query).rows();
    double[] amounts = new double[Of.values().length];
    AMOUNT
        .matcher(tree.get(tree.size() - 1).get(0).split(": ", 2)[1])
        .results()
        .forEach(
            part -> {
              Of what = Of.valueOf(part.group(1).toUpperCase(Locale.ROOT).replace(' ', '_'));
              amounts[what.ordinal()] =
                  Double.parseDouble(part.group(2)) * (Weights.waits(what) ? roundTrip : 1e-6);
            });
    return amounts;
  }

  /** The median, after a warm-up. */
  private static double millis(Connection connection, String query) throws SQLException {
    List<Double> times = new ArrayList<>();
    while (times.size() < 2
        || (times.size() < MOST_RUNS
            && times.stream().mapToDouble(time -> time).sum() < ENOUGH_MILLIS)) {
      long start = System.nanoTime();
      QueryResult.of(connection, query);
      times.add((System.nanoTime() - start) / 1e6);
    }
    return times.stream().skip(1).sorted().toList().get((times.size() - 2) / 2);
  }

  @Override
  public void close() throws SQLException {
    for (Connection connection : connections) {
      connection.close();
    }
  }
}
