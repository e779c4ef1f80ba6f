package dev.shardwise.it.lint;

import static dev.shardwise.it.Results.assertSameResult;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.shardwise.it.Case;
import dev.shardwise.it.Fixture;
import dev.shardwise.testkit.QueryResult;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code lint --url --fix} writes, run through the plain vendor driver. */
@Tag("long")
class FixIT {
  private static final String EVERY_OPTIMISATION = "--small-table-rows=0";

  private static final int UNKNOWN_TABLE = 60;
  private static final String USE = "USE school;\n";

  private static final String TABLES =
      """
      CREATE DATABASE $db;
      CREATE TABLE $db.e_l (id UInt32, kind UInt32) ENGINE = MergeTree ORDER BY id;
      CREATE TABLE $db.e AS $db.e_l ENGINE = Distributed(main, $db, e_l, id);
      CREATE TABLE $db.u_l (id UInt32, tier UInt32, note String) ENGINE = MergeTree ORDER BY id;
      CREATE TABLE $db.u AS $db.u_l ENGINE = Distributed(main, $db, u_l, id);
      CREATE VIEW $db.paired AS SELECT e.id AS id FROM $db.e AS e JOIN $db.u AS u ON e.id = u.id;
      """;

  private static Cli tied;
  private static Cli plain;
  private static Cli optimised;
  private static Connection vendor;

