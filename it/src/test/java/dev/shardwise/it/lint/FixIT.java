package dev.shardwise.it.lint;

import static dev.shardwise.it.Results.assertSameResult;
import static org.assertj.core.api.Assertions.assertThat;

import dev.shardwise.it.Case;
import dev.shardwise.it.Fixture;
import dev.shardwise.testkit.QueryResult;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What {@code lint --url --fix} writes, run through the plain vendor driver. */
class FixIT {
  private static final String EVERY_OPTIMISATION = "--small-table-rows=0";

  private static Cli plain;
  private static Cli optimised;
  private static Connection vendor;

  @BeforeAll
  static void fixTheAcceptanceQueries(@TempDir Path folder) throws IOException, SQLException {
    plain = new Cli(folder.resolve("plain"));
    optimised = new Cli(folder.resolve("optimised"));
    plain.writeCases();
    optimised.writeCases();
    for (Cli.Run run :
        List.of(
            plain.run("lint", "--url", Fixture.url(), "--fix", "--fail-on=warning", "queries"),
            optimised.run(
                "lint",
                "--url",
                Fixture.plainUrl("school"),
                EVERY_OPTIMISATION,
                "--fix",
                "--fail-on=warning",
                "queries"))) {
      assertThat(run.exitCode()).as(run.toString()).isZero();
    }
    vendor = DriverManager.getConnection(Fixture.plainUrl("school"));
  }

  @AfterAll
  static void disconnect() throws SQLException {
    vendor.close();
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("dev.shardwise.it.Fixture#cases")
  void aFixedFileReturnsTheRightRows(Case given) throws IOException, SQLException {
    QueryResult truth = Fixture.truth(given.query());
    String fixed = plain.read(Cli.file(given));
    String tuned = optimised.read(Cli.file(given));

    assertSameResult(QueryResult.of(vendor, fixed), truth, fixed);
    if (!tuned.equals(fixed)) {
      assertSameResult(QueryResult.of(vendor, tuned), truth, tuned);
    }
    if (given.plan().equals("keep")) {
      assertThat(fixed).isEqualTo(given.query() + "\n");
    }
  }

  @Test
  void nothingIsLeftToFix() {
    assertThat(plain.run("lint", "--url", Fixture.url(), "--diff", "queries").out()).isEmpty();
    assertThat(
            optimised
                .run("lint", "--url", Fixture.url(), EVERY_OPTIMISATION, "--diff", "queries")
                .out())
        .isEmpty();
  }

  @Test
  void onlyTablesWhoseRowsPassTheCheckAreColocated(@TempDir Path folder) throws IOException {
    Cli cli = new Cli(folder);
    cli.write("placed.sql", "SELECT count() FROM student JOIN score USING id");
    cli.write("misplaced.sql", "SELECT count() FROM student JOIN imported USING id");

    cli.run("lint", "--url", Fixture.url(), "--fix", ".");

    assertThat(cli.read("placed.sql")).contains("score_l").doesNotContain("GLOBAL");
    assertThat(cli.read("misplaced.sql")).contains("GLOBAL JOIN imported ");
  }

  @Test
  void positionalParametersKeepTheirMeaning(@TempDir Path folder) throws IOException, SQLException {
    String sql =
        "SELECT s.id, title FROM student s JOIN course k ON s.cls = k.course WHERE k.teacher > ? AND s.id < ?";
    Cli cli = new Cli(folder);
    cli.write("a.sql", sql);

    assertThat(
            cli.run("lint", "--url", Fixture.url(), EVERY_OPTIMISATION, "--fix", "a.sql")
                .exitCode())
        .isZero();

    try (PreparedStatement statement = vendor.prepareStatement(cli.read("a.sql"))) {
      statement.setInt(1, 9);
      statement.setInt(2, 50);
      assertSameResult(
          QueryResult.of(statement.executeQuery()),
          Fixture.truth(sql.replace("> ?", "> 9").replace("< ?", "< 50")),
          cli.read("a.sql"));
    }
  }
}
