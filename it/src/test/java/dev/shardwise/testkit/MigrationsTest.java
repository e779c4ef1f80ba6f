package dev.shardwise.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Real Flyway and the kit each run a folder on H2, where every file notes that it ran. */
class MigrationsTest {
  private static final String DATABASE = "jdbc:h2:mem:migrations";
  private static final String CALLBACKS =
      " beforeMigrate beforeEachMigrate afterEachMigrate afterVersioned beforeRepeatables"
          + " afterMigrateApplied afterMigrate afterMigrate__b sub/afterMigrate__A";
  private static final Map<String, String> VALUES =
      Map.of("cluster", "main", "Db.Name", "shop", "nested", "${cluster} $1 \\", "empty", "");

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "V10__d V2__c V1_1__b V1__a V1.10__x V1.9__y V003__z V4 V1.0.1__w",
        "z/V1__a a/V2__b a/b/V1_5__c .hidden/V3__d .V4__e",
        "V20240101120000123456789__late V20240101__early V0__zero",
        "R__b R__B R__a_b R__aa R__a-c R__10 R__9 sub/R__ab V2__a__b",
        "V1__a U1__a V2__b U2__b",
        "V1__a B1__old V2__b B2__all V2_1__c V3__d R__v",
        "V1__a seed v2__lower r__lower V3_x V4.__dot Vx__a R1__a R V__a",
        "V1__a V2__b R__c" + CALLBACKS,
        "V1__a" + CALLBACKS,
        "R__c" + CALLBACKS
      })
  void runsTheFilesThatFlywayRunsInItsOrder(String names) throws Exception {
    for (String name : names.split(" ", -1)) {
      write(name + ".sql", note(name));
    }

    assertThat(byTheKit()).isNotEmpty().isEqualTo(byFlyway());
  }

  @Test
  void takesTheSuffixInAnyLetterCaseAndNoOtherSuffix() throws Exception {
    write("V1__a.SQL", note("upper"));
    write("V2__b.sql.bak", note("backup"));

    assertThat(byTheKit()).containsExactly("upper").isEqualTo(byFlyway());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "${cluster}.${db.name}${CLUSTER}${empty}",
        "${nested}",
        "{cluster} $ {cluster} $cluster",
        "$${cluster} $${missing}",
        "$$${cluster} $$$${cluster}",
        "${flyway:filename} ${flyway:table} ${flyway:defaultSchema} ${flyway:workingDirectory}"
      })
  void fillsPlaceholdersAsFlywayDoes(String text) throws Exception {
    write("sub/V1__a.sql", note(text));

    assertThat(byTheKit()).hasSize(1).isEqualTo(byFlyway());
  }

  @ParameterizedTest
  @ValueSource(strings = {"SELECT ${zone}", "SELECT '${zone}'", "-- ${zone}", "/* ${zone} */"})
  void namesAPlaceholderThatHasNoValue(String line) throws Exception {
    write("V1__a.sql", "SELECT 1;\r\n\r\n" + line + "\nSELECT 2");

    assertThatThrownBy(this::byTheKit)
        .isInstanceOf(ClusterException.class)
        .hasMessageContainingAll("V1__a.sql, line 3", "${zone} has no value");
    assertThatThrownBy(this::byFlyway).hasStackTraceContaining("${zone}");
  }

  @Test
  void namesAPlaceholderThatIsNotClosed() throws Exception {
    write("V1__a.sql", "\nSELECT '${cluster'");

    assertThatThrownBy(this::byTheKit).hasMessageContainingAll("line 2", "no closing }");
  }

  @Test
  void aConfFileSwitchesPlaceholdersOff() throws Exception {
    write("V1__a.sql", note("${zone}"));
    write("V1__a.sql.conf", "placeholderReplacement=false\r\nexecuteInTransaction=false\r\n");

    assertThat(byTheKit()).containsExactly("${zone}").isEqualTo(byFlyway());

    write("V1__a.sql.conf", "shouldExecute=false");

    assertThatThrownBy(this::byTheKit).hasMessageContainingAll("V1__a.sql.conf", "shouldExecute");
  }

  @ParameterizedTest
  @CsvSource({"V1__a.sql, sub/V01_0__b.sql, version", "R__a_b.sql, R__a b.sql, description"})
  void refusesTwoFilesThatFlywayCannotTellApart(String one, String other, String what)
      throws Exception {
    write(one, note("one"));
    write(other, note("other"));

    assertThatThrownBy(this::byTheKit).hasMessageContainingAll(one, other, "the same " + what);
    assertThatThrownBy(this::byFlyway).isInstanceOf(FlywayException.class);
  }

  @Test
  void aFileWithABomAndCrlfIsTheSameAsACleanOne() throws Exception {
    String clean = "-- é\n" + note("one\ntwo ${cluster}");
    write("V1__a.sql", clean);
    List<Script> expected = migrations().scripts("d");

    write("V1__a.sql", "\uFEFF" + clean.replace("\n", "\r\n"));

    assertThat(migrations().scripts("d")).isEqualTo(expected);
  }

  @Test
  void namesAFileThatIsNotInUtf8() throws Exception {
    Files.writeString(folder.resolve("V1__a.sql"), note("é"), ISO_8859_1);

    assertThatThrownBy(this::byTheKit).hasMessageEndingWith("V1__a.sql is not in UTF-8");
  }

  @Test
  void refusesAFolderThatIsMissingOrHasNoMigration() throws Exception {
    write("schema.sql", note("not one"));

    assertThatThrownBy(this::byTheKit).hasMessageContaining("has no migration");
    assertThatThrownBy(() -> Migrations.folder(folder.resolve("gone")))
        .hasMessageContainingAll("no folder", "gone");
    assertThatThrownBy(() -> Migrations.resource("no/such"))
        .hasMessage("The folder no/such is not on the class path");
  }

  @Test
  void joinsAFolderFromAJarAndADirectoryOfTheClassPath() throws Exception {
    write("classes/db/m/V2__b.sql", note("directory"));
    Path jar = folder.resolve("m.jar");
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
      for (String name : List.of("m/sub/V10__c", "m/V1__a", "m/V2__b", "more/V3__x")) {
        out.putNextEntry(new JarEntry("db/" + name + ".sql"));
        out.write(note(name).getBytes(UTF_8));
      }
    }
    URL[] roots = {folder.resolve("classes").toUri().toURL(), jar.toUri().toURL()};
    ClassLoader before = Thread.currentThread().getContextClassLoader();

    try (URLClassLoader loader = new URLClassLoader(roots, before)) {
      Thread.currentThread().setContextClassLoader(loader);

      assertThat(run(Migrations.resource("/db/m/")))
          .containsExactly("m/V1__a", "directory", "m/sub/V10__c");
    } finally {
      Thread.currentThread().setContextClassLoader(before);
    }
  }

  @Test
  void theDatabaseMayBeNamedAfterTheMigrations() throws Exception {
    write("V1__a.sql", "SELECT '${flyway:defaultSchema}'");

    assertThat(ShardedCluster.builder().migrations(migrations()).database("shop").spec())
        .isEqualTo(
            ShardedCluster.builder()
                .database("shop")
                .onFirstNode(Script.of("SELECT 'shop'"))
                .spec());
  }

  private static String note(String text) {
    return "INSERT INTO notes.note (text) VALUES ('" + text + "');\n";
  }

  private void write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    Files.writeString(folder.resolve(name), text);
  }

  private Migrations migrations() {
    Migrations migrations = Migrations.folder(folder);
    for (Map.Entry<String, String> value : VALUES.entrySet()) {
      migrations = migrations.withPlaceholder(value.getKey(), value.getValue());
    }
    return migrations;
  }

  private List<String> byTheKit() throws SQLException {
    return run(migrations());
  }

  private static List<String> run(Migrations migrations) throws SQLException {
    return notesOf(
        database -> {
          for (Script script : migrations.scripts("PUBLIC")) {
            for (Script.Statement statement : script.statements()) {
              database.execute(statement.sql());
            }
          }
        });
  }

  private List<String> byFlyway() throws SQLException {
    return notesOf(
        unused ->
            Flyway.configure()
                .dataSource(DATABASE, "", "")
                .locations("filesystem:" + folder)
                .placeholders(VALUES)
                .load()
                .migrate());
  }

  private interface Run {
    void on(Statement database) throws SQLException;
  }

  /** The database is new each time, since it ends with its last connection. */
  private static List<String> notesOf(Run run) throws SQLException {
    try (Connection connection = DriverManager.getConnection(DATABASE, "", "");
        Statement database = connection.createStatement()) {
      database.execute(
          "CREATE SCHEMA notes; CREATE TABLE notes.note (id INT AUTO_INCREMENT, text VARCHAR)");
      run.on(database);
      List<String> notes = new ArrayList<>();
      try (ResultSet rows = database.executeQuery("SELECT text FROM notes.note ORDER BY id")) {
        while (rows.next()) {
          notes.add(rows.getString(1));
        }
      }
      return notes;
    }
  }
}
