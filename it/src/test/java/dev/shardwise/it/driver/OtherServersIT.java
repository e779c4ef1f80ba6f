package dev.shardwise.it.driver;

import static dev.shardwise.it.driver.Jdbc.strategyOf;
import static dev.shardwise.it.driver.Jdbc.value;
import static dev.shardwise.it.driver.Jdbc.warnings;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.shardwise.driver.catalog.LiveCatalog;
import dev.shardwise.it.Fixture;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.rewriter.catalog.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Servers and proxies that differ from the one at hand, each by an {@link Imitation}. */
@Timeout(300)
@Tag("long")
class OtherServersIT {
  private static final String NARROW = "user=narrow&password=n";

  private static void assertColocatedUntilARowIsMisplaced(Connection connection, Pair pair)
      throws SQLException {
    try (Statement statement = connection.createStatement()) {
      assertThat(value(statement.executeQuery(pair.join()))).isEqualTo(Pair.MATCHES);
      assertThat(warnings(statement)).singleElement().asString().contains(": colocate");
      Lab.node(2).execute(pair.misplaceARow());
      Lab.node(3).execute(pair.misplaceARow());

      value(statement.executeQuery(pair.join()));
      assertThat(warnings(statement))
          .last()
          .asString()
          .contains(": broadcast", "on the wrong shard");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "main,user=default",
    "mirrored,user=default",
    "mirrored," + NARROW,
    "main,user=narrow_readonly&password=r"
  })
  void serverFunctionsInASubqueryAreFoldedOnTheInitiator(String cluster, String user)
      throws Exception {
    Pair pair = Pair.on(cluster);
    Lab.cluster()
        .executeOnEveryNode(
            "CREATE TABLE %s_copy ENGINE = MergeTree ORDER BY id AS SELECT toUInt32(number) AS id FROM numbers(9)"
                .formatted(pair.left()));
    try (Imitation old = new Imitation(Imitation::foldingServerFunctions);
        Connection connection = old.connect(user, "shardwise.mode=strict")) {
      assertThat(strategyOf(connection, pair.join().replace(pair.right(), pair.left() + "_copy")))
          .isEqualTo(Strategy.KEEP);
      assertColocatedUntilARowIsMisplaced(connection, pair);
    }
  }

  /** The key is outside ORDER BY, so a lightweight update could change it. */
  @Test
  void functionsThatReadTheConfigurationNeedGrants() throws Exception {
    Pair pair =
        Pair.of("{cluster}", "(id UInt32) ENGINE = MergeTree ORDER BY tuple()").fill("number");
    try (Imitation strict =
            new Imitation(
                (request, server) ->
                    request.sql().matches("(?s).*(getMacro|getMergeTreeSetting).*")
                        ? Imitation.Reply.error(497)
                        : server.apply(request));
        Connection connection = strict.connect(NARROW)) {
      assertColocatedUntilARowIsMisplaced(connection, pair);
    }
  }

  /** The proxy hides the setting, as if the server's own configuration had it. */
  @ParameterizedTest
  @ValueSource(strings = {"user=default", NARROW})
  void theServerAllowsLightweightUpdatesByDefault(String user) throws Exception {
    Pair pair =
        Pair.of(
                "main",
                "(id UInt32) ENGINE = MergeTree ORDER BY tuple() SETTINGS enable_block_number_column = 1, enable_block_offset_column = 1")
            .fill("number");
    try (Imitation lenient =
            new Imitation(
                (request, server) ->
                    server.apply(
                        request.with(
                            request
                                .sql()
                                .replace(
                                    "partition_key, create_table_query",
                                    "partition_key, replace(create_table_query, 'enable_block', 'x')"))));
        Connection connection = lenient.connect(user)) {
      assertThat(strategyOf(connection, pair.join())).isEqualTo(Strategy.COLOCATE);
      Lab.node(2).execute("UPDATE %s_l SET id = 0 WHERE id = 1".formatted(pair.right()));

      assertThat(value(connection, pair.join())).isEqualTo(Pair.MATCHES);
    }
  }

