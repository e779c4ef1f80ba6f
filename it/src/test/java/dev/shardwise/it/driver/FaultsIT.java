package dev.shardwise.it.driver;

import static dev.shardwise.it.driver.Jdbc.eventually;
import static dev.shardwise.it.driver.Jdbc.strategyOf;
import static dev.shardwise.it.driver.Jdbc.value;
import static dev.shardwise.it.driver.Jdbc.warnings;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.shardwise.it.Fixture;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.testkit.Node;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** No wrong row, no hang, no write twice, and nothing left over. */
@Timeout(300)
@Tag("long")
class FaultsIT {
  @AfterEach
  void reviveNodes() {
    Lab.cluster().nodes().stream().filter(node -> !node.isRunning()).forEach(Node::restart);
  }

  /** The shard that dies holds the misplaced row, and the user lets queries skip dead shards. */
  @Test
  void aShardKilledDuringACheckGivesNoGoodVerdict() throws Exception {
    Pair pair = Pair.create();
    Lab.node(3).execute(pair.misplaceARow());
    pair.stall();
    String skipping =
        "clickhouse_setting_skip_unavailable_shards=1&shardwise.trust=lab." + pair.left();
    try (Connection during = Lab.connect(skipping);
        Connection after = Lab.connect(skipping, Fixture.ownCatalog())) {
      CompletableFuture<String> reason = inBackground(() -> Jdbc.reason(during, pair.join()));
      eventually("the check runs", pair::isBeingRead);

      Lab.node(3).kill();

      assertThat(reason.get()).contains("the check failed");
      assertThat(Jdbc.reason(after, pair.join())).contains("the check failed");
      Lab.node(3).restart();
      pair.endStall();
      assertThat(value(during, pair.join())).isEqualTo("61");
    }
  }

  @Test
  void aServerThatIsDownAtConnectIsPlannedForOnceItIsBack() throws Exception {
    Pair pair = Pair.create();
    Lab.node(1).kill();
    try (Connection connection = Lab.connect(Fixture.ownCatalog());
        Connection strict = Lab.connect(Fixture.ownCatalog(), "shardwise.mode=strict");
        Connection plain = DriverManager.getConnection(Lab.cluster().plainUrl());
        PreparedStatement prepared = connection.prepareStatement(pair.join())) {
      SQLException expected =
          catchThrowableOfType(SQLException.class, () -> value(plain, pair.join()));
      assertThatThrownBy(prepared::executeQuery)
          .hasSameClassAs(expected)
          .hasFieldOrPropertyWithValue("SQLState", expected.getSQLState());
      assertThat(warnings(prepared))
          .singleElement()
          .asString()
          .startsWith("01S12")
          .contains("catalog could not be read");
      assertThatThrownBy(() -> value(strict, pair.join()))
          .hasMessageContaining("strict mode")
          .hasFieldOrPropertyWithValue("SQLState", expected.getSQLState());

      Lab.node(1).restart();

      assertThat(value(prepared.executeQuery())).isEqualTo(Pair.MATCHES);
      assertThat(value(strict, pair.join())).isEqualTo(Pair.MATCHES);
      assertThat(strategyOf(connection, pair.join())).isEqualTo(Strategy.COLOCATE);
    }
  }

  /** The user's limit lets the server refuse every look-up, and nothing else. */
  @Test
  void aCatalogThatCannotBeReadFailsNoStatementOutsideStrictMode() throws SQLException {
    String noLookUps = "clickhouse_setting_max_query_size=200";
    String sql = "SELECT count() FROM student s GLOBAL JOIN score c ON s.id = c.id";
    try (Connection connection = Jdbc.school(noLookUps);
        Connection strict = Jdbc.school(noLookUps, "shardwise.mode=strict");
        Statement statement = connection.createStatement()) {
      assertThat(value(statement.executeQuery("SELECT count() FROM student"))).isEqualTo("100");
      assertThat(warnings(statement)).singleElement().asString().startsWith("01S12");

      assertThatThrownBy(() -> value(strict, sql)).hasMessageContaining("cannot plan");
      assertThat(value(strict, "SELECT 1")).isEqualTo("1");
    }
  }

