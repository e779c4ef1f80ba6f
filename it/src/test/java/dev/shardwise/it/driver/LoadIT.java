package dev.shardwise.it.driver;

import static dev.shardwise.it.driver.Jdbc.eventually;
import static dev.shardwise.it.driver.Jdbc.value;
import static dev.shardwise.it.driver.Jdbc.warnings;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.shardwise.driver.ShardwiseDataSource;
import dev.shardwise.it.Fixture;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Many threads, and many users. */
@Tag("long")
@Timeout(300)
class LoadIT {
  private static final int THREADS = 32;
  private static final int QUERIES_EACH = 4;

  @Test
  void busyThreadsShareValidationsAndStayColocatedWhileRowsArrive() throws Exception {
    Pair pair = Pair.create();
    Counters counters = new Counters();
    ExecutorService threads = Executors.newFixedThreadPool(THREADS);
    try (HikariDataSource pool = Fixture.pool(Lab.cluster().plainUrl())) {
      pool.setMaximumPoolSize(THREADS);
      try (ShardwiseDataSource source =
          new ShardwiseDataSource(pool, Map.of("shardwise.verify_wait", "60s"))) {
        Callable<List<String>> client =
            () -> {
              List<String> said = new ArrayList<>();
              for (int query = 0; query < QUERIES_EACH; query++) {
                try (Connection connection = source.getConnection();
                    Statement statement = connection.createStatement()) {
                  assertThat(value(statement.executeQuery(pair.join()))).isEqualTo(Pair.MATCHES);
                  said.addAll(warnings(statement));
                }
              }
              return said;
            };
        client.call();
        List<Future<List<String>>> clients =
            Stream.generate(() -> threads.submit(client)).limit(THREADS).toList();
        for (int batch = 1; !clients.stream().allMatch(Future::isDone); batch++) {
          Lab.node(1)
              .execute(
                  "INSERT INTO %s SELECT number FROM numbers(%d, 9)"
                      .formatted(pair.left(), 100 * batch));
        }
        for (Future<List<String>> one : clients) {
          assertThat(one.get())
              .hasSize(QUERIES_EACH)
              .allMatch(warning -> warning.contains(": colocate"));
        }
        assertThat(counters.ofNewCatalog().getValidations())
            .isBetween(1L, THREADS * QUERIES_EACH / 2L);
      }
    } finally {
      threads.shutdownNow();
    }
  }

  @Test
  void manyUsersShareAFewThreadsAndTheirCatalogsEndWhenTheyAreIdle() throws Exception {
    com.clickhouse.jdbc.DataSourceImpl vendor = new com.clickhouse.jdbc.DataSourceImpl();
    vendor.setUrl(Lab.cluster().plainUrl());
    vendor.setProperties(new Properties());
    Counters counters = new Counters();
    long before = ourThreads();
    try (ShardwiseDataSource source =
        new ShardwiseDataSource(vendor, Map.of("shardwise.catalog_refresh", "500ms"))) {
      for (int user = 0; user < 40; user++) {
        try (Connection connection = source.getConnection("narrow", "wrong" + user)) {
          assertThatThrownBy(() -> value(connection, "SELECT 1 FROM a JOIN b USING id"))
              .isInstanceOf(SQLException.class);
        }
      }
      assertThat(ourThreads() - before).isLessThan(15);
      eventually("the catalogs end", () -> counters.added().isEmpty());
    }
  }

  private static long ourThreads() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(
            thread ->
                thread
                    .getName()
                    .matches("shardwise-(validate|catalog|verify|estimate|borrow|refresh)-.*"))
        .count();
  }
}