  @Test
  void aProxyCachesEverySelect() throws Exception {
    Pair pair = Pair.create();
    String sink = Lab.newName("sink");
    Lab.node(1).execute("CREATE TABLE " + sink + " (n UInt64) ENGINE = Memory");
    Map<String, Imitation.Reply> cache = new ConcurrentHashMap<>();
    try (Imitation caching =
            new Imitation(
                (request, server) ->
                    request.sql().startsWith("SELECT")
                        ? cache.computeIfAbsent(
                            request.sql().replaceAll("/\\*.*?\\*/", ""),
                            sql -> server.apply(request))
                        : server.apply(request));
        Connection connection = caching.connect()) {
      Jdbc.execute(connection, "INSERT INTO " + sink + " " + pair.join());
      Lab.node(2).execute(pair.misplaceARow());
      Jdbc.execute(connection, "INSERT INTO " + sink + " " + pair.join());
    }
    assertThat(Lab.node(1).value("SELECT arraySort(groupArray(n)) FROM " + sink))
        .isEqualTo("[60,61]");
  }

  /** Each query, whatever its settings, gets the first replica. */
  @ParameterizedTest
  @ValueSource(strings = {"user=default", NARROW})
  void replicasHaveAPriority(String user) throws Exception {
    Pair pair = Pair.on("mirrored");
    try (Imitation ranked =
            new Imitation(
                (request, server) ->
                    server.apply(
                        request.with(
                            request.sql().replaceAll("first_offset = \\d+", "first_offset = 0"))));
        Connection connection =
            ranked.connect(user, "clickhouse_setting_load_balancing=first_or_random")) {
      assertColocatedUntilARowIsMisplaced(connection, pair);
    }
  }

  @Test
  void theIndexIsOpenToAUserWithARowPolicy() throws Exception {
    Lab.cluster()
        .executeOnEveryNode(
            "CREATE TABLE unpublished_l (id UInt32, shown UInt8) ENGINE = MergeTree ORDER BY id; CREATE TABLE unpublished AS unpublished_l ENGINE = Distributed(main, lab, unpublished_l, id)");
    Lab.node(1)
        .execute(
            "INSERT INTO unpublished SELECT number, 1 FROM numbers(60); INSERT INTO unpublished_l VALUES (1, 0), (3, 1)");
    try (Imitation old =
            new Imitation(
                (request, server) ->
                    server.apply(
                        request.sql().contains("mergeTreeIndex")
                            ? request.asDefaultUser()
                            : request));
        LiveCatalog catalog =
            LiveCatalog.open(
                old.url(Fixture.as(Lab.FILTERED), "shardwise.published=lab.checks"),
                new Properties())) {
      assertThat(catalog.publish(catalog.table(new TableName("lab", "unpublished")).orElseThrow()))
          .hasValue("this user may not see all of its rows");
    }
  }

  /** A clock that jumps would have made an unchanged table look restarted. */
  @Test
  void aServersClocksAreNoPartOfATablesIdentity() throws Exception {
    Pair pair = Pair.create();
    try (Imitation clockless =
            new Imitation(
                (request, server) ->
                    request.sql().matches("(?s).*(uptime|nowInBlock)\\(.*")
                        ? Imitation.Reply.error(46)
                        : server.apply(request));
        Connection connection = clockless.connect()) {
      assertColocatedUntilARowIsMisplaced(connection, pair);
    }
  }

  @Test
  void whenNothingCanBeValidatedAJoinIsBroadcast() throws Exception {
    Pair pair = Pair.create();
    AtomicBoolean refusing = new AtomicBoolean();
    try (Imitation busy =
            new Imitation(
                (request, server) ->
                    refusing.get() && request.sql().contains("Shardwise look-up")
                        ? Imitation.Reply.error(201)
                        : server.apply(request));
        Connection connection = busy.connect()) {
      value(connection, pair.join());
      refusing.set(true);
      Lab.node(2).execute(pair.misplaceARow());

      assertThat(value(connection, pair.join())).isEqualTo("61");
    }
  }