  @BeforeAll
  static void fixTheAcceptanceQueries(@TempDir Path folder) throws IOException, SQLException {
    plain = new Cli(folder.resolve("plain"));
    optimised = new Cli(folder.resolve("optimised"));
    tied = new Cli(folder.resolve("tied"));
    for (Case given : Fixture.cases()) {
      tied.write(Cli.file(given), USE + given.query() + "\n");
    }
    plain.writeCases();
    optimised.writeCases();
    for (Cli.Run run :
        List.of(
            plain.run("lint", "--url", Fixture.url(), "--fix", "--fail-on=warning", "queries"),
            tied.run(
                "lint",
                "--url",
                Fixture.url(),
                EVERY_OPTIMISATION,
                "--fix",
                "--fail-on=warning",
                "queries"),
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

  /** Each key has 10 rows of {@code u} in production. In staging it has one, on the first node. */
  @BeforeAll
  static void createProductionAndStaging() {
    Fixture.cluster().executeOnEveryNode(TABLES.replace("$db", "fix_prod"));
    Fixture.cluster().executeOnEveryNode(TABLES.replace("$db", "fix_staging"));
    Fixture.cluster()
        .node(1)
        .execute(
            """
            INSERT INTO fix_prod.e SELECT number, 1 FROM numbers(50);
            INSERT INTO fix_prod.u SELECT number % 50, 1, '' FROM numbers(500);
            INSERT INTO fix_staging.e SELECT number, 1 FROM numbers(10);
            INSERT INTO fix_staging.u_l SELECT number, 1, '' FROM numbers(10);
            """);
  }

  @AfterAll
  static void disconnect() throws SQLException {
    Fixture.cluster()
        .executeOnEveryNode(
            "DROP DATABASE fix_prod; DROP DATABASE fix_staging; DROP DATABASE IF EXISTS fix_later");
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
    String colocated = tied.read(Cli.file(given)).substring(USE.length());
    if (!colocated.equals(tuned)) {
      assertSameResult(QueryResult.of(vendor, colocated), truth, colocated);
    }
    if (!given.query().contains("school")) {
      assertThat(List.of(fixed, tuned)).noneMatch(sql -> sql.contains("school"));
    }
    if (given.plan().equals("keep")) {
      assertThat(fixed).isEqualTo(given.query() + "\n");
    }
  }

  @Test
  void aFixForTheOldAnalyzerReturnsTheRightRowsWithoutTheDatabase(@TempDir Path folder)
      throws IOException, SQLException {
    Cli cli = new Cli(folder);
    cli.writeCases();
    cli.run("lint", "--url", Fixture.url(), "--setting=enable_analyzer=0", "--fix", "queries");

    int checked = 0;
    try (Connection old =
        DriverManager.getConnection(Fixture.plainUrl("school", Fixture.OLD_ANALYZER))) {
      for (Case given : Fixture.cases()) {
        String fixed = cli.read(Cli.file(given));
        if (!given.query().contains("school") && !fixed.equals(given.query() + "\n")) {
          assertThat(fixed).doesNotContain("school");
          assertSameResult(
              QueryResult.of(old, fixed),
              Fixture.truth(given.query(), Fixture.OLD_ANALYZER),
              fixed);
          checked++;
        }
      }
    }
    assertThat(checked).isGreaterThan(40);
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
  void aFixColocatesOnlyWhatIsTrustedThoughTheRowsPassTodaysCheck(@TempDir Path folder)
      throws IOException {
    String sql = "SELECT count() FROM school.student JOIN school.score USING id";
    Cli cli = new Cli(folder);
    cli.write("checked.sql", sql);
    cli.write("trusted.sql", sql);

    cli.run("lint", "--url", Fixture.url(), "--fix", "checked.sql");
    cli.run(
        "lint",
        "--url",
        Fixture.url(),
        "--trust=school.student,school.score",
        "--fix",
        "trusted.sql");

    assertThat(cli.read("checked.sql")).contains("GLOBAL JOIN school.score ");
    assertThat(cli.read("trusted.sql")).contains("score_l").doesNotContain("GLOBAL");
  }

  @Test
  void aFixStaysRightAfterAMisplacedInsert(@TempDir Path folder) throws IOException, SQLException {
    Fixture.cluster().executeOnEveryNode(TABLES.replace("$db", "fix_later"));
    Fixture.cluster()
        .node(1)
        .execute(
            "INSERT INTO fix_later.e SELECT number, 1 FROM numbers(8); INSERT INTO fix_later.u SELECT number, 1, '' FROM numbers(8)");
    Cli cli = new Cli(folder);
    cli.write("a.sql", "SELECT count() FROM fix_later.e a JOIN fix_later.u b ON a.id = b.id");
    cli.run("lint", "--url", Fixture.url(), "--fix", "a.sql");

    Fixture.cluster().node(2).execute("INSERT INTO fix_later.u_l VALUES (0, 1, '')");

    assertThat(count("fix_later", "enable_analyzer=1", cli.read("a.sql"))).isEqualTo("9");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "10 | 500 | SELECT count() FROM e JOIN u ON e.id = u.id",
        "10 | 500 | SELECT count() FROM e a JOIN u b USING (id) WHERE b.tier = 1",
        "10 | 500 | SELECT count() FROM e a RIGHT JOIN u b ON a.id = b.id",
        "10 | 500 | SELECT count() FROM e a JOIN (SELECT id FROM u) b ON a.id = b.id",
        "10 |  50 | SELECT count() FROM e WHERE id IN (SELECT id FROM u)",
        "10 |  50 | WITH known AS (SELECT id FROM u) SELECT count() FROM e WHERE id IN (SELECT id FROM known)",
        "10 | 500 | SELECT count() FROM ${db}.e a JOIN ${db}.u b ON a.id = b.id",
        "10 |  50 | SELECT count() FROM ${db}.e WHERE id IN (SELECT id FROM ${db}.u)",
        "10 |  50 | SELECT count() FROM fix_prod.e WHERE id IN (SELECT id FROM u)",
        "100 | 500 | SELECT count() FROM e a JOIN fix_prod.u b ON a.id = b.id"
      })
  void aFixMadeInProductionMeansTheSameInStaging(
      String inStaging, String inProduction, String sql, @TempDir Path folder)
      throws IOException, SQLException {
    Cli cli = new Cli(folder);
    for (String analyzer : List.of("enable_analyzer=1", "enable_analyzer=0")) {
      cli.write("a.sql", sql);
      Cli.Run run = fixInProduction(cli, "--setting=" + analyzer);
      String fixed = cli.read("a.sql");

      assertThat(run.exitCode()).as(run.toString()).isZero();
      assertThat(fixed).isNotEqualTo(sql);
      assertThat(count("fix_staging", analyzer, fixed)).as(fixed).isEqualTo(inStaging);
      assertThat(count("fix_prod", analyzer, fixed)).as(fixed).isEqualTo(inProduction);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT count() FROM paired",
        "SELECT count() FROM e a WHERE EXISTS (SELECT 1 FROM u b WHERE b.id = a.id)"
      })
  void aRewriteThatNeedsTheDatabaseIsWrittenOnlyWhereTheSourceNamesIt(
      String sql, @TempDir Path folder) throws IOException, SQLException {
    Cli cli = new Cli(folder);
    cli.write("a.sql", sql);
    Cli.Run open = fixInProduction(cli);
    assertThat(open.exitCode()).isEqualTo(1);
    assertThat(open.out()).contains("leaves its database open, so there is no fix");
    assertThat(cli.read("a.sql")).isEqualTo(sql);

    cli.write("a.sql", sql.replace("FROM ", "FROM fix_prod."));
    fixInProduction(cli);
    assertThat(count("fix_staging", "enable_analyzer=1", cli.read("a.sql")))
        .isEqualTo(sql.contains("paired") ? "500" : "50");
  }

  /** Why no fix leaves the database out of a local table's name. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "enable_analyzer=0 | SELECT count() FROM e WHERE id IN (SELECT id FROM u_l)",
        "enable_analyzer=1 | SELECT count() FROM e a JOIN view(SELECT id FROM u_l) b ON a.id = b.id",
        "enable_analyzer=1 | SELECT count() FROM cluster(main, view(SELECT id FROM u_l))"
      })
  void theShardsLookForABareNameInTheirDefaultDatabase(String analyzer, String sql) {
    assertThatThrownBy(() -> count("fix_prod", analyzer, sql))
        .isInstanceOfSatisfying(
            SQLException.class, e -> assertThat(e.getErrorCode()).isEqualTo(UNKNOWN_TABLE))
        .hasMessageContaining("u_l");
  }

  private static Cli.Run fixInProduction(Cli cli, String... options) {
    List<String> call = new ArrayList<>(List.of("lint", "--url", Fixture.plainUrl("fix_prod")));
    call.addAll(List.of("--macro=db=fix_prod", EVERY_OPTIMISATION, "--fix", "a.sql"));
    call.addAll(List.of(options));
    return cli.run(call.toArray(String[]::new));
  }

  private static String count(String database, String setting, String sql) throws SQLException {
    try (Connection connection =
        DriverManager.getConnection(Fixture.plainUrl(database, "clickhouse_setting_" + setting))) {
      return QueryResult.of(connection, sql.replace("${db}", database)).rows().get(0).get(0);
    }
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
