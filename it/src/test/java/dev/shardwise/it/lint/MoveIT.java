package dev.shardwise.it.lint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.shardwise.it.Fixture;
import dev.shardwise.testkit.Node;
import dev.shardwise.testkit.ShardedCluster;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The scripts of {@code verify --format sql}, run on the cluster. */
@Tag("long")
class MoveIT {
  private static final ShardedCluster CLUSTER = Fixture.cluster();
  private static final Node NODE = CLUSTER.node(1);
  private static final Cli CLI = new Cli(Path.of(""));
  private static final String ROWS =
      "SELECT count(), sum(cityHash64(toString((id, day, note, at)))) FROM moves.t";

  @BeforeEach
  void makeTheDatabase() {
    CLUSTER.executeOnEveryNode("CREATE DATABASE moves");
  }

  @AfterEach
  void dropIt() {
    CLUSTER.executeOnEveryNode("DROP DATABASE moves SYNC");
  }

  /** Filled through the first cluster, and then read through all four shards. */
  private static void table(
      String columns, String engine, String filledOn, String key, String... inserts) {
    String distributed =
        "CREATE OR REPLACE TABLE moves.t AS moves.t_l ENGINE = Distributed(%s, moves, t_l, "
            + key.replace("%", "%%")
            + ")";
    CLUSTER.executeOnEveryNode(
        "CREATE TABLE moves.t_l (%s) ENGINE = %s; SYSTEM STOP MERGES moves.t_l"
            .formatted(columns, engine));
    CLUSTER.executeOnEveryNode(distributed.formatted(filledOn));
    Stream.of(inserts)
        .forEach(
            rows -> NODE.execute("INSERT INTO moves.t SETTINGS optimize_on_insert = 0 " + rows));
    CLUSTER.executeOnEveryNode(distributed.formatted("'{cluster}'"));
  }

  /** Each row is there twice. */
  private static void events(String filledOn, String key) {
    table(
        "id Int32, day Date, note Nullable(String), at DateTime64(6) MATERIALIZED now64(6), next ALIAS id + 1, INDEX n note TYPE set(9)",
        "MergeTree PARTITION BY toYYYYMM(day) ORDER BY id SETTINGS index_granularity = 512",
        filledOn,
        key,
        "SELECT number % 15000 - 500, toDate('2024-01-01') + number % 75, if(number % 3, 'x', NULL) FROM numbers(30000)");
  }

  private static Cli.Run verify(String... arguments) {
    return CLI.run(
        Stream.concat(
                Stream.of("verify", "--url", Fixture.url(), "--database", "moves"),
                Stream.of(arguments))
            .toArray(String[]::new));
  }

  private static String script(String... arguments) {
    Cli.Run run =
        verify(
            Stream.concat(Stream.of("--format=sql"), Stream.of(arguments)).toArray(String[]::new));
    assertThat(run.exitCode()).as(run.err()).isLessThan(2);
    return run.out();
  }

  private static String upTo(String script, String step) {
    return script.substring(0, script.indexOf("\n-- " + step));
  }