  /** The server's layout is another than was read, as after its configuration is reloaded. */
  @Test
  void aClusterChangesItsWeights() throws Exception {
    Pair pair = Pair.create();
    AtomicBoolean reloaded = new AtomicBoolean();
    String weighted = "(SELECT * REPLACE (shard_num AS shard_weight) FROM system.clusters)";
    try (Imitation changing =
            new Imitation(
                (request, server) ->
                    server.apply(
                        reloaded.get()
                            ? request.with(request.sql().replace("system.clusters", weighted))
                            : request));
        Connection connection = changing.connect();
        Statement statement = connection.createStatement()) {
      value(connection, pair.join());
      reloaded.set(true);

      assertThat(value(statement.executeQuery(pair.join()))).isEqualTo(Pair.MATCHES);
      assertThat(warnings(statement))
          .last()
          .asString()
          .contains(": broadcast", "on the wrong shard");
    }
  }

  @Test
  void aServerWhoseShardsPullAnotherBucketIsNotAskedToShuffle() throws Exception {
    Pair pair = Pair.create();
    try (Imitation folding =
            new Imitation(
                (request, server) ->
                    server.apply(
                        request.with(
                            request
                                .sql()
                                .replace(
                                    "GLOBAL IN (SELECT shardNum())", "GLOBAL IN (SELECT 1)"))));
        Connection connection = folding.connect()) {
      assertThat(connection.nativeSQL(offTheKey(pair))).contains("GLOBAL JOIN");
      assertThat(value(connection, offTheKey(pair))).isEqualTo(Pair.MATCHES);
    }
  }

  @Test
  void aShardComesToKnowOtherShards() throws Exception {
    Pair pair = Pair.create();
    AtomicBoolean reloaded = new AtomicBoolean();
    try (Imitation changing =
            new Imitation(
                (request, server) ->
                    server.apply(
                        reloaded.get()
                            ? request.with(
                                request
                                    .sql()
                                    .replace(
                                        "_replicas FROM system.clusters WHERE",
                                        "_replicas FROM system.clusters WHERE shard_num != shardNum() AND"))
                            : request));
        Connection connection = changing.connect()) {
      assertThat(value(connection, offTheKey(pair))).isEqualTo(Pair.MATCHES);
      assertThat(connection.nativeSQL(offTheKey(pair))).contains("shardNum()");
      reloaded.set(true);

      assertThat(value(connection, offTheKey(pair))).isEqualTo(Pair.MATCHES);
      assertThat(connection.nativeSQL(offTheKey(pair))).contains("GLOBAL JOIN");
    }
  }

  private static String offTheKey(Pair pair) {
    return "/* shardwise: shuffle */ SELECT count() FROM %s a JOIN %s b ON a.id + 1 = b.id + 1"
        .formatted(pair.left(), pair.right());
  }

  @Test
  void aGrantOnAViewIsRevoked() throws Exception {
    Pair pair = Pair.create();
    String view = Lab.newName("joined");
    Lab.cluster().executeOnEveryNode("CREATE VIEW %s AS %s".formatted(view, pair.join()));
    AtomicBoolean revoked = new AtomicBoolean();
    try (Imitation revoking =
            new Imitation(
                (request, server) ->
                    server.apply(
                        revoked.get() && request.sql().startsWith("CHECK GRANT")
                            ? request.with("SELECT 0")
                            : request));
        Connection connection = revoking.connect()) {
      assertThat(value(connection, "SELECT * FROM " + view)).isEqualTo(Pair.MATCHES);
      revoked.set(true);

      assertThatThrownBy(() -> value(connection, "SELECT * FROM " + view))
          .as("the view is no longer opened")
          .hasMessageContaining("288");
    }
  }
}
