package dev.shardwise.it.driver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shardwise.driver.catalog.CatalogView;
import dev.shardwise.driver.catalog.LiveCatalog;
import dev.shardwise.driver.catalog.SharedCatalog;
import dev.shardwise.driver.config.Address;
import dev.shardwise.driver.config.Config;
import dev.shardwise.driver.lookup.ConnectionSource;
import dev.shardwise.it.Fixture;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.catalog.ViewAccess;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** SQL functions, ALIAS columns and views, as the driver's statements see them. */
class StoredExpressionsIT {
  private final String name = Lab.newName("stored");
  private SharedCatalog shared;

  @BeforeEach
  void openAsTheLeastUser() throws SQLException {
    Address address =
        Address.of(
            Lab.url(Fixture.as(Lab.NARROW_READONLY), "shardwise.catalog_refresh=1h"),
            new Properties());
    shared = new SharedCatalog(Config.of(address.options()).limits());
    shared.resume(ConnectionSource.at(address), () -> {});
  }

  @AfterEach
  void close() {
    shared.suspend().run();
    Lab.node(1).execute("DROP FUNCTION IF EXISTS " + name);
  }

  @Test
  void aFunctionIsFoundTheMomentItIsMade() {
    assertThat(statement().sqlFunction("hostName")).isEmpty();
    Lab.node(1).execute("CREATE FUNCTION " + name + " AS x -> x IN (SELECT 1)");

    assertThat(statement().sqlFunction(name)).contains("x -> (x IN (SELECT 1))");
  }

  @Test
  void namesThatWereAskedBeforeCostNoLookup() {
    statement().version();
    long before = shared.lookupCount();
    for (int i = 0; i < 20; i++) {
      CatalogView statement = statement();
      assertThat(List.of("hostName", "rand", "dictGet"))
          .allMatch(builtIn -> statement.sqlFunction(builtIn).isEmpty());
    }

    assertThat(shared.lookupCount() - before).isEqualTo(1);
  }

  @Test
  void aFunctionIsReadAgainAfterDdlAndAfterAnError() {
    Lab.node(1).execute("CREATE FUNCTION " + name + " AS (x -> 1)");
    assertThat(statement().sqlFunction(name)).contains("x -> 1");

    Lab.node(1).execute("CREATE OR REPLACE FUNCTION " + name + " AS lambda(tuple(x, y), 2)");
    shared.tablesChanged();
    assertThat(statement().sqlFunction(name)).contains("(x, y) -> 2");

    Lab.node(1).execute("DROP FUNCTION " + name);
    statement().readAgain(Set.of());
    assertThat(statement().sqlFunction(name)).isEmpty();
  }

  @Test
  void anotherClientsChangeIsSeenAtTheNextRefresh() throws Exception {
    try (LiveCatalog catalog =
        LiveCatalog.open(Lab.url("shardwise.catalog_refresh=100ms"), new Properties())) {
      assertThat(catalog.sqlFunction(name)).isEmpty();
      Lab.node(1).execute("CREATE FUNCTION " + name + " AS () -> 1");

      Jdbc.eventually("the function", () -> catalog.sqlFunction(name).isPresent());
      assertThat(catalog.sqlFunctions()).containsEntry(name, "() -> 1");
    }
  }

  @Test
  void onlyAnAliasThatTheServerShowsWholeHasAnExpression() {
    Lab.node(1)
        .execute(
            """
            CREATE TABLE %s (id UInt32, next UInt64 ALIAS id + 1, twice UInt64 MATERIALIZED id * 2,
              sealed String ALIAS encrypt('aes-128-ecb', toString(id), '0123456789abcdef'))
            ENGINE = Memory
            """
                .formatted(name));
    CatalogView catalog = statement();
    Table table = catalog.table(new TableName("lab", name)).orElseThrow();

    assertThat(table.columns())
        .map(column -> catalog.aliasExpression(table, column.name()).orElse(""))
        .containsExactly("", "id + 1", "", "");
  }

  @Test
  void rightsAreCheckedOnceAndDoNotHoldUnderOtherRoles() {
    Lab.node(1).execute("CREATE VIEW " + name + " AS SELECT dummy FROM system.one");
    Table view = statement().table(new TableName("lab", name)).orElseThrow();
    assertThat(statement().access(view)).isEqualTo(ViewAccess.SAME);

    long before = shared.lookupCount();
    assertThat(statement().access(view)).isEqualTo(ViewAccess.SAME);
    assertThat(shared.lookupCount()).isEqualTo(before);

    CatalogView afterSetRole = statement();
    afterSetRole.assumeOtherRoles();
    assertThat(afterSetRole.access(view)).isEqualTo(ViewAccess.UNKNOWN);
  }

  private CatalogView statement() {
    return shared.view(
        Duration.ofMinutes(1), Duration.ofMinutes(1), Duration.ofMinutes(1), () -> false);
  }
}