  @Test
  void fromTwoShardsToFourWithACopyThatBreaksOff() {
    events("pair", "id");
    List<List<String>> rows = NODE.query(ROWS);
    String script = script();
    assertThat(script)
        .contains("Still to copy: 3 partitions")
        .doesNotContain("DROP", "TRUNCATE", "DELETE");
    assertThat(NODE.value("SELECT count() FROM system.tables WHERE database = 'moves'"))
        .isEqualTo("2");

    String failsHalfway =
        script.replace(
            "_partition_id = '202402' SETTINGS",
            "_partition_id = '202402' AND NOT throwIf(id > 14000 + sleep(0.05)) SETTINGS max_block_size = 500, min_insert_block_size_rows = 1, min_insert_block_size_bytes = 1, max_threads = 1,");
    assertThatThrownBy(() -> NODE.execute(failsHalfway)).hasMessageContaining("throwIf");
    assertThat(
            NODE.value(
                "SELECT count() FROM cluster(main, moves.t_l_moving) WHERE _partition_id = '202402'"))
        .isNotEqualTo("0");

    String resumed = script();
    assertThat(resumed).contains("Still to copy: 2 partitions").doesNotContain("'202401'");
    NODE.execute(resumed);

    assertThat(verify().exitCode()).isZero();
    assertThat(NODE.query(ROWS)).isEqualTo(rows);
    assertThat(NODE.value("SELECT count() FROM cluster(main, moves.t_l_before_move)"))
        .isEqualTo("30000");
    assertThat(NODE.value("SHOW CREATE TABLE moves.t_l")).contains("INDEX n");
    assertThatThrownBy(() -> NODE.execute(resumed)).hasMessageContaining("Step 4 has begun");
    assertThat(script()).isEqualTo("-- No table needs to move.\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "INSERT INTO moves.t VALUES (7, '2024-01-05', 'late')",
        "INSERT INTO moves.t VALUES (7, '2025-01-05', 'new partition')",
        "ALTER TABLE moves.t_l UPDATE note = 'y' WHERE day = '2024-01-02' SETTINGS mutations_sync = 1",
        "ALTER TABLE moves.t_l ON CLUSTER main DROP PARTITION 202401"
      })
  void aWriteDuringTheCopyStopsTheExchangeUntilItIsCopiedToo(String write) {
    events("pair", "id");
    CLUSTER.executeOnEveryNode("SYSTEM START MERGES moves.t_l");
    String script = script();
    NODE.execute(upTo(script, "3."));
    NODE.execute(write);
    List<List<String>> rows = NODE.query(ROWS);

    assertThatThrownBy(() -> NODE.execute(script.substring(upTo(script, "3.").length())))
        .hasMessageContaining("differs from the table");
    assertThat(script()).contains("Still to copy: 1 partition.");
    NODE.execute(script());

    assertThat(NODE.query(ROWS)).isEqualTo(rows);
  }

  @Test
  void aColumnThatTheScriptDoesNotKnowStopsIt() {
    events("pair", "id");
    String script = script();
    CLUSTER.executeOnEveryNode("ALTER TABLE moves.t_l ADD COLUMN more UInt8");

    assertThatThrownBy(() -> NODE.execute(script))
        .hasMessageContaining("The columns of moves.t_l have changed");
  }

  @Test
  void aWriteAfterTheComparisonIsReported() {
    events("pair", "id");
    String script = script();
    NODE.execute(upTo(script, "4."));
    NODE.execute("INSERT INTO moves.t VALUES (7, '2024-01-05', 'late')");

    assertThatThrownBy(() -> NODE.execute(script.substring(upTo(script, "4.").length())))
        .hasMessageContaining("t_l_before_move may have rows");
  }

  @Test
  void aNewKeyKeepsViewsAndDictionariesAndDoublesNoRowOfThem() {
    events("main", "id");
    CLUSTER.executeOnEveryNode(
        """
        CREATE TABLE moves.sums (n UInt64) ENGINE = SummingMergeTree ORDER BY tuple();
        CREATE MATERIALIZED VIEW moves.counter TO moves.sums AS SELECT count() AS n FROM moves.t_l;
        CREATE TABLE moves.inbox (id Int32) ENGINE = Null;
        CREATE MATERIALIZED VIEW moves.feed TO moves.t_l AS SELECT id FROM moves.inbox;
        CREATE DICTIONARY moves.days (id Int32, day Date) PRIMARY KEY id SOURCE(CLICKHOUSE(DB moves TABLE t)) LAYOUT(COMPLEX_KEY_HASHED()) LIFETIME(0);
        ALTER TABLE moves.t_l ADD CONSTRAINT shardwise_placed CHECK id = 0
        """);
    List<List<String>> rows = NODE.query(ROWS);
    assertThat(verify("t", "--format=sql", "--on-every-node").err())
        .contains("a materialized view reads or fills it");
    // An attempt under another key has put its rows elsewhere.
    NODE.execute(upTo(script("t", "--key", "sipHash64(id)"), "3."));

    String script = script("t", "--key", "cityHash64(day)");
    NODE.execute(script);

    assertThat(script).contains("It feeds the materialized view moves.counter");
    assertThat(verify().out()).containsPattern("moves.t +main +cityHash64\\(day\\) .* by its key");
    assertThat(CLUSTER.node(4).value("SHOW CREATE TABLE moves.t"))
        .contains("{cluster}", "cityHash64(day)");
    assertThat(NODE.query(ROWS)).isEqualTo(rows);
    NODE.execute(
        "INSERT INTO moves.t VALUES (7, '2024-01-05', ''); INSERT INTO moves.inbox VALUES (8)");
    assertThat(NODE.value("SELECT count() FROM moves.t")).isEqualTo("30002");
    assertThat(NODE.value("SELECT sum(n) FROM cluster(main, moves.sums)")).isEqualTo("2");
  }

