package dev.shardwise.it.driver;

import static dev.shardwise.it.driver.Jdbc.value;
import static dev.shardwise.it.driver.Jdbc.warnings;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.shardwise.driver.planning.StatisticsMXBean;
import dev.shardwise.it.Fixture;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** What goes wrong for one database, statement or session spoils no other plan. */
class IsolationIT {
  @Test
  void aMySqlDatabaseThatIsDownIsNeverContacted() throws Exception {
    Pair pair = Pair.create();
    String database = Lab.newName("mysql");
    AtomicInteger calls = new AtomicInteger();
    try (ServerSocket down = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
      new Thread(() -> hangUpOnEach(down, calls)).start();
      Lab.node(1)
          .execute(
              "ATTACH DATABASE %s ENGINE = MySQL('127.0.0.1:%d', 'shop', 'user', '')"
                  .formatted(database, down.getLocalPort()));
      int before = calls.get();
      try (Connection connection = Lab.connect("shardwise.mode=strict", Fixture.ownCatalog())) {
        String overLocalTable = pair.join().replace(pair.right(), pair.right() + "_l");
        assertThat(value(connection, overLocalTable)).isEqualTo(Pair.MATCHES);
        assertThat(calls).hasValue(before);
      } finally {
        Lab.node(1).execute("DROP DATABASE " + database);
      }
    }
  }

  @Test
  void aTypoFlushesNoListing() throws SQLException {
    Counters counters = new Counters();
    try (Connection connection =
        Jdbc.school(Fixture.ownCatalog(), "shardwise.catalog_refresh=1h", Jdbc.NO_PROOF)) {
      String elsewhere =
          Jdbc.JOIN.replace("student", "truth.student").replace("score", "truth.score");
      value(connection, Jdbc.JOIN);
      value(connection, elsewhere);
      StatisticsMXBean statistics = counters.ofNewCatalog();
      long lookups = loads(statistics);

      for (String typo : List.of("SELECT nmae FROM student", "SELEC 1", "DROP TABEL student")) {
        assertThatThrownBy(() -> Jdbc.execute(connection, typo)).isInstanceOf(SQLException.class);
        value(connection, Jdbc.JOIN);
      }
      assertThat(loads(statistics)).isEqualTo(lookups);

      // The rewrite could be at fault here, so this statement lists its own database again.
      assertThatThrownBy(() -> value(connection, Jdbc.JOIN + " WHERE nmae"))
          .hasMessageContaining("47");
      value(connection, Jdbc.JOIN);
      lookups = loads(statistics);
      value(connection, elsewhere);
      assertThat(loads(statistics)).isEqualTo(lookups);
    }
  }

  @Test
  void aSessionThatCannotBeAskedIsNotPlannedOnItsOldSettings() throws SQLException {
    String session = "clickhouse_setting_session_id=" + UUID.randomUUID();
    try (Connection connection = Jdbc.school(session);
        Connection other = Jdbc.school(session);
        Statement streaming = other.createStatement()) {
      assertThat(connection.nativeSQL(Jdbc.JOIN)).contains("score_l");
      Jdbc.execute(other, "SET additional_table_filters = {'school.score': 'score > 40'}");

      try (ResultSet busy = streaming.executeQuery("SELECT rand64() FROM numbers(20000000)");
          PreparedStatement prepared = connection.prepareStatement(Jdbc.JOIN)) {
        assertThat(busy.next()).isTrue();
        assertThat(warnings(prepared))
            .singleElement()
            .asString()
            .contains("01S12", "session's settings");
        assertThat(connection.nativeSQL(Jdbc.JOIN)).isEqualTo(Jdbc.JOIN);
      }
    }
  }

  /** The look-ups that were no validation. Without proofs, each of those is one. */
  private static long loads(StatisticsMXBean statistics) {
    return statistics.getLookups() - statistics.getValidations();
  }

  private static void hangUpOnEach(ServerSocket server, AtomicInteger calls) {
    try {
      while (true) {
        server.accept().close();
        calls.incrementAndGet();
      }
    } catch (IOException closed) {
      // The test has ended.
    }
  }
}
