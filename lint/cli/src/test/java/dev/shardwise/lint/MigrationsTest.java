package dev.shardwise.lint;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that are both the schema and its sources. */
class MigrationsTest extends ProjectTest {
  private static final String OLD =
      """
      CREATE TABLE old_l (id UInt32) ENGINE = MergeTree ORDER BY id;
      CREATE TABLE old AS old_l ENGINE = Distributed(main, school, old_l, rand());
      """;
  private static final String COPY =
      "INSERT INTO score_l SELECT id, 10, 0 FROM old WHERE id NOT IN (SELECT id FROM student);\n";
  private static final String ACCOUNTS =
      """
      CREATE TABLE account_l (id UInt32, at DateTime, sign Int8) ENGINE = %s;
      CREATE TABLE account AS account_l ENGINE = Distributed(main, school, account_l, %s);
      """;

  private List<String> ofMigrations() {
    return findings("--schema=db", "db");
  }

  @Test
  void aTableThatIsDroppedLaterIsKnownUntilThen() throws IOException {
    write("db/V1__old.sql", OLD);
    write("db/V2__copy.sql", COPY + "DROP TABLE old;\n" + COPY);

    assertThat(ofMigrations())
        .containsExactly(
            "db/V2__copy.sql:1:56 double-distributed", "db/V2__copy.sql:3:43 unknown-table");
  }

  @Test
  void aTableThatIsMadeLaterIsNot() throws IOException {
    write("db/V1__copy.sql", COPY);
    write("db/V2__old.sql", OLD);

    assertThat(ofMigrations()).containsExactly("db/V1__copy.sql:1:43 unknown-table");
  }

  @Test
  void filesWithNoOrderMeetTheWholeSchema() throws IOException {
    write("db/copy.sql", COPY);
    write("db/old.sql", OLD);

    assertThat(ofMigrations()).containsExactly("db/copy.sql:1:56 double-distributed");
  }

  @ParameterizedTest
  @CsvSource({
    "V1__old.sql, U1__old.sql, V2__drop.sql",
    "1_old.up.sql, 1_old.down.sql, 2_drop.up.sql"
  })
  void anUndoMeetsWhatItsMigrationLeft(String up, String down, String later) throws IOException {
    write("db/" + up, OLD);
    write("db/" + down, COPY);
    write("db/" + later, "DROP TABLE old");

    assertThat(ofMigrations()).containsExactly("db/" + down + ":1:56 double-distributed");
  }

  @Test
  void aChangelogHasMomentsToo() throws IOException {
    write(
        "db/log.sql",
        "--liquibase formatted sql\n--changeset a:1\n"
            + OLD
            + "--changeset a:2\n"
            + COPY
            + "--changeset a:3\nDROP TABLE old;\n");

    assertThat(findings("--schema=db/log.sql", "db"))
        .containsExactly("db/log.sql:6:56 double-distributed");
  }

  @Test
  void aFixDoesNotMoveAStatementPastTheDrop() throws IOException {
    write("db/V1__all.sql", OLD + COPY.repeat(30) + "DROP TABLE old;\n");

    assertThat(findings("--schema=db", "--fix", "db")).isEmpty();
  }

  @Test
  void aMutationIsJudgedByWhatItsTableWasThen() throws IOException {
    write(
        "db/V1__all.sql",
        OLD
            + "ALTER TABLE old DELETE WHERE id = 1;\nDROP TABLE old;\nRENAME TABLE old_l TO old;\nDELETE FROM old WHERE id = 2;");

    assertThat(ofMigrations()).containsExactly("db/V1__all.sql:3:13 distributed-mutation");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "ReplacingMergeTree ORDER BY id                       | rand()                   | 1",
        "ReplacingMergeTree(at) ORDER BY id                   | cityHash64(id, at)       | 1",
        "CollapsingMergeTree(sign) ORDER BY (id, toDate(at))  | toUInt32(at)             | 1",
        "CollapsingMergeTree(sign) ORDER BY (id, toDate(at))  | cityHash64(toDate(at))   | 0",
        "ReplicatedReplacingMergeTree ORDER BY (at, id)       | sipHash64(`id`) % 7      | 0",
        "SummingMergeTree ORDER BY id                         | rand()                   | 0",
        "MergeTree ORDER BY id                                | rand()                   | 0"
      })
  void aKeyMustKeepVersionsTogether(String engine, String key, int count) throws IOException {
    write("db/V1__accounts.sql", ACCOUNTS.formatted(engine, key));
    List<String> expected = Collections.nCopies(count, "db/V1__accounts.sql:2:44 split-versions");

    assertThat(ofMigrations()).isEqualTo(expected);
    assertThat(findings("db")).as("before it is in the schema").isEqualTo(expected);
  }

  @Test
  void aKeyThatALaterMigrationMendsIsNoFinding() throws IOException {
    write("db/V1__accounts.sql", ACCOUNTS.formatted("ReplacingMergeTree ORDER BY id", "rand()"));
    write(
        "db/V2__key.sql",
        "CREATE OR REPLACE TABLE account AS account_l ENGINE = Distributed(main, school, account_l, id)");

    assertThat(ofMigrations()).isEmpty();
    assertThat(findings("--schema=db", "db/V1__accounts.sql")).isEmpty();
  }

  @Test
  void aCommentSuppressesIt() throws IOException {
    write(
        "a.sql",
        ACCOUNTS.formatted(
            "ReplacingMergeTree ORDER BY id", "/* shardwise: ignore split-versions */ rand()"));

    assertThat(findings("a.sql")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"split-versions", "shared-keeper-path"})
  void theExampleOfItsPageBreaksTheRuleAndTheFixDoesNot(String rule) throws IOException {
    String[] page =
        Files.readString(Path.of("../../docs/rules", rule + ".md"))
            .replace(" db,", " school,")
            .split("```(sql)?", -1);
    write("example.sql", page[1]);
    write("fix.sql", page[3]);

    assertThat(findings("example.sql")).singleElement().asString().endsWith(rule);
    assertThat(findings("fix.sql")).isEmpty();
  }
}
