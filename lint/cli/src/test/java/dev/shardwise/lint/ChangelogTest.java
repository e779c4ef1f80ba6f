package dev.shardwise.lint;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A Liquibase changelog as the schema. What it runs is in {@code LiquibaseAgreementTest}. */
class ChangelogTest extends ProjectTest {
  private static final String HEADER = "--liquibase formatted sql\n--changeset a:1\n";

  @BeforeEach
  void writeQuery() throws IOException {
    write("a.sql", OFF_KEY);
  }

  private Run lintWith(String schema) {
    return run("lint", "--schema", schema, "--database=school", "--format=json", "a.sql");
  }

  private static String xml(String entries) {
    return "<databaseChangeLog>\n" + entries + "\n</databaseChangeLog>";
  }

  @ParameterizedTest
  @ValueSource(strings = {"db/master.yaml", "db"})
  void theMasterOrItsFolderGivesTheSchemaWithoutItsRollbacks(String schema) throws IOException {
    write(
        "db/master.yaml",
        "databaseChangeLog:\n- property: {name: up, value: up.sql}\n- include: {file: 'classpath:/db/a.xml'}");
    write(
        "db/a.xml",
        xml(
            "<changeSet><sqlFile path='${up}'/><rollback><sqlFile path='undo.sql'/></rollback></changeSet>"));
    write("db/up.sql", read("schema.sql"));
    write("db/undo.sql", "DROP TABLE course");
    write("db/z.sql", "DROP TABLE IF EXISTS other");
    write("db/application.yml", "not: [a changelog");

    Run run = lintWith(schema);

    assertThat(places(run)).containsExactly("a.sql:1:28 double-distributed");
    assertThat(run.err()).isEmpty();
  }

  @Test
  void aJsonChangelogMayBeIndentedWithTabs() throws IOException {
    write(
        "db.json",
        "{\n\t\"databaseChangeLog\": [\n\t\t{\"include\": {\"file\": \"schema.sql\"}}]}");

    assertThat(places(lintWith("db.json"))).containsExactly("a.sql:1:28 double-distributed");
  }

  @Test
  void whatIsNotReadIsNamedWithItsLine() throws IOException {
    write(
        "db.xml",
        xml(
            """
            <include file='schema.sql'/><include file='more.yaml'/>
            <changeSet><createTable tableName='t'/><tagDatabase tag='1'/>
            <sql>SELECT 1;
            ALTER TABLE gone DROP COLUMN a</sql>
            <modifySql/></changeSet>"""));
    write(
        "more.yaml",
        "databaseChangeLog:\n- changeSet:\n    changes:\n    - dropView: {viewName: v}");

    assertThat(lintWith("db.xml").err().lines())
        .satisfiesExactly(
            line -> assertThat(line).contains("more.yaml:4:7: passed over: dropView is not read"),
            line -> assertThat(line).contains("db.xml:3:12: passed over: createTable is not read"),
            line -> assertThat(line).contains("db.xml:6:1: passed over: modifySql is not read"),
            line -> assertThat(line).contains("db.xml:5:1: passed over: school.gone is not in"));
  }

  @Test
  void aFolderWithNoMasterSaysWhenIncludeAllWouldTakeAnotherOrder() throws IOException {
    write("db/2.sql", HEADER + "--property name:model value:student\n" + read("schema.sql"));
    assertThat(lintWith("db").err()).isEmpty();

    write("db/10.sql", HEADER + "CREATE TABLE t AS ${model}");
    assertThat(lintWith("db").err()).hasLineCount(1).contains("includeAll runs 10 before 2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "<include file='db/m.xml'/>                           | m.xml:2:1: include leads back to db/m.xml",
        "<includeAll path='.' relativeToChangelogFile='true'/> | includeAll leads back to db/m.xml",
        "<include file='gone.xml'/>                           | names gone.xml, and there is no such file",
        "<include/>                                           | include has no file",
        "<includeAll path='gone'/>                            | finds no changelog in gone",
        "<changeSet><sqlFile path='gone.sql'/></changeSet>    | names gone.sql",
        "<property name='a' value='${a}'/><include file='${a}'/> | the property a refers to itself",
        "<changeSet>                                          | not well-formed XML"
      })
  void aBrokenChangelogIsRefusedWithItsCause(String entries, String cause) throws IOException {
    write("db/m.xml", xml(entries));

    for (Run run : new Run[] {lintWith("db/m.xml"), lintWith("db")}) {
      assertThat(run.exitCode()).isEqualTo(2);
      assertThat(run.err()).contains(cause);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "m.yaml | databaseChangeLog: [a | m.yaml:1:22: cannot be read",
        "m.yaml | spring: {}            | not a Liquibase changelog",
        "m.yaml | ''                    | not a Liquibase changelog",
        "m.xml  | <project/>            | not a Liquibase changelog"
      })
  void anotherFileIsRefusedWithItsCause(String name, String text, String cause) throws IOException {
    write(name, text);

    assertThat(lintWith(name).err()).contains(cause);
  }

  @Test
  @Timeout(30)
  void includesThatDoubleAtEachLevelAreRefused() throws IOException {
    for (int level = 0; level < 40; level++) {
      write(level + ".xml", xml(("<include file='" + (level + 1) + ".xml'/>").repeat(2)));
    }
    write("40.xml", xml(""));

    assertThat(lintWith("0.xml").err()).contains("past the limit of 10000 includes");
  }

  @Test
  void inALintedChangelogAChangesetEndsAStatement() throws IOException {
    write("a.sql", HEADER + OFF_KEY + "\n--rollback SELECT 1\n--changeset a:2\n" + OFF_KEY);

    assertThat(findings("a.sql"))
        .containsExactly("a.sql:3:28 double-distributed", "a.sql:6:28 double-distributed");
  }
}
