package dev.shardwise.it.driver;

import static dev.shardwise.it.driver.Jdbc.eventually;
import static dev.shardwise.it.driver.Jdbc.strategyOf;
import static dev.shardwise.it.driver.Jdbc.value;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.shardwise.driver.catalog.LiveCatalog;
import dev.shardwise.driver.catalog.ShardRows;
import dev.shardwise.driver.planning.StatisticsMXBean;
import dev.shardwise.it.Fixture;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.rewriter.catalog.Placement;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.catalog.TableName;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Collections;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** One catalog for each server and user: shared, lazy, and never stale for long. */
@Timeout(300)
class CatalogIT {
  private static final String NEVER_REFRESHED = "shardwise.catalog_refresh=1h";

  @Test
  void manyThreadsOnManyConnectionsCauseOneLoadOfOneDatabase() throws Exception {
    int threads = 16;
    ExecutorService executor = Executors.newFixedThreadPool(threads);
    CyclicBarrier together = new CyclicBarrier(threads);
    try (Spy spy = new Spy()) {
      String url = spy.inside(Fixture.url(Jdbc.PATIENT, NEVER_REFRESHED));
      Callable<Strategy> ask =
          () -> {
            try (Connection connection = DriverManager.getConnection(url)) {
              together.await();
              Strategy strategy = strategyOf(connection, Jdbc.JOIN);
              together.await();
              return strategy;
            }
          };
      for (Future<Strategy> answer : executor.invokeAll(Collections.nCopies(threads, ask))) {
        assertThat(answer.get()).isEqualTo(Strategy.COLOCATE);
      }

      assertThat(spy.sent())
          .isNotEmpty()
          .doesNotHaveDuplicates()
          .noneMatch(sql -> sql.contains("truth"));
    } finally {
      executor.shutdownNow();
    }
  }

  @Test
  void aTableThatSomeoneElseHasJustMadeIsFoundAtOnce() throws SQLException {
    Pair first = Pair.create();
    try (Connection connection = Lab.connect(NEVER_REFRESHED)) {
      assertThat(value(connection, first.join())).isEqualTo(Pair.MATCHES);

      assertThat(value(connection, Pair.create().join())).isEqualTo(Pair.MATCHES);
    }
  }

  @Test
  void aTableThatWasMissingIsFoundOnceTheServerHasIt() throws Exception {
    Pair pair = new Pair(Lab.newName("a"), Lab.newName("b"));
    try (Connection connection = Lab.connect(NEVER_REFRESHED)) {
      assertThatThrownBy(() -> value(connection, pair.join()))
          .hasFieldOrPropertyWithValue("errorCode", 60);
      assertThat(strategyOf(connection, pair.join())).isEqualTo(Strategy.KEEP);

      pair.define("main", "UInt32", "id").fill("number");

      assertThat(value(connection, pair.join())).isEqualTo(Pair.MATCHES);
    }
  }

  @Test
  void ddlThroughOneConnectionReachesOtherCatalogsAtOnce() throws SQLException {
    Pair pair = Pair.create();
    try (Connection reader = Lab.connect(NEVER_REFRESHED, Fixture.as(Lab.NARROW));
        Connection admin = Lab.connect()) {
      assertThat(strategyOf(reader, pair.join())).isEqualTo(Strategy.COLOCATE);

      for (String ddl : pair.reshardRight("id + 1")) {
        Jdbc.execute(admin, ddl);
      }

      assertThat(value(reader, pair.join())).isEqualTo(Pair.MATCHES);
      assertThat(strategyOf(reader, pair.join())).isEqualTo(Strategy.BROADCAST);
    }
  }

  @Test
  void itIsRefreshedWhileNoStatementRuns() throws Exception {
    Counters counters = new Counters();
    try (Connection connection =
        Jdbc.school("shardwise.catalog_refresh=2s", Fixture.ownCatalog())) {
      value(connection, Jdbc.JOIN);
      StatisticsMXBean bean = counters.ofNewCatalog();
      long before = bean.getLookups();

      eventually("a refresh", () -> bean.getLookups() > before);
    }
  }

  @Test
  void aWrongPasswordDoesNotReachWhatTheRightOneHasLoaded() throws SQLException {
    try (Connection right = Jdbc.school(Fixture.as(Fixture.RESTRICTED))) {
      assertThat(strategyOf(right, Jdbc.JOIN)).isEqualTo(Strategy.COLOCATE);

      assertThatThrownBy(
              () -> {
                try (Connection wrong =
                    Jdbc.school("user=restricted", "password=guess", "shardwise.mode=strict")) {
                  wrong.nativeSQL(Jdbc.JOIN);
                }
              })
          .hasStackTraceContaining("AUTHENTICATION_FAILED");
    }
  }

  @Test
  void ofTenThousandTablesOnlyThoseThatAStatementNamesAreRead() throws SQLException {
    Pair pair = Pair.create();
    Lab.node(1).execute("CREATE DATABASE crowded ENGINE = Memory");
    try (Spy spy = new Spy()) {
      for (int from = 0; from < 10_000; from += 250) {
        Lab.node(1)
            .execute(
                IntStream.range(from, from + 250)
                    .mapToObj("CREATE TABLE crowded.t%d (id UInt32) ENGINE = Null"::formatted)
                    .collect(Collectors.joining(" PARALLEL WITH ")));
      }
      Lab.node(1)
          .execute(
              "CREATE TABLE crowded.a AS %s; CREATE TABLE crowded.b AS %s"
                  .formatted(pair.left(), pair.right()));
      String sql = new Pair("crowded.a", "crowded.b").join();

      try (Connection connection =
          DriverManager.getConnection(spy.inside(Lab.url(NEVER_REFRESHED)))) {
        assertThat(strategyOf(connection, sql)).isEqualTo(Strategy.COLOCATE);
        assertThat(value(connection, sql)).isEqualTo(Pair.MATCHES);
      }
      assertThat(spy.sent()).hasSizeLessThan(35).noneMatch(sent -> sent.contains("'t9"));
    } finally {
      Lab.node(1).execute("DROP DATABASE crowded");
    }
  }

  @Test
  void liveCatalogReportsAKnownPlacementWithoutStartingACheck() throws SQLException {
    try (Spy spy = new Spy();
        LiveCatalog catalog = LiveCatalog.open(spy.inside(Fixture.url()), new Properties())) {
      Table score = catalog.table(new TableName("school", "score")).orElseThrow();

      assertThat(catalog.knownPlacement(score).verdict()).isEqualTo(Placement.Verdict.PENDING);
      assertThat(spy.sent()).noneMatch(sql -> sql.contains("_part_offset"));

      assertThat(catalog.placement(score)).isEqualTo(Placement.VERIFIED);
      assertThat(spy.sent()).anyMatch(sql -> sql.contains("_part_offset"));
      assertThat(catalog.knownPlacement(score)).isEqualTo(Placement.VERIFIED);
    }
  }

  @Test
  void liveCatalogCountsRowsByShard() throws SQLException {
    try (LiveCatalog catalog = LiveCatalog.open(Fixture.plainUrl("school"), new Properties())) {
      Table imported = catalog.table(new TableName("school", "imported")).orElseThrow();

      assertThat(catalog.shardRows(imported))
          .containsExactly(
              new ShardRows(1, 50, 37),
              new ShardRows(2, 0, 0),
              new ShardRows(3, 0, 0),
              new ShardRows(4, 0, 0));
      assertThat(catalog.databases()).contains("school").doesNotContain("system");
    }
  }
}
