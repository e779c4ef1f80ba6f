package dev.shardwise.it.planner;

import static dev.shardwise.it.Results.assertSameResult;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.shardwise.it.Case;
import dev.shardwise.it.Decisions;
import dev.shardwise.it.Fixture;
import dev.shardwise.testkit.Node;
import dev.shardwise.testkit.QueryCost;
import dev.shardwise.testkit.QueryResult;
import dev.shardwise.testkit.ShardedCluster;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/**
 * The case files under {@code planner/}. A case gives the one-node answer within its partial
 * queries; and with the old analyzer the same answer, if one node accepts the query there.
 */
@Tag("long")
class PlannerCasesIT {
  private final Map<Case, String> queryIds = new LinkedHashMap<>();

  @TestFactory
  Stream<DynamicTest> everyFormOfQueryIsPlanned() throws SQLException {
    return hold("queries.txt");
  }

  @TestFactory
  Stream<DynamicTest> everyKindOfTableIsPlanned() throws SQLException {
    return hold("tables.txt");
  }

  @TestFactory
  Stream<DynamicTest> theServersFaultsAreSteeredRound() throws SQLException {
    return hold("faults.txt");
  }

  @TestFactory
  Stream<DynamicTest> optimisedQueriesKeepTheirAnswers() throws SQLException {
    return hold(
        "optimisations.txt", Annex.FORCE_OPTIMISATIONS, "shardwise.disable=" + Annex.RECASTING);
  }

  @TestFactory
  Stream<DynamicTest> noOptimisationFallsIntoATrap() throws SQLException {
    return hold("traps.txt", Annex.FORCE_OPTIMISATIONS, "shardwise.disable=" + Annex.RECASTING);
  }

  @TestFactory
  Stream<DynamicTest> recastQueriesGetTheirPlans() throws SQLException {
    return hold(
        "recastings.txt",
        Annex.FORCE_OPTIMISATIONS,
        "shardwise.disable=cut-to-left-keys,prune-columns,distinct-in");
  }

  private Stream<DynamicTest> hold(String file, String... options) throws SQLException {
    Connection current = Runs.shardwise(options);
    Connection old =
        Runs.shardwise(
            Stream.concat(Stream.of(options), Stream.of(Fixture.OLD_ANALYZER))
                .toArray(String[]::new));
    Stream<DynamicTest> answers =
        Case.read("planner/" + file).stream()
            .flatMap(
                given ->
                    Stream.of(
                        dynamicTest(given.name(), () -> answers(given, current)),
                        dynamicTest(
                            given + ", plan",
                            () -> Decisions.assertAsRecorded(current, text(given), given)),
                        dynamicTest(given + ", old analyzer", () -> answersOld(given, old))));
    DynamicTest costs =
        dynamicTest(
            "all stay within their partial queries",
            () -> {
              try (current;
                  old) {
                assertCosts();
              }
            });
    return Stream.concat(answers, Stream.of(costs));
  }

  private void answers(Case given, Connection connection) throws SQLException {
    String sql = text(given);
    QueryResult expected = Runs.truth(sql);
    assertThat(expected.rows()).as("an answer that could show a fault").isNotEmpty();
    String context = given + ": " + connection.nativeSQL(sql);
    try (Statement statement = connection.createStatement()) {
      QueryResult actual = Answers.read(statement, statement.executeQuery(sql));
      queryIds.put(given, ShardedCluster.queryId(statement));
      assertSameResult(actual, expected, context);
    } catch (SQLException e) {
      throw new AssertionError(context + "\n" + e.getMessage(), e);
    }
  }

  private static void answersOld(Case given, Connection connection) throws SQLException {
    String sql = text(given);
    QueryResult expected;
    try {
      expected = Runs.truth(sql, Fixture.OLD_ANALYZER);
    } catch (SQLException refused) {
      // The old analyzer lacks recursive CTEs, QUALIFY and more; the server must say so.
      assertThat(refused.getMessage()).contains("Code: ");
      return;
    }
    String context = given + ", old analyzer: " + connection.nativeSQL(sql);
    try {
      assertSameResult(Answers.of(connection, sql, List.of()), expected, context);
    } catch (SQLException e) {
      throw new AssertionError(context + "\n" + e.getMessage(), e);
    }
  }

  /** One look at the query log for the whole file, since each look takes a tenth of a second. */
  private void assertCosts() {
    List<Case> cases = List.copyOf(queryIds.keySet());
    List<QueryCost> costs = Annex.cluster().costs(List.copyOf(queryIds.values()));
    assertThat(cases)
        .isNotEmpty()
        .allSatisfy(
            given -> {
              QueryCost cost = costs.get(cases.indexOf(given));
              assertThat(cost.partialQueries())
                  .as(cost.sql())
                  .isLessThanOrEqualTo(given.partials());
              if (given.plan().equals("keep")) {
                assertThat(cost.sql()).isEqualTo(text(given));
              }
            });
  }

  private static String text(Case given) {
    String nodes = Annex.cluster().nodes().stream().map(Node::peerAddress).collect(joining(","));
    return given.query().replace("$NODES", nodes);
  }
}
