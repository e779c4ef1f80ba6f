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
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Writes, settings, limits and tables that change: the files under {@code scenarios/}. */
class ScenariosIT {
  private static final AtomicInteger DATABASES = new AtomicInteger();

  private static final String OFF = " /* shardwise: off */";

  private final ShardedCluster cluster = Fixture.cluster();
  private final String sharded = "f" + DATABASES.incrementAndGet();
  private final String oneNode = sharded + "_one";
  private List<String> parameters;

  /** Whether another client has changed something since the first check. */
  private boolean changed;

  private boolean checked;

  @ParameterizedTest(name = "{0}")
  @MethodSource
  void wrongAnswersAreMendedOrRefused(Scenario scenario) throws SQLException {
    holds(scenario);
  }

  static Stream<Scenario> wrongAnswersAreMendedOrRefused() {
    return read("writes.txt", "stale.txt");
  }

  @Tag("long")
  @ParameterizedTest(name = "{0}")
  @MethodSource
  void plansHoldUnderSettingsAndChanges(Scenario scenario) throws SQLException {
    holds(scenario);
  }

  static Stream<Scenario> plansHoldUnderSettingsAndChanges() {
    return read(
        "order.txt",
        "look-ups.txt",
        "indirect-tables.txt",
        "local-tables.txt",
        "final.txt",
        "stored.txt",
        "settings.txt",
        "optimisations.txt",
        "tables-that-differ.txt",
        "server-faults.txt",
        "colocation.txt",
        "definitions.txt",
        "names.txt");
  }

  private static Stream<Scenario> read(String... files) {
    return Stream.of(files).flatMap(file -> Scenario.read(file).stream());
  }

  private void holds(Scenario scenario) throws SQLException {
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
          case "check", "check in order" -> {
            QueryResult expected = asSharded(Answers.of(truth, onOneNode(step.sql()), List.of()));
            assertAnswer(step, step.remark().equals("in doubt") ? lenient : user, sql, expected);
            assertPlan(step, user, sql);
            if (step.remark().equals("unless read-only")) {
              assertThatThrownBy(() -> execute(readOnly, sql), "%s", sql)
                  .hasMessageContaining("[" + step.subject() + "]");
            } else if (step.remark().equals("in doubt")) {
              assertRefused(user, sql, step.subject());
            } else if (!sql.contains("SETTINGS")) {
              assertAnswer(step, readOnly, sql, expected);
            }
          }
          case "run on each node" -> {
            for (Node node : cluster.nodes()) {
              try (Connection own =
                  connect(
                      node,
                      step.remark().equals("in doubt")
                          ? "shardwise.mode=rewrite"
                          : "shardwise.mode=strict")) {
                execute(own, sql);
              }
            }
            execute(truth, onOneNode(step.sql()));
          }
          case "refused" -> {
            assertThatThrownBy(() -> execute(lenient, sql), "%s", sql)
                .hasFieldOrPropertyWithValue("SQLState", "42000")
                .hasMessageContaining(
                    step.test().equals("with")
                        ? "[" + step.subject() + "]"
                        : in(sharded, step.subject()));
            assertThat(lenient.nativeSQL(sql + OFF)).isEqualTo(sql + OFF);
          }
          case "fails" -> {
            assertThatThrownBy(() -> execute(lenient, sql), "%s", sql)
                .hasMessageContaining("Code: ")
                .hasMessageContaining(in(sharded, step.subject()));
            // This one has planned the earlier steps.
            assertThatThrownBy(() -> execute(user, sql), "%s", sql)
                .isInstanceOf(SQLException.class);
          }
          case "run" -> {
            assertPlan(step, user, sql);
            execute(user, sql);
            execute(truth, onOneNode(step.sql()));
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

  /** There a local table is the whole table. */
  private String onOneNode(String sql) {
    return in(oneNode, sql).replaceAll("(?<=\\w)_l\\b", "");
  }

  private void assertAnswer(
      Scenario.Step step, Connection connection, String sql, QueryResult expected)
      throws SQLException {
    QueryResult actual =
        changed ? Answers.afterAChange(connection, sql) : Answers.of(connection, sql, List.of());
    checked = true;
    String sent = connection.nativeSQL(sql);
    assertSameResult(actual, expected, sent);
    if (step.action().equals("check in order")) {
      assertThat(actual.rows()).as(sent).isEqualTo(expected.rows());
    }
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
    changed = checked;
    List<Node> nodes =
        switch (where) {
          case "initiator" -> List.of(cluster.node(1));
          case "one-node copy" -> List.of();
          case "every node", "everywhere" -> cluster.nodes();
          default -> List.of(cluster.node(Integer.parseInt(where.substring("node ".length()))));
        };
    for (Node node : nodes) {
      executeOn(node, sharded, sql);
    }
    if (Set.of("everywhere", "initiator", "one-node copy").contains(where)) {
      executeOn(cluster.node(1), oneNode, sql);
    }
  }

  private static void executeOn(Node node, String database, String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(node.plainUrl(database))) {
      execute(connection, in(database, sql));
    }
  }

  private void assertPlan(Scenario.Step step, Connection connection, String sql)
      throws SQLException {
    switch (step.test()) {
      case "with" -> assertThat(Runs.rules(connection, sql)).as(sql).contains(step.subject());
      case "without" ->
          assertThat(Runs.rules(connection, sql)).as(sql).doesNotContain(step.subject());
      case "sending" -> assertThat(connection.nativeSQL(sql)).contains(in(sharded, step.subject()));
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
    return connect(cluster.node(1), own);
  }

  private Connection connect(Node node, String own) throws SQLException {
    String patient = Annex.AWAIT_PLACEMENT + "&" + Fixture.ownCatalog() + "&";
    return DriverManager.getConnection(url(node.url(sharded), patient + own));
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
