package dev.shardwise.it.driver;

import static dev.shardwise.it.driver.Jdbc.value;
import static org.assertj.core.api.Assertions.assertThat;

import dev.shardwise.driver.catalog.LiveCatalog;
import dev.shardwise.driver.lookup.ErrorCodes;
import dev.shardwise.it.Fixture;
import dev.shardwise.rewriter.catalog.Catalog;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.catalog.ViewAccess;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the catalog says of a view's rights, beside what the server does. */
class ViewAccessIT {
  private static final Map<String, String> LOGINS =
      Map.of(
          "admin",
          "user=default",
          "readonly",
          Fixture.as(Lab.LENIENT),
          "narrow",
          Fixture.as(Lab.NARROW),
          "narrow, old analyzer",
          Fixture.as(Lab.NARROW) + "&" + Fixture.OLD_ANALYZER,
          "narrow readonly",
          Fixture.as(Lab.NARROW_READONLY),
          "filtered",
          Fixture.as(Lab.FILTERED),
          "filtered, old analyzer",
          Fixture.as(Lab.FILTERED) + "&" + Fixture.OLD_ANALYZER,
          "filtered, old defaults",
          Fixture.as(Lab.FILTERED) + "&clickhouse_setting_compatibility=24.8",
          "partial", // The old analyzer wants a grant on columns of a subquery that nothing reads.
          Fixture.as(Lab.PARTIAL) + "&" + Fixture.OLD_ANALYZER);

  private static final Map<String, LiveCatalog> CATALOGS = new HashMap<>();

  @BeforeAll
  static void createViews() {
    Lab.cluster()
        .executeOnEveryNode(
            """
            CREATE TABLE filtered_l (id UInt32, x UInt32) ENGINE = MergeTree ORDER BY id;
            CREATE TABLE filtered AS filtered_l ENGINE = Distributed(main, lab, filtered_l, id)
            """);
    Lab.node(1)
        .execute(
            """
            INSERT INTO filtered_l SELECT number, number FROM numbers(10);
            CREATE TABLE secret_l ENGINE = Memory AS SELECT id, x FROM filtered_l;
            CREATE VIEW ordinary AS SELECT id, x FROM filtered_l WHERE x < 9;
            CREATE VIEW invoker SQL SECURITY INVOKER AS SELECT id, x FROM filtered_l;
            CREATE VIEW definer DEFINER = default SQL SECURITY DEFINER AS SELECT id FROM filtered_l;
            CREATE VIEW unchecked SQL SECURITY NONE AS SELECT id FROM filtered_l;
            CREATE VIEW guarded AS SELECT id FROM filtered_l WHERE x < 9;
            CREATE VIEW over_guarded AS SELECT id FROM guarded;
            CREATE VIEW over_columns AS SELECT id, x FROM secret_l;
            CREATE VIEW joined AS SELECT a.id AS id FROM filtered a JOIN filtered b ON a.x = b.x;
            CREATE VIEW guarded_join AS SELECT a.id AS id FROM filtered a JOIN filtered b ON a.x = b.x;
            CREATE VIEW by_id AS SELECT id FROM filtered WHERE id < {most:UInt32}
              AND x IN (SELECT x FROM filtered WHERE x NOT IN {but:Array(UInt32)} AND {day:Date} < today());
            CREATE VIEW guarded_by_id AS SELECT id FROM filtered_l WHERE id < {most:UInt32};
            CREATE VIEW with_key AS SELECT encrypt('aes-128-ecb', 'a', '0123456789abcdef') AS id
            """);
  }

  @AfterAll
  static void closeCatalogs() {
    CATALOGS.values().forEach(LiveCatalog::close);
  }

