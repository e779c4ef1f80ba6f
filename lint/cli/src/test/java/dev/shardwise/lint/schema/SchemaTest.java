package dev.shardwise.lint.schema;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shardwise.lint.text.Workspace;
import dev.shardwise.rewriter.Session;
import dev.shardwise.rewriter.catalog.Catalog;
import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.Presence;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.catalog.TableName;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SchemaTest {
  private static final String LOCAL = "CREATE TABLE t (a UInt8) ENGINE = MergeTree ORDER BY a;\n";

  @TempDir Path folder;

  private final List<String> warnings = new ArrayList<>();

  private OfflineCatalog load(String... namesAndTexts) throws IOException {
    for (int i = 0; i < namesAndTexts.length; i += 2) {
      Path file = folder.resolve(namesAndTexts[i]);
      Files.createDirectories(file.getParent());
      Files.writeString(file, namesAndTexts[i + 1]);
    }
    return loadFile(folder);
  }

  private OfflineCatalog loadFile(Path fileOrFolder) {
    return new SchemaLoader(
            new Workspace(folder, StandardCharsets.UTF_8),
            "db",
            Map.of("cluster", "main", "app", "db"),
            warnings::add)
        .load(List.of(fileOrFolder), null);
  }

  private static Table table(Catalog catalog, String name) {
    return catalog.table(new TableName("db", name)).orElseThrow();
  }

  private static List<String> columns(Catalog catalog, String name) {
    return table(catalog, name).columns().stream()
        .map(
            c ->
                c.name()
                    + " "
                    + c.type()
                    + (c.kind() == Column.Kind.ORDINARY ? "" : " " + c.kind()))
        .toList();
  }

  private static String add(String column) {
    return "ALTER TABLE t ADD COLUMN " + column + " UInt8";
  }

  @Test
  void aSnapshotKeepsSortingKeysAndTheSourcesOfDictionaries() throws IOException {
    Catalog declared =
        load(
            "tables.sql",
            """
            CREATE TABLE t (a UInt8, b UInt8) ENGINE = ReplacingMergeTree PRIMARY KEY a ORDER BY (a, b % 2);
            CREATE DICTIONARY d (a UInt64) PRIMARY KEY a SOURCE(CLICKHOUSE(TABLE 't')) LAYOUT(FLAT()) LIFETIME(0)
            """);
    String snapshot =
        SnapshotWriter.write(
            declared, Session.in("db"), Map.of(), Map.of(), declared.tables("db"), t -> {});
    Files.delete(folder.resolve("tables.sql"));
    Catalog restored = loadFile(Files.writeString(folder.resolve("snapshot.json"), snapshot));

    assertThat(table(restored, "t").engine())
        .isEqualTo(new Engine.Plain("ReplacingMergeTree", List.of("a"), List.of("a", "b % 2")));
    assertThat(table(restored, "d").engine())
        .isEqualTo(new Engine.Lookup("Dictionary", List.of(new TableName("db", "t"))));
  }

  @Test
  void migrationsRunInFlywaysOrder() throws IOException {
    Catalog catalog =
        load(
            "R__views.sql", add("f"),
            "a/V10__ten.sql", add("e"),
            "V2__two.sql", add("d"),
            "U2__undo.sql", "DROP TABLE t",
            "V1_10__later.sql", add("c"),
            "V1.2__sooner.sql", add("b"),
            "z/V1__first.sql", LOCAL);
    assertThat(table(catalog, "t").columns())
        .map(Column::name)
        .containsExactly("a", "b", "c", "d", "e", "f");
    assertThat(warnings).isEmpty();
  }

  @Test
  void aBaselineMigrationReplacesTheVersionsUpToIt() throws IOException {
    Catalog catalog =
        load(
            "V1__a.sql",
            "CREATE TABLE old (a UInt8)",
            "V2__b.sql",
            add("x"),
            "B2__all.sql",
            LOCAL,
            "V3__c.sql",
            add("b"));
    assertThat(catalog.tables("db")).hasSize(1);
    assertThat(columns(catalog, "t")).containsExactly("a UInt8", "b UInt8");
  }

  @Test
  void otherToolsMigrationsRunByNumberAndWithoutTheirRollbacks() throws IOException {
    Catalog catalog =
        load(
            "9_a.up.sql",
            LOCAL,
            "9_a.down.sql",
            "DROP TABLE t",
            "10_b.sql",
            add("b") + ";\n-- +goose Down\nDROP TABLE t;");
    assertThat(columns(catalog, "t")).containsExactly("a UInt8", "b UInt8");
  }

  @Test
  void macrosPlaceholdersAndOnClusterAreFollowed() throws IOException {
    Catalog catalog =
        load(
            "s.sql",
            """
            CREATE TABLE ${app}.t ON CLUSTER '{cluster}' (a UInt8) ENGINE = ReplicatedMergeTree('/all', '{replica}') ORDER BY a;
            create table if not exists d on cluster {cluster} as t engine Distributed('{cluster}', currentDatabase(), t, a % 4);
            CREATE TABLE e ON CLUSTER my-cluster ENGINE = Distributed(my-cluster, db, t);
            CREATE TABLE here (a UInt8) ENGINE = Memory;
            GRANT SELECT ON *.* TO x; INSERT INTO t VALUES (1); CREATE USER u; SYSTEM RELOAD CONFIG;
            """);
    assertThat(table(catalog, "d").engine())
        .isEqualTo(new Engine.Distributed("main", new TableName("db", "t"), "a % 4"));
    assertThat(columns(catalog, "e")).containsExactly("a UInt8");
    assertThat(catalog.distributedOver(new TableName("db", "t"))).hasSize(2);
    assertThat(catalog.presence(new TableName("db", "t"), "main", null))
        .isEqualTo(Presence.EVERY_NODE);
    assertThat(catalog.presence(new TableName("db", "here"), "main", null))
        .isEqualTo(Presence.SOME_NODES);
    assertThat(warnings).isEmpty();
  }

  @Test
  void renameExchangeReplaceAndDropAreFollowed() throws IOException {
    Catalog catalog =
        load(
            "s.sql",
            """
            CREATE TABLE a (a UInt8); CREATE TABLE b (b UInt8); CREATE TABLE c (c UInt8); CREATE TABLE gone.x (x UInt8);
            CREATE TABLE IF NOT EXISTS a (ignored UInt8);
            CREATE OR REPLACE TABLE b (replaced UInt8);
            EXCHANGE TABLES a AND db.b ON CLUSTER main;
            RENAME TABLE a TO d, c TO a ON CLUSTER main;
            CREATE VIEW v AS SELECT 1; DROP VIEW IF EXISTS v ON CLUSTER main SYNC; DROP DATABASE gone;
            DETACH TABLE d; ATTACH TABLE d;
            """);
    assertThat(catalog.tables("db"))
        .map(table -> table.name().table() + ":" + table.columns().get(0).name())
        .containsExactlyInAnyOrder("a:c", "b:a", "d:replaced");
    assertThat(catalog.tables("gone")).isEmpty();
  }

  @Test
  void aColumnOfNoStatedTypeMatchesNoOtherTablesColumn() throws IOException {
    Catalog catalog =
        load(
            "s.sql",
            "CREATE TABLE a (k DEFAULT toInt32(1)); CREATE TABLE b (k DEFAULT toInt64(1))");
    assertThat(columns(catalog, "a")).isNotEqualTo(columns(catalog, "b"));
  }

  @Test
  void viewsAndDictionariesGetTheirEngines() throws IOException {
    Catalog catalog =
        load(
            "s.sql",
            LOCAL
                + """
                CREATE VIEW v AS SELECT a FROM t;
                CREATE MATERIALIZED VIEW m TO db.t AS SELECT a FROM v;
                CREATE MATERIALIZED VIEW n ENGINE = SummingMergeTree ORDER BY a POPULATE AS SELECT a FROM t;
                CREATE DICTIONARY d (k UInt64, v String EXPRESSION toString(k)) PRIMARY KEY k SOURCE(NULL()) LAYOUT(FLAT());
                CREATE TABLE r AS remote('node', db.t);
                """);
    assertThat(table(catalog, "v").engine()).isEqualTo(new Engine.View("SELECT a FROM `db`.t"));
    assertThat(table(catalog, "m").engine())
        .isEqualTo(new Engine.Proxy("MaterializedView", new TableName("db", "t")));
    assertThat(table(catalog, "n").engine())
        .isEqualTo(new Engine.Plain("SummingMergeTree", List.of("a")));
    assertThat(columns(catalog, "d")).containsExactly("k UInt64", "v String");
    assertThat(table(catalog, "r").engine()).isInstanceOf(Engine.Opaque.class);
  }

  @Test
  void strayTextOrAMissingSemicolonHidesNoTableSilently() throws IOException {
    load(
        "s.sql",
        LOCAL
            + "note CREATE TABLE a (a UInt8);\nCREATE TABLE b (a UInt8) ENGINE = Memory\ncreate table c (a UInt8)");

    assertThat(warnings)
        .containsExactly(
            "s.sql:2:1: passed over: no statement starts with 'note'",
            "s.sql:3:1: passed over: a semicolon is missing before the next create");
  }

  @Test
  void whatCannotBeFollowedIsNamedWithItsLine() throws IOException {
    load(
        "s.sql",
        LOCAL
            + "-- later\nALTER TABLE typo DROP COLUMN a;\nCREATE TABLE (;\nCREATE TABLE ${x}.y (a UInt8)");
    assertThat(warnings)
        .containsExactly(
            "s.sql:3:1: passed over: db.typo is not in the schema",
            "s.sql:4:1: passed over: expected a name at '('",
            "s.sql: ${x} has no value; give --macro x=VALUE");
  }
}
