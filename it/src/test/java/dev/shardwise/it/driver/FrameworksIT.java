package dev.shardwise.it.driver;

import static dev.shardwise.it.driver.Jdbc.value;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jooq.impl.DSL.field;
import static org.jooq.impl.DSL.name;
import static org.jooq.impl.DSL.table;
import static org.junit.jupiter.api.Named.named;

import com.zaxxer.hikari.HikariDataSource;
import dev.shardwise.it.Fixture;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.datasource.pooled.PooledDataSource;
import org.apache.ibatis.mapping.Environment;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.SqlSession;
import org.apache.ibatis.session.SqlSessionFactoryBuilder;
import org.apache.ibatis.transaction.jdbc.JdbcTransactionFactory;
import org.jooq.CloseableDSLContext;
import org.jooq.impl.DSL;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;

/** Each framework runs a sharded join, which the server refuses, once the URL is Shardwise's. */
class FrameworksIT {
  private static final String SQL = Jdbc.JOIN + " WHERE s.id < ?";
  private static final int BELOW = 50;
  private static final int COUNT = 90;

  interface Application {
    int count(String url) throws Exception;
  }

  interface Scores {
    @Select(Jdbc.JOIN + " WHERE s.id < #{below}")
    int count(int below);
  }

  static Stream<Named<Application>> applications() {
    return Stream.of(
        named("HikariCP", FrameworksIT::hikari),
        named("Spring Boot", url -> springBoot("spring.datasource.url=" + url)),
        named(
            "Spring Boot, naming the vendor's class",
            url ->
                springBoot(
                    "spring.datasource.url=" + url,
                    "spring.datasource.driver-class-name=com.clickhouse.jdbc.ClickHouseDriver")),
        named("MyBatis", FrameworksIT::myBatis),
        named("jOOQ", FrameworksIT::jooq));
  }

  @ParameterizedTest
  @MethodSource("applications")
  void onlyTheUrlChanges(Application application) throws Exception {
    assertThatThrownBy(() -> application.count(Fixture.plainUrl("school")))
        .hasStackTraceContaining("Code: 288");

    assertThat(application.count(Fixture.url(Jdbc.PATIENT))).isEqualTo(COUNT);
  }

  private static int hikari(String url) throws SQLException {
    try (HikariDataSource pool = Fixture.pool(url);
        Connection connection = pool.getConnection();
        PreparedStatement statement = connection.prepareStatement(SQL)) {
      statement.setInt(1, BELOW);
      return Integer.parseInt(value(statement.executeQuery()));
    }
  }

  private static int springBoot(String... properties) {
    try (ConfigurableApplicationContext context = Boot.run(properties)) {
      return context.getBean(JdbcTemplate.class).queryForObject(SQL, Integer.class, BELOW);
    }
  }

  private static int myBatis(String url) {
    PooledDataSource pool =
        new PooledDataSource("com.clickhouse.jdbc.ClickHouseDriver", url, new Properties());
    Configuration configuration =
        new Configuration(new Environment("test", new JdbcTransactionFactory(), pool));
    configuration.addMapper(Scores.class);
    try (SqlSession session =
        new SqlSessionFactoryBuilder().build(configuration).openSession(true)) {
      return session.getMapper(Scores.class).count(BELOW);
    } finally {
      pool.forceCloseAll();
    }
  }

  private static int jooq(String url) {
    try (CloseableDSLContext jooq = DSL.using(url)) {
      return jooq.selectCount()
          .from(table(name("student")))
          .join(table(name("score")))
          .on(field(name("student", "id")).eq(field(name("score", "id"))))
          .where(field(name("student", "id"), Integer.class).lt(BELOW))
          .fetchSingle()
          .value1();
    }
  }
}
