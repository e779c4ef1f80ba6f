package dev.shardwise.testkit;

import static dev.shardwise.testkit.QueryAssert.assertThatQuery;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** DDL that was written for a cluster with Keeper, on either back end without one. */
class WithoutKeeperIT {
  private static final PrintStream STDERR = System.err;
  private static final ByteArrayOutputStream LOGGED = new ByteArrayOutputStream();

  private static ShardedCluster cluster;
  private static List<String> replacedAtStart;

  @BeforeAll
  static void start() {
    System.setErr(new PrintStream(LOGGED, true, UTF_8));
    cluster =
        ShardedCluster.builder()
            .withoutKeeper()
            .name("prod")
            .cluster("second", 2)
            .cluster("mirror", Shard.on(1, 2))
            .macro("layer", "{zone}-1")
            .macro("zone", "eu")
            .database("shop")
            .migrations(
                Migrations.resource("testkit/migration")
                    .withPlaceholder("cluster", "prod")
                    .withPlaceholder("db", "shop"))
            .start();
    replacedAtStart = cluster.replacements();
  }

  @AfterAll
  static void stop() {
    System.setErr(STDERR);
    cluster.close();
  }

  private static void run(String statements) {
    cluster.node(1).execute(statements);
  }

  private static void create(String table, String engine) {
    run(
        "CREATE TABLE %s ON CLUSTER prod (a UInt8) ENGINE = %s ORDER BY a"
            .formatted(table, engine));
  }

  private static String onPath(String path) {
    return "ReplicatedMergeTree('%s', '{replica}')".formatted(path);
  }

  private static List<String> onEachNode(String query) {
    return cluster.nodes().stream().map(node -> node.value(query)).toList();
  }

  /** Inserts one row twice, and tells how many rows that added. */
  private static int rowsFromARepeatedInsert(String table, int value) {
    run("INSERT INTO %s VALUES (%d);".formatted(table, value).repeat(2));
    return Integer.parseInt(
        cluster.node(1).value("SELECT count() FROM %s WHERE a = %d".formatted(table, value)));
  }

  @Test
  void aFlywayFolderRunsAsItIs() {
    String query = "SELECT customer, total FROM spending ORDER BY customer";

    assertThat(cluster.node(2).query(query))
        .containsExactly(List.of("7", "30"), List.of("8", "40"));
    assertThat(onEachNode("SELECT count() FROM orders_l FINAL")).containsExactly("1", "2");
    assertThatQuery(cluster, query).returnsWhatOneNodeWould();
  }

  @Test
  void saysWhatItReplaced() {
    assertThat(LOGGED.toString(UTF_8)).containsSubsequence(replacedAtStart);
    assertThat(replacedAtStart)
        .hasSize(9)
        .containsSubsequence(
            "testkit/migration/V1__orders.sql, line 3: shop.orders_l has ReplacingMergeTree in place of ReplicatedReplacingMergeTree, with non_replicated_deduplication_window",
            "testkit/migration/V1__orders.sql, line 3: ON CLUSTER {cluster} became a run on each of nodes [1, 2]",
            "testkit/migration/V10__rows.sql, line 3: SYSTEM SYNC REPLICA was left out, as the table has no other replica");
  }

  @Test
  void aStatementRunsOnItsClustersNodesOrElseOnOne() {
    run(
        """
        create table far on /* which? */ cluster `second` (a UInt8) engine Log;
        CREATE TABLE mirrored ON CLUSTER mirror (a UInt8) ENGINE = MergeTree ORDER BY a;
        CREATE TABLE near (a UInt8) ENGINE = ReplicatedMergeTree('/near', 'r') ORDER BY a;
        """);

    assertThat(onEachNode("EXISTS far")).containsExactly("0", "1");
    assertThat(onEachNode("EXISTS mirrored")).containsExactly("1", "1");
    assertThat(onEachNode("EXISTS near")).containsExactly("1", "0");
  }

