package dev.shardwise.it.driver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.clickhouse.client.api.Client;
import com.clickhouse.client.api.ClientException;
import com.clickhouse.client.api.ServerException;
import com.clickhouse.client.api.query.GenericRecord;
import com.clickhouse.client.api.query.QueryResponse;
import com.clickhouse.client.api.query.QuerySettings;
import com.clickhouse.data.ClickHouseFormat;
import dev.shardwise.driver.client.ShardwiseClient;
import dev.shardwise.driver.planning.StatisticsMXBean;
import dev.shardwise.it.Fixture;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** ClickHouse's {@code client-v2}, through {@link ShardwiseClient}. */
class ClientIT {
  private static final String RIGHT_JOIN =
      "SELECT count() FROM score c RIGHT JOIN course k ON c.course = k.course";

  private static Client.Builder school() {
    return Lab.client(Fixture.cluster().node(1), "school");
  }

  private static ShardwiseClient around(Client client, String... keysAndValues) {
    Map<String, String> options =
        new HashMap<>(Map.of("shardwise.verify_wait", "60s", "shardwise.catalog_timeout", "60s"));
    for (int at = 0; at < keysAndValues.length; at += 2) {
      options.put(keysAndValues[at], keysAndValues[at + 1]);
    }
    return new ShardwiseClient(client, options);
  }

  private static String value(List<GenericRecord> rows) {
    assertThat(rows).hasSize(1);
    return rows.get(0).getString(1);
  }

  private static String strategy(ShardwiseClient planned, String sql, QuerySettings settings) {
    return planned
        .queryAll("EXPLAIN SHARDWISE " + sql, null, settings)
        .get(0)
        .getString("strategy");
  }

  @Test
  void itRunsWhatTheClientAloneCannot() throws SQLException {
    try (Client client = school().build();
        ShardwiseClient planned = around(client)) {
      assertThatThrownBy(() -> client.queryAll(Jdbc.JOIN)).hasStackTraceContaining("Code: 288");

      assertThat(value(planned.queryAll(Jdbc.JOIN))).isEqualTo(Jdbc.JOIN_COUNT);
      assertThat(strategy(planned, Jdbc.JOIN, null)).isEqualTo("colocate");
      assertThat(value(planned.queryAll(Jdbc.JOIN + " WHERE s.id < {n:UInt32}", Map.of("n", 50))))
          .isEqualTo("90");
      assertThat(value(planned.queryAll(RIGHT_JOIN)))
          .isEqualTo(String.valueOf(Fixture.truth(RIGHT_JOIN).rows().get(0).get(0)));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRowOnTheWrongShardFailsTheProofAndGetsASecondPlan(boolean async) throws Exception {
    Pair pair = Pair.create();
    Counters counters = new Counters();
    try (Client client = Lab.client(Lab.node(1), "lab").useAsyncRequests(async).build();
        ShardwiseClient planned = around(client)) {
      StatisticsMXBean bean = counters.ofNewCatalog();
      assertThat(csv(planned, pair.join())).isEqualTo("60");
      assertThat(bean.getColocated()).isEqualTo(1);

      Lab.node(2).execute(pair.misplaceARow());

      assertThat(csv(planned, pair.join())).isEqualTo("61");
      assertThat(bean.getRetries()).isEqualTo(1);
    }
    assertThat(counters.added()).isEmpty();
  }

  private static String csv(ShardwiseClient planned, String sql) throws Exception {
    QuerySettings settings = new QuerySettings().setFormat(ClickHouseFormat.CSV);
    try (QueryResponse response = planned.query(sql, settings).get()) {
      return new String(response.getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip();
    }
  }

  @Test
  void aRequestsOwnDatabaseAndSettingsDecideItsPlan() {
    String sql = "SELECT count() FROM student s JOIN course k ON s.cls = k.course";
    try (Client client = Lab.client(Fixture.cluster().node(1), "default").build();
        ShardwiseClient planned = around(client)) {
      QuerySettings plain = new QuerySettings().setDatabase("school");
      QuerySettings any =
          new QuerySettings().setDatabase("school").serverSetting("join_default_strictness", "ANY");

      assertThat(strategy(planned, sql, plain)).isEqualTo("broadcast");
      assertThat(strategy(planned, sql, any)).isEqualTo("gather");
      assertThat(strategy(planned, sql, plain)).isEqualTo("broadcast");
    }
  }

  @Test
  void soDoesWhatWasSetInTheClientsSessionBehindItsBack() {
    String sql = "SELECT count() FROM student s JOIN course k ON s.cls = k.course";
    try (Client client = school().serverSetting("session_id", Lab.newName("client")).build();
        ShardwiseClient planned = around(client)) {
      assertThat(strategy(planned, sql, null)).isEqualTo("broadcast");

      client.queryAll("SET join_default_strictness = 'ANY'");

      assertThat(strategy(planned, sql, null)).isEqualTo("gather");
    }
  }

  @Test
  void aRequestOfAnotherUserIsNotColocatedOnTheClientsChecks() {
    try (Client client = school().build();
        ShardwiseClient planned = around(client)) {
      QuerySettings other =
          new QuerySettings()
              .setOption("user", Fixture.RESTRICTED.name())
              .setOption("password", Fixture.RESTRICTED.password());

      assertThat(strategy(planned, Jdbc.JOIN, null)).isEqualTo("colocate");
      assertThat(strategy(planned, Jdbc.JOIN, other)).isEqualTo("broadcast");
    }
  }

  @Test
  void norIsAnyAfterSetRole() {
    try (Client client = school().serverSetting("session_id", Lab.newName("client")).build();
        ShardwiseClient planned = around(client)) {
      assertThat(strategy(planned, Jdbc.JOIN, null)).isEqualTo("colocate");

      planned.queryAll("SET ROLE NONE");

      assertThat(strategy(planned, Jdbc.JOIN, null)).isEqualTo("broadcast");
    }
  }

  @Test
  void theServersErrorKeepsItsClassAndCarriesTheDiagnosis() {
    try (Client client = school().build();
        ShardwiseClient planned = around(client, "shardwise.mode", "warn")) {
      assertThatThrownBy(() -> planned.query(Jdbc.JOIN).get().close())
          .isInstanceOfSatisfying(
              ServerException.class, error -> assertThat(error.getCode()).isEqualTo(288))
          .hasStackTraceContaining("would colocate [double-distributed]");
    }
  }

  @Test
  void strictModeRefusesAndAMistypedOptionIsNamed() {
    String unsafe = "SELECT count() FROM student s JOIN course_l k ON s.cls + 1 = k.course";
    try (Client client = school().build();
        ShardwiseClient planned = around(client, "shardwise.mode", "strict")) {
      assertThatThrownBy(() -> planned.queryAll(unsafe))
          .isInstanceOf(ClientException.class)
          .hasMessageContaining("local-join-not-colocated");
      assertThatThrownBy(() -> around(client, "shardwise.mdoe", "warn"))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContaining("Did you mean shardwise.mode?");
    }
  }

  @Test
  void closingItLeavesTheClientOpen() {
    try (Client client = school().build()) {
      ShardwiseClient planned = around(client);
      planned.close();

      assertThatThrownBy(() -> planned.queryAll("SELECT 1")).hasMessageContaining("closed");
      assertThat(value(client.queryAll("SELECT 1"))).isEqualTo("1");
    }
  }
}