  @Test
  void aTableRecreatedWithAnotherKeyBySomeoneElseIsSeenAtOnce() throws SQLException {
    Pair pair = Pair.create();
    try (Connection connection = Lab.connect("shardwise.catalog_refresh=1h");
        PreparedStatement prepared = connection.prepareStatement(pair.join())) {
      assertThat(strategyOf(connection, pair.join())).isEqualTo(Strategy.COLOCATE);

      String right = pair.right();
      Lab.cluster()
          .executeOnEveryNode(
              "TRUNCATE TABLE %1$s_l; DROP TABLE %1$s; CREATE TABLE %1$s AS %1$s_l ENGINE = Distributed(main, lab, %1$s_l, id + 1)"
                  .formatted(right));
      Lab.node(1).execute("INSERT INTO " + right + " SELECT number FROM numbers(60)");

      assertThat(value(prepared.executeQuery())).isEqualTo(Pair.MATCHES);
      assertThat(warnings(prepared)).last().asString().contains(": broadcast");
    }
  }

  @Test
  void withoutProofsMisplacedRowsAreSeenWithinTwoIntervals() throws Exception {
    Pair pair = Pair.create();
    try (Connection connection = Lab.connect("shardwise.verify_interval=500ms", Jdbc.NO_PROOF);
        PreparedStatement prepared = connection.prepareStatement(pair.join())) {
      eventually("colocation", () -> strategyOf(connection, pair.join()) == Strategy.COLOCATE);

      Lab.node(2).execute(pair.misplaceARow());
      waitOutWindow(Duration.ofMillis(500));

      assertThat(value(prepared.executeQuery())).isEqualTo("61");
    }
  }

  @Test
  void aStalePlanIsMadeAnewAndAWriteIsSentOnce() throws SQLException {
    Pair read = Pair.create();
    Pair written = Pair.create();
    String insert = "INSERT INTO FUNCTION null('n UInt64') " + written.join();
    try (Spy spy = new Spy();
        Connection connection =
            DriverManager.getConnection(
                spy.inside(Lab.url("shardwise.catalog_refresh=1h", Jdbc.NO_PROOF)));
        Statement statement = connection.createStatement()) {
      assertThat(strategyOf(connection, read.join())).isEqualTo(Strategy.COLOCATE);
      replaceLocalTable(read);
      assertThat(value(statement.executeQuery(read.join()))).isEqualTo(Pair.MATCHES);
      assertThat(warnings(statement).get(0)).startsWith("01S09");

      assertThat(strategyOf(connection, insert)).isEqualTo(Strategy.COLOCATE);
      replaceLocalTable(written);
      statement.execute(insert);
      assertThat(warnings(statement).get(0)).startsWith("01S09");
      assertThat(spy.sent()).filteredOn(sql -> sql.startsWith("INSERT")).hasSize(1);
    }
  }

  @Test
  void aStatementCancelledWhileItWaitsForAVerdictIsNeverSent() throws Exception {
    Pair pair = Pair.create().stall();
    try (Spy spy = new Spy();
        Connection connection =
            DriverManager.getConnection(spy.inside(Lab.url("shardwise.verify_timeout=1h")));
        Statement statement = connection.createStatement()) {
      CompletableFuture<String> result =
          inBackground(() -> value(statement.executeQuery(pair.join())));
      eventually("the check runs", pair::isBeingRead);

      statement.cancel();

      assertThatThrownBy(() -> result.get(45, TimeUnit.SECONDS))
          .hasMessageContaining("cancelled before it was sent");
      assertThat(spy.sent()).allMatch(sql -> sql.contains("Shardwise look-up"));
    }
  }

