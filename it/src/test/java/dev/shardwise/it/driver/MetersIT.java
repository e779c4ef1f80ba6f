package dev.shardwise.it.driver;

import static dev.shardwise.it.driver.Jdbc.value;
import static org.assertj.core.api.Assertions.assertThat;

import dev.shardwise.driver.metrics.ShardwiseMetrics;
import dev.shardwise.it.Fixture;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;

/** The meters count for the whole JVM, so each test looks at what it adds. */
class MetersIT {
  private final MeterRegistry registry = new SimpleMeterRegistry();
  private final Map<String, Double> before;

  MetersIT() {
    new ShardwiseMetrics().bindTo(registry);
    before = counts();
  }

  private Map<String, Double> counts() {
    Map<String, Double> counts = new HashMap<>();
    for (var meter : registry.getMeters()) {
      if (meter instanceof FunctionCounter counter) {
        String tags =
            counter.getId().getTags().stream()
                .map(Tag::getValue)
                .collect(Collectors.joining("", " ", ""));
        counts.put((counter.getId().getName() + tags).strip(), counter.count());
      }
    }
    return counts;
  }

  private Map<String, Long> added() {
    Map<String, Long> added = new HashMap<>();
    counts().forEach((name, count) -> added.put(name, Math.round(count - before.get(name))));
    return added;
  }

  @Test
  void eachStatementCountsOnceByItsStrategyAlsoAfterItsConnectionHasClosed() throws SQLException {
    FunctionTimer planning = registry.get("shardwise.planning").functionTimer();
    double plannings = planning.count();
    double nanos = planning.totalTime(TimeUnit.NANOSECONDS);
    try (Connection connection = Jdbc.school()) {
      value(connection, Jdbc.JOIN);
      value(connection, Jdbc.JOIN);
      value(connection, "SELECT count() FROM student s JOIN course k ON s.cls = k.course");
      value(connection, "SELECT count() FROM student s FULL JOIN course k ON s.cls = k.course");
      value(connection, Jdbc.JOIN + " JOIN course k ON k.course = c.course");
      value(connection, "SELECT count() FROM student s JOIN course_l k ON s.cls + 1 = k.course");
    }

    assertThat(added())
        .containsEntry("shardwise.statements colocate", 2L)
        .containsEntry("shardwise.statements broadcast", 1L)
        .containsEntry("shardwise.statements gather", 1L)
        .containsEntry("shardwise.statements mixed", 1L)
        .containsEntry("shardwise.statements keep", 1L)
        .containsEntry("shardwise.unsafe", 1L)
        .containsEntry("shardwise.faults", 0L);
    assertThat(planning.count() - plannings).isEqualTo(6);
    assertThat(planning.totalTime(TimeUnit.NANOSECONDS)).isGreaterThan(nanos);
  }

  @Test
  void checkedRowsAvoidedPartialQueriesAndSecondPlansAreCounted() throws SQLException {
    Pair pair = Pair.create();
    try (Connection connection = Lab.connect(Fixture.ownCatalog())) {
      value(connection, pair.join());
      // On three shards: N + N² as written, and N colocated.
      assertThat(added())
          .containsEntry("shardwise.checked.rows", 120L)
          .containsEntry("shardwise.partials.avoided", 9L)
          .containsEntry("shardwise.second.plans", 0L);

      Lab.node(2).execute(pair.misplaceARow());
      value(connection, pair.join());

      assertThat(added()).containsEntry("shardwise.second.plans", 1L);
    }
  }

  @Test
  void aCatalogThatCannotBeReadIsAFault() throws SQLException {
    // No look-up is that short.
    try (Connection connection = Jdbc.school("clickhouse_setting_max_query_size=200")) {
      value(connection, "SELECT count() FROM student");
    }

    assertThat(added()).containsEntry("shardwise.faults", 1L);
  }

  @Test
  void springBootRegistersThemByItself() {
    try (var context = Boot.run("spring.datasource.url=" + Fixture.url(Jdbc.PATIENT))) {
      FunctionCounter colocated =
          context
              .getBean(MeterRegistry.class)
              .get("shardwise.statements")
              .tag("strategy", "colocate")
              .functionCounter();
      double start = colocated.count();

      context.getBean(JdbcTemplate.class).queryForObject(Jdbc.JOIN, Integer.class);

      assertThat(colocated.count() - start).isEqualTo(1);
    }
  }
}