  /** The last two columns are the rows of the view and of its definition, or the error of each. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          admin           | ordinary     | SAME         | 9         | 9
          admin           | invoker      | SAME         | 10        | 10
          admin           | guarded      | SAME         | 9         | 9
          readonly        | ordinary     | SAME         | 9         | 9
          narrow          | ordinary     | SAME         | 9         | 9
          narrow          | guarded      | SAME         | 9         | 9
          narrow readonly | ordinary     | SAME         | 9         | 9
          filtered        | ordinary     | SAME         | 5         | 5
          filtered        | over_guarded | SAME         | 3         | 3
          filtered        | guarded      | ROW_POLICY   | 3         | 5
          narrow readonly | guarded      | ROW_POLICY   | 3         | 9
          filtered        | definer      | OTHER_RIGHTS | 10        | 5
          filtered        | unchecked    | OTHER_RIGHTS | 10        | 5
          partial         | ordinary     | NOT_GRANTED  | error 497 | 9
          partial         | invoker      | NOT_GRANTED  | 10        | 10
          partial         | over_columns | NOT_GRANTED  | 10        | error 497
          """)
  void itIsTheSameOnlyWhereTheServerAgrees(
      String user, String view, ViewAccess expected, String ofView, String ofDefinition)
      throws SQLException {
    LiveCatalog catalog = catalog(user);
    Table table = table(catalog, view);

    assertThat(catalog.access(table)).isEqualTo(expected);
    try (Connection plain = catalog.connect()) {
      assertThat(rows(plain, view)).isEqualTo(ofView);
      assertThat(rows(plain, "(" + ((Engine.View) table.engine()).select() + ")"))
          .isEqualTo(ofDefinition);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          admin                  | joined        | SAME
          readonly               | joined        | SAME
          narrow                 | joined        | SAME
          narrow, old analyzer   | joined        | SAME
          narrow readonly        | joined        | UNKNOWN
          filtered               | guarded_join  | ROW_POLICY
          filtered, old analyzer | guarded_join  | ROW_POLICY
          readonly               | guarded_join  | ROW_POLICY
          admin                  | by_id         | SAME
          narrow                 | by_id         | SAME
          narrow, old analyzer   | by_id         | SAME
          filtered               | by_id         | SAME
          filtered               | guarded_by_id | ROW_POLICY
          filtered, old analyzer | guarded_by_id | ROW_POLICY
          filtered, old defaults | guarded_by_id | ROW_POLICY
          admin                  | with_key      | UNKNOWN
          """)
  void aViewThatCannotRunAsItStandsIsJudgedToo(String user, String view, ViewAccess expected)
      throws SQLException {
    assertThat(catalog(user).access(table(catalog(user), view))).isEqualTo(expected);
  }

  @Test
  void aParameterizedViewHasItsDefinition() throws SQLException {
    assertThat(table(catalog("narrow"), "guarded_by_id").engine())
        .isEqualTo(new Engine.View("SELECT id FROM lab.filtered_l WHERE id < {most:UInt32}"));
  }

  @Test
  void aChangeOfSqlSecurityIsSeen() throws Exception {
    Lab.node(1).execute("CREATE VIEW changing AS SELECT id FROM filtered_l");
    try (LiveCatalog catalog =
        LiveCatalog.open(Lab.url("shardwise.catalog_refresh=100ms"), new Properties())) {
      assertThat(catalog.access(table(catalog, "changing"))).isEqualTo(ViewAccess.SAME);

      Lab.node(1).execute("ALTER TABLE changing MODIFY SQL SECURITY NONE");
      Jdbc.eventually(
          "other rights",
          () -> catalog.access(table(catalog, "changing")) == ViewAccess.OTHER_RIGHTS);
    }
  }

  private static LiveCatalog catalog(String user) throws SQLException {
    if (!CATALOGS.containsKey(user)) {
      CATALOGS.put(user, LiveCatalog.open(Lab.url(LOGINS.get(user)), new Properties()));
    }
    return CATALOGS.get(user);
  }

  private static Table table(Catalog catalog, String name) {
    return catalog.table(new TableName("lab", name)).orElseThrow();
  }

  private static String rows(Connection connection, String source) {
    try {
      return value(connection, "SELECT uniqExact(id) FROM " + source);
    } catch (SQLException e) {
      return "error " + ErrorCodes.of(e);
    }
  }
}