  @Test
  void sixtyFourThreadsGetRightRowsDuringDdlAndLeaveNothingBehind() throws Exception {
    Pair pair = Pair.create();
    Set<Thread> before = driverThreads();
    Counters counters = new Counters();
    ExecutorService executor = Executors.newFixedThreadPool(64);
    try (Spy spy = new Spy()) {
      HikariConfig config = new HikariConfig();
      config.setJdbcUrl(spy.inside(Lab.url()));
      config.setMaximumPoolSize(8);
      config.setConnectionTimeout(200_000);
      try (HikariDataSource pool = new HikariDataSource(config);
          Connection admin = DriverManager.getConnection(config.getJdbcUrl())) {
        AtomicBoolean done = new AtomicBoolean();
        AtomicInteger answers = new AtomicInteger();
        Callable<Void> reader =
            () -> {
              do {
                try (Connection connection = pool.getConnection()) {
                  assertThat(value(connection, pair.join())).isEqualTo(Pair.MATCHES);
                  answers.incrementAndGet();
                }
              } while (!done.get());
              return null;
            };
        List<String> toOtherKey = pair.reshardRight("id + 1");
        List<Future<Void>> readers =
            Stream.generate(() -> executor.submit(reader)).limit(64).toList();
        for (int round = 0; round < 4; round++) {
          int seen = answers.get();
          eventually(
              "more answers",
              () -> answers.get() > seen + 16 || readers.stream().anyMatch(Future::isDone));
          Jdbc.execute(admin, toOtherKey.get(0));
        }
        done.set(true);
        for (Future<Void> each : readers) {
          each.get();
        }
        assertThat(counters.ofNewCatalog().getColocated()).isPositive();
        assertThat(counters.ofNewCatalog().getBroadcast()).isPositive();
        assertThat(counters.ofNewCatalog().getFaults()).isZero();
      }

      eventually("no connection is left", () -> spy.openConnections() == 0);
      eventually("no thread is left", () -> before.containsAll(driverThreads()));
      assertThat(counters.added()).isEmpty();
    } finally {
      executor.shutdownNow();
    }
  }

  @Test
  void closingDuringACheckLeavesNoThreadConnectionOrQuery() throws Exception {
    Pair pair = Pair.create().stall();
    Set<Thread> before = driverThreads();
    try (Spy spy = new Spy()) {
      String url =
          Lab.url(
              "shardwise.verify_wait=0",
              "shardwise.verify_timeout=1h",
              "shardwise.trust=lab." + pair.left());
      try (Connection connection = DriverManager.getConnection(spy.inside(url))) {
        connection.nativeSQL(pair.join());
        eventually("the check runs", pair::isBeingRead);
      }

      eventually("no connection is left", () -> spy.openConnections() == 0);
      eventually("no thread is left", () -> before.containsAll(driverThreads()));
      assertThat(pair.isBeingRead()).isFalse();
    }
  }

  /** The documented window: twice the period, and 50 ms for which a plan is not looked at. */
  private static void waitOutWindow(Duration period) throws InterruptedException {
    Thread.sleep(period.multipliedBy(2).plusMillis(50).toMillis());
  }

  private static void replaceLocalTable(Pair pair) {
    pair.reshardRight("id").forEach(Lab.node(1)::execute);
    Lab.cluster().executeOnEveryNode("DROP TABLE " + pair.right() + "_l");
  }

  private static Set<Thread> driverThreads() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().matches("shardwise-[a-z]+-\\d+"))
        .collect(Collectors.toSet());
  }

  private static CompletableFuture<String> inBackground(Callable<String> task) {
    CompletableFuture<String> result = new CompletableFuture<>();
    new Thread(
            () -> {
              try {
                result.complete(task.call());
              } catch (Exception | AssertionError e) {
                result.completeExceptionally(e);
              }
            })
        .start();
    return result;
  }
}