  @Test
  void wordsInStringsAndCommentsStay() {
    String words = "ON CLUSTER x ENGINE = ReplicatedMergeTree";
    run(
        """
        CREATE TABLE /* %1$s */ engine -- %1$s
        ON CLUSTER prod (engine String DEFAULT '%1$s') ENGINE = ReplicatedMergeTree ORDER BY engine
        COMMENT '%1$s'
        """
            .formatted(words));

    assertThat(cluster.node(2).value("SHOW CREATE TABLE engine"))
        .contains("DEFAULT \\'" + words, "COMMENT \\'" + words, "ENGINE = MergeTree");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "e1 | ReplicatedMergeTree() | MergeTree",
        "e2 | ReplicatedReplacingMergeTree(v) | ReplacingMergeTree(v)",
        "e3 | ReplicatedVersionedCollapsingMergeTree(s, v) | VersionedCollapsingMergeTree(s, v)",
        "e4 | ReplicatedSummingMergeTree('/{layer}/{shard}/e4', '{replica}', (s, v)) | SummingMergeTree((s, v))",
        "e5 | ReplicatedCollapsingMergeTree(concat('/{shard}/', 'e5'), 'r', s) | CollapsingMergeTree(s)"
      })
  void theEnginesOwnArgumentsStay(String table, String engine, String plain) {
    run(
        "CREATE TABLE %s ON CLUSTER prod (a UInt8, s Int8, v UInt8) ENGINE = %s ORDER BY a"
            .formatted(table, engine));

    assertThat(onEachNode("SHOW CREATE TABLE " + table))
        .allSatisfy(ddl -> assertThat(ddl).contains("ENGINE = " + plain + "\\n"));
  }

  /** The embedded engine's database {@code default} is of a kind of its own. */
  @ParameterizedTest
  @ValueSource(strings = {"shop", "default"})
  void aRepeatedInsertIsDroppedAsByAReplicatedTable(String database) {
    String table = database + ".once";
    create(table, "ReplicatedMergeTree");
    create(database + ".twice", "MergeTree");

    assertThat(rowsFromARepeatedInsert(table, 1)).isEqualTo(1);
    assertThat(rowsFromARepeatedInsert(database + ".twice", 1)).isEqualTo(2);

    run(
        "ALTER TABLE "
            + table
            + " ON CLUSTER prod MODIFY SETTING replicated_deduplication_window = 0");
    assertThat(rowsFromARepeatedInsert(table, 2)).isEqualTo(2);

    run("ALTER TABLE " + table + " ON CLUSTER prod RESET SETTING replicated_deduplication_window");
    assertThat(rowsFromARepeatedInsert(table, 3)).isEqualTo(1);
  }

  @Test
  void theOneNodeCopyKeepsRowsThatAreTheSameOnTwoShards() {
    create("alike_l", "ReplicatedMergeTree");
    run("CREATE TABLE alike ON CLUSTER prod AS alike_l ENGINE = Distributed(prod, shop, alike_l)");
    cluster.executeOnEveryNode("INSERT INTO alike_l VALUES (1)");

    assertThat(cluster.node(1).value("SELECT count() FROM alike")).isEqualTo("2");
    assertThatQuery(cluster, "SELECT a FROM alike").returnsWhatOneNodeWould();
  }

  @Test
  void theSettingsOfAReplicatedTableAreTaken() {
    run(
        """
        CREATE TABLE tuned (a UInt8) ENGINE = ReplicatedMergeTree('/tuned', 'r') ORDER BY a
        SETTINGS replicated_deduplication_window = 0, non_replicated_deduplication_window = 5,
          replicated_can_become_leader = 1, max_replicated_logs_to_keep = 100
        """);

    assertThat(rowsFromARepeatedInsert("tuned", 1)).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"shop", "default"})
  void aViewsInnerTableGetsThePlainEngine(String database) {
    run(
        """
        CREATE TABLE %1$s.feed ON CLUSTER prod (a UInt8) ENGINE = Null;
        CREATE MATERIALIZED VIEW %1$s.fed ON CLUSTER prod
        ENGINE = ReplicatedMergeTree('/{shard}/{table}', '{replica}') ORDER BY a
        AS SELECT a FROM %1$s.feed;
        INSERT INTO %1$s.feed VALUES (1);
        """
            .formatted(database));

    assertThat(onEachNode("SELECT count() FROM " + database + ".fed")).containsExactly("1", "0");
    assertThat(rowsFromARepeatedInsert(database + ".fed", 2)).isEqualTo(1);
  }

  @Test
  void aCopyTakesThePathOfItsModelUnlessItNamesAnEngine() {
    create("by_uuid", "ReplicatedMergeTree");
    create("by_name", onPath("/{shard}/{table}"));

    run(
        """
        CREATE TABLE copy1 ON CLUSTER prod AS by_uuid;
        SYSTEM SYNC REPLICA copy1;
        CREATE TABLE copy2 ON CLUSTER prod AS by_name ENGINE = MergeTree ORDER BY a;
        CREATE TABLE copy3 ON CLUSTER prod ENGINE = ReplicatedMergeTree ORDER BY a AS SELECT 1 AS a;
        """);

    assertThat(rowsFromARepeatedInsert("copy1", 1)).isEqualTo(1);
    assertThat(rowsFromARepeatedInsert("copy2", 1)).isEqualTo(2);
    assertThat(onEachNode("SELECT count() FROM copy3")).containsExactly("1", "1");
    assertThatThrownBy(() -> run("CREATE TABLE copy4 ON CLUSTER prod AS shop.by_name"))
        .hasMessageContaining("/1/by_name is already that of `shop`.`by_name`");
  }

  @ParameterizedTest
  @ValueSource(strings = {"shop", "default"})
  void aPathIsHeldThroughARenameAndUntilItsTableIsGone(String database) {
    String table = database + ".held";
    String engine = onPath("/{shard}/{database}/held");
    create(table, engine);
    create("IF NOT EXISTS " + table, engine);
    run("RENAME TABLE %1$s TO %1$s_old ON CLUSTER prod".formatted(table));

    assertThatThrownBy(() -> create(table, engine)).hasMessageContainingAll("already", "held_old");

    run("DROP TABLE %s_old ON CLUSTER prod SYNC".formatted(table));
    create(table, engine);
    run(
        "DROP TABLE %s ON CLUSTER prod SETTINGS database_atomic_wait_for_drop_and_detach_synchronously = 1"
            .formatted(table));
    create(table, engine);
    run("DROP TABLE %s ON CLUSTER prod".formatted(table));

    assertThatThrownBy(() -> create(table, engine)).hasMessageContaining("dropped without SYNC");
  }

  @Test
  void aTableThatReplacesAnotherHasAPathOfItsOwnIfThatHoldsItsName() {
    String replace =
        "CREATE OR REPLACE TABLE swapped ON CLUSTER prod (a UInt8) ENGINE = %s ORDER BY a;";

    run(replace.formatted(onPath("/{shard}/{table}")).repeat(2));

    assertThat(rowsFromARepeatedInsert("swapped", 1)).isEqualTo(1);
    assertThatThrownBy(() -> run(replace.formatted(onPath("/{shard}/fixed")).repeat(2)))
        .hasMessageContaining("/1/fixed is already");
  }

  @Test
  void aPathThatAllNodesShareIsRefusedOnTheSecondNodeToo() {
    String ddl = "CREATE TABLE everywhere (a UInt8) ENGINE = " + onPath("/all") + " ORDER BY a";

    assertThatThrownBy(() -> cluster.executeOnEveryNode(ddl))
        .hasMessageContainingAll(
            "on node 2", "/all is already that of `shop`.`everywhere` on node 1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "ON CLUSTER prod | ('/t/{table}', '{replica}') | /t/refused is the same on node 1 and node 2",
        "ON CLUSTER prod | ('/t/{uuid}', '{replica}') | is the same on node 1 and node 2",
        "ON CLUSTER prod | ('/clickhouse/tables/{shard}/shop/orders_l/', 'r2') | already that of `shop`.`orders_l`",
        "ON CLUSTER prod | ('/{region}/{shard}', '{replica}') | no macro {region}",
        "ON CLUSTER prod | ('/{shard}/refused', '{host}') | no macro {host}",
        "\"\" | () | refuses without ON CLUSTER"
      })
  void aTableThatWouldBehaveDifferentlyIsRefusedAndNotCreated(
      String clause, String arguments, String message) {
    String ddl = "\nCREATE TABLE refused %s (a UInt8) ENGINE = ReplicatedMergeTree%s ORDER BY a";

    assertThatThrownBy(() -> run(ddl.formatted(clause, arguments)))
        .hasMessageContainingAll("script, line 2", message);
    assertThat(onEachNode("EXISTS refused")).containsOnly("0");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "CREATE TABLE wrong (a UInt8) ON CLUSTER prod ENGINE = Log | SYNTAX_ERROR",
        "CREATE TABLE wrong ON CLUSTER prod (a UInt8) ENGINE = ReplicatedMergeTree('/a' | SYNTAX_ERROR",
        "CREATE TABLE wrong (a UInt8) ENGINE = ReplicatedMergeTree('/a', 'r' | SYNTAX_ERROR",
        "SYSTEM SYNC REPLICA orders_l NOW | SYNTAX_ERROR",
        "SYSTEM SYNC REPLICA orders | is not replicated",
        "DROP TABLE missing ON CLUSTER second | on node 2",
        "CREATE MATERIALIZED VIEW wrong REFRESH EVERY 1 HOUR TO orders_l AS SELECT 1 AS id | without APPEND"
      })
  void whatFailsWithKeeperFailsWithoutItToo(String statement, String message) {
    assertThatThrownBy(() -> run(statement))
        .isInstanceOf(ClusterException.class)
        .hasMessageContainingAll("script, line 1", message);
  }
}
