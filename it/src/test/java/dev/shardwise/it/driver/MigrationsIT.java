package dev.shardwise.it.driver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import liquibase.command.CommandScope;
import liquibase.database.Database;
import liquibase.lockservice.LockServiceFactory;
import liquibase.lockservice.MockLockService;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Each tool is given only a URL, and runs a migration with a join that the server refuses. */
@Timeout(120)
@Tag("long")
class MigrationsIT {
  private static final Pair PAIR = Pair.create();

  @TempDir Path folder;

  private final String database = Lab.newName("migrated");
  private final String table = "CREATE TABLE total (n UInt64) ENGINE = MergeTree ORDER BY n;\n";
  private final String backfill =
      "INSERT INTO total SELECT count() FROM lab.%s a JOIN lab.%s b ON a.id = b.id;\n"
          .formatted(PAIR.left(), PAIR.right());

  @BeforeEach
  void writeTheMigrations() throws IOException {
    Lab.cluster().executeOnEveryNode("CREATE DATABASE " + database);
    Files.writeString(folder.resolve("V1__table.sql"), table);
    Files.writeString(folder.resolve("V2__backfill.sql"), backfill);
  }

  private String url() {
    return Lab.node(1).url(database) + "?" + Jdbc.PATIENT;
  }

  private String total() {
    return Lab.node(1).value("SELECT sum(n) FROM " + database + ".total");
  }

  private Flyway flyway(String url) {
    return Flyway.configure()
        .dataSource(url, "default", "")
        .locations("filesystem:" + folder)
        .load();
  }

  @Test
  void flywayGoesOnWhereTheVendorsUrlFailed() {
    Flyway vendors = flyway(Lab.node(1).plainUrl(database));
    assertThatThrownBy(vendors::migrate).hasMessageContaining("288");
    Lab.node(1)
        .execute(
            "ALTER TABLE %s.flyway_schema_history DELETE WHERE NOT success SETTINGS mutations_sync = 1"
                .formatted(database));

    assertThat(flyway(url()).migrate().migrationsExecuted).isEqualTo(1);

    assertThat(total()).isEqualTo(Pair.MATCHES);
    assertThat(flyway(url()).info().pending()).isEmpty();
  }

  @Test
  void springBootMigratesByAFlywayUrlOfItsOwn() {
    Boot.run(
            "spring.datasource.url=" + url(),
            "spring.flyway.enabled=true",
            "spring.flyway.url=" + url(),
            "spring.flyway.user=default",
            "spring.flyway.locations=filesystem:" + folder)
        .close();

    assertThat(total()).isEqualTo(Pair.MATCHES);
  }

  @Test
  void liquibaseRunsEachChangeSetOnce() throws Exception {
    Files.writeString(
        folder.resolve("changelog.sql"),
        "--liquibase formatted sql\n--changeset a:1\n" + table + "--changeset a:2\n" + backfill);

    Jvm.run(
        folder,
        List.of(System.getProperty("java.class.path"), "target/liquibase/*"),
        // Liquibase turns auto-commit off, which the vendor driver would reject.
        List.of(
            LiquibaseTwice.class.getName(),
            url() + "&jdbc_ignore_unsupported_values=true",
            database));

    assertThat(total()).isEqualTo(Pair.MATCHES);
  }

  static final class LiquibaseTwice {
    private LiquibaseTwice() {}

    public static void main(String[] arguments) throws Exception {
      // Otherwise Liquibase reports each command to its makers.
      System.setProperty("liquibase.analytics.enabled", "false");
      for (int run = 0; run < 2; run++) {
        LockServiceFactory.getInstance().register(new NoLock());
        new CommandScope("update")
            .addArgumentValue("url", arguments[0])
            .addArgumentValue("defaultSchemaName", arguments[1])
            .addArgumentValue("changelogFile", "changelog.sql")
            .execute();
      }
    }
  }

  /** The extension's lock needs an update count, which clickhouse-jdbc does not give. */
  public static final class NoLock extends MockLockService {
    @Override
    public boolean supports(Database any) {
      return true;
    }

    @Override
    public int getPriority() {
      return Integer.MAX_VALUE;
    }
  }
}
