package dev.shardwise.it.benchmark;

import static dev.shardwise.it.Results.assertSameResult;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.shardwise.it.Case;
import dev.shardwise.it.Fixture;
import dev.shardwise.it.planner.Annex;
import dev.shardwise.it.planner.Answers;
import dev.shardwise.testkit.QueryResult;
import dev.shardwise.testkit.ShardedCluster;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/** The benchmark's queries get the right answers, on little data and with no clock. */
@Tag("long")
class BenchmarkIT {
  private static final ShardedCluster CLUSTER = Fixture.cluster();

  @AfterAll
  static void dropData() {
    CLUSTER.executeOnEveryNode("DROP DATABASE IF EXISTS shop");
    Tpc.H.drop(CLUSTER);
  }

  @TestFactory
  Stream<DynamicTest> theWorkloadGetsTheAnswersOfItsHandTunedText() throws IOException {
    DataSet.load(CLUSTER, Workload.DATABASE, 0.005);
    return Workload.FILES.stream()
        .flatMap(file -> Case.read("benchmark/" + file).stream())
        .map(
            given ->
                dynamicTest(
                    given.name(),
                    () -> assertAgrees(Workload.DATABASE, given.query(), "shop", given.example())));
  }

  @TestFactory
  Stream<DynamicTest> tpcHGetsTheAnswersOfOneNode() throws IOException {
    Tpc.H.load(CLUSTER, 0.05);
    assertThat(Tpc.H.queries()).hasSize(22);
    // The server cannot read a number of q6, ".06".
    return Tpc.H.queries().entrySet().stream()
        .filter(query -> !query.getKey().equals("q6"))
        .map(
            query ->
                dynamicTest(
                    query.getKey(),
                    () -> assertAgrees("tpch", query.getValue(), "tpch_truth", query.getValue())));
  }

  private static void assertAgrees(String database, String sql, String reference, String rightSql)
      throws SQLException {
    String url = Contender.SHARDWISE.url(CLUSTER.node(1), database);
    try (Connection shardwise = DriverManager.getConnection(url + "&" + Annex.FORCE_OPTIMISATIONS);
        Connection plain = DriverManager.getConnection(CLUSTER.node(1).plainUrl(reference))) {
      assertSameResult(
          Answers.of(shardwise, sql, List.of()),
          QueryResult.of(plain, rightSql),
          shardwise.nativeSQL(sql));
    }
  }
}
