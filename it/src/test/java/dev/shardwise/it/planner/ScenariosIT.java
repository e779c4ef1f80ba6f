package dev.shardwise.it.planner;

import static dev.shardwise.it.Results.assertSameResult;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.shardwise.it.Fixture;
import dev.shardwise.it.Resources;
import dev.shardwise.testkit.Node;
import dev.shardwise.testkit.QueryResult;
import dev.shardwise.testkit.ShardedCluster;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Writes, settings, limits and tables that change: the files under {@code scenarios/}. */
class ScenariosIT {
  private static final AtomicInteger DATABASES = new AtomicInteger();

  private final ShardedCluster cluster = Fixture.cluster();
  private final String sharded = "f" + DATABASES.incrementAndGet();
  private final String oneNode = sharded + "_one";
  private List<String> parameters;

  static Stream<Scenario> scenarios() {
    return Stream.of(
            "writes.txt",
            "settings.txt",
            "optimisations.txt",
            "tables-that-differ.txt",
            "server-faults.txt",
            "colocation.txt",
            "definitions.txt",
            "names.txt")
        .flatMap(file -> Scenario.read(file).stream());
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("scenarios")
  void holds(Scenario scenario) throws SQLException {
    createTables(scenario);
    parameters = scenario.parameters();
    try (Connection user = connect("shardwise.mode=strict");
        Connection readOnly = connect("shardwise.mode=strict&clickhouse_setting_readonly=1");
        Connection lenient = connect("shardwise.mode=rewrite");
        Connection truth =
            DriverManager.getConnection(url(cluster.node(1).plainUrl(oneNode), "compress=0"))) {
      for (Scenario.Step step : scenario.steps()) {
        String sql = in(sharded, step.sql());
        switch (step.action()) {
          case "check" -> {
            QueryResult expected = asSharded(Answers.of(truth, in(oneNode, step.sql()), List.of()));
            assertSameResult(Answers.of(user, sql, List.of()), expected, user.nativeSQL(sql));
            assertPlan(step, user, sql);
            if (step.remark().equals("unless read-only")) {
              assertRefused(readOnly, sql, step.subject());
            } else if (!sql.contains("SETTINGS")) {
              assertSameResult(
                  Answers.of(readOnly, sql, List.of()), expected, readOnly.nativeSQL(sql));
            }
          }
          case "run" -> {
            assertPlan(step, user, sql);
            execute(user, sql);
            execute(truth, in(oneNode, step.sql()));
          }
          case "unsafe" -> {
            assertRefused(user, sql, step.subject());
            assertRefused(readOnly, sql, step.subject());
            if (step.remark().equals("unchanged")) {
              assertThat(lenient.nativeSQL(sql)).isEqualTo(sql);
            }
          }
          case "placed by" -> assertPlaced(step.sql(), step.subject());
          default -> behindItsBack(step.action(), step.sql());
        }
      }
    }
  }

  @AfterEach
  void dropTables() {
    cluster.executeOnEveryNode("DROP DATABASE IF EXISTS " + sharded);
    cluster.node(1).execute("DROP DATABASE IF EXISTS " + oneNode);
  }

  /** A label may have the database in it. */
  private QueryResult asSharded(QueryResult result) {
    List<String> labels =
        result.labels().stream().map(label -> label.replace(oneNode, sharded)).toList();
    return new QueryResult(labels, result.types(), result.rows());
  }

  private void createTables(Scenario scenario) {
    cluster.executeOnEveryNode("CREATE DATABASE " + sharded);
    cluster.node(1).execute("CREATE DATABASE " + oneNode);
    for (List<String> table : Resources.table("scenarios/tables.txt")) {
      String name = table.get(0);
      if (!scenario.mentions(name)) {
        continue;
      }
      String create = "CREATE TABLE f.%s (" + table.get(1) + ") ENGINE = ";
      String fill = "INSERT INTO f." + name + " " + table.get(4);
      String plain = create.formatted(name) + table.get(3) + ";" + fill;
      cluster.node(1).execute(in(oneNode, plain));
      if (table.get(2).equals("every node")) {
        cluster.executeOnEveryNode(in(sharded, plain));
      } else {
        String distributed = "Distributed(main, f, %s_l, %s)".formatted(name, table.get(2));
        cluster.executeOnEveryNode(
            in(
                sharded,
                create.formatted(name + "_l")
                    + table.get(3)
                    + ";"
                    + create.formatted(name)
                    + distributed));
        cluster.node(1).execute(in(sharded, fill));
      }
    }
  }

  private void behindItsBack(String where, String sql) throws SQLException {
    List<Node> nodes =
        switch (where) {
          case "node 2" -> List.of(cluster.node(2));
          case "one-node copy" -> List.of();
          default -> cluster.nodes();
        };
    for (Node node : nodes) {
      executeOn(node, sharded, sql);
    }
    if (where.equals("everywhere") || where.equals("one-node copy")) {
      executeOn(cluster.node(1), oneNode, sql);
    }
  }

  private static void executeOn(Node node, String database, String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(node.plainUrl(database))) {
      execute(connection, in(database, sql));
    }
  }

  private static void assertPlan(Scenario.Step step, Connection connection, String sql)
      throws SQLException {
    switch (step.test()) {
      case "with" -> assertThat(Runs.rules(connection, sql)).as(sql).contains(step.subject());
      case "without" ->
          assertThat(Runs.rules(connection, sql)).as(sql).doesNotContain(step.subject());
      case "sending" -> assertThat(connection.nativeSQL(sql)).contains(step.subject());
      default -> {}
    }
  }

  private static void assertRefused(Connection strict, String sql, String rule) {
    assertThatThrownBy(() -> strict.nativeSQL(sql), "%s", sql)
        .hasMessageContaining("[" + rule + "]");
  }

  private void assertPlaced(String table, String key) {
    String misplaced = "SELECT countIf(%s %% 4 + 1 != _shard_num) FROM %s.%s";
    assertThat(cluster.node(1).value(misplaced.formatted(key, sharded, table)))
        .as(table)
        .isEqualTo("0");
  }

  private Connection connect(String own) throws SQLException {
    String patient = Annex.AWAIT_PLACEMENT + "&" + Fixture.ownCatalog() + "&";
    return DriverManager.getConnection(url(cluster.node(1).url(sharded), patient + own));
  }

  private String url(String base, String own) {
    boolean ours = base.contains("shardwise:");
    return Stream.concat(
            Stream.of(own),
            parameters.stream().filter(each -> ours || each.startsWith("clickhouse_")))
        .collect(Collectors.joining("&", base + "?", ""));
  }

  private static String in(String database, String sql) {
    return sql.replaceAll("\\bf\\b", database);
  }

  private static void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }
}