  @Test
  void aSmallTableGoesToEveryNode() {
    events("main", "rand()");
    List<List<String>> rows = NODE.query(ROWS);

    NODE.execute(script("t", "--on-every-node"));

    assertThat(CLUSTER.nodes()).allSatisfy(node -> assertThat(node.query(ROWS)).isEqualTo(rows));
    assertThat(
            NODE.value("SELECT engine FROM system.tables WHERE database = 'moves' AND name = 't'"))
        .isEqualTo("MergeTree");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "ReplacingMergeTree         | id",
        "CollapsingMergeTree(sign)  | id",
        "ReplacingMergeTree(v)      | rand()"
      })
  void theLatestVersionOfEachRowStays(String engine, String key) {
    table(
        "id UInt32, v UInt32, sign Int8, seen AggregateFunction(uniqExact, UInt64)",
        engine + " ORDER BY id",
        "pair",
        key,
        IntStream.rangeClosed(1, 21)
            .mapToObj(
                part ->
                    "SELECT number, %d, %d, uniqExactState(number) FROM numbers(500) GROUP BY number"
                        .formatted((part + 1) / 2, part % 2 == 0 ? -1 : 1))
            .toArray(String[]::new));

    NODE.execute(script("t", "--key", "cityHash64(id)"));
    CLUSTER.executeOnEveryNode("OPTIMIZE TABLE moves.t_l FINAL");

    assertThat(NODE.query("SELECT count(), min(v), min(sign) FROM moves.t"))
        .containsExactly(List.of("500", "11", "1"));
  }

  @Test
  void versionsThatLieApartWithNoOrderStopTheScript() {
    table(
        "id UInt32, v UInt32",
        "ReplacingMergeTree ORDER BY id",
        "main",
        "rand()",
        "SELECT number % 10, number FROM numbers(100)");

    assertThatThrownBy(() -> NODE.execute(script("t", "--key", "id")))
        .hasMessageContaining("nothing tells which is the later");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "v              | would part rows that its engine merges",
        "rand()         | no shard is the right one",
        "toString(id)   | needs an integer",
        "id) --         | one expression",
        "id, 1          | one expression"
      })
  void aKeyThatWouldDoHarmIsRefused(String key, String cause) {
    table("id UInt32, v UInt32", "ReplacingMergeTree(v) ORDER BY id", "main", "id");

    Cli.Run run = verify("t", "--format=sql", "--key", key);

    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err()).contains(cause);
  }

  @Test
  void aNodeThatLacksTheTableIsNamedAsTheCause() {
    events("pair", "id");
    CLUSTER.node(4).execute("DROP TABLE moves.t");

    assertThat(verify("--format=sql").err())
        .contains("first create it and moves.t_l on every node");
  }

  @Test
  void namesStayText() {
    CLUSTER.executeOnEveryNode(
        """
        CREATE TABLE moves.`it's\\n?_l` (`the; id` UInt32) ENGINE = MergeTree ORDER BY tuple();
        CREATE TABLE moves.`it's\\n?` AS moves.`it's\\n?_l` ENGINE = Distributed(main, moves, 'it\\'s\\n?_l', `the; id`)
        """);
    NODE.execute("INSERT INTO moves.`it's\\n?_l` SELECT number FROM numbers(40)");

    NODE.execute(script());

    assertThat(verify().out()).containsPattern("40 +1.00 +by its key");
  }
}
