package dev.shardwise.lint;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which runs pass. */
class OutcomeTest extends ProjectTest {
  private static final String UNREADABLE = "SELECT name FROM student s JOIN ON 1";

  @Test
  void aRunThatCouldReadNoStatementDoesNotPassAndGivesNoBaseline() throws IOException {
    write("a.sql", "SET max_threads = 1;\n" + UNREADABLE);

    Run run = lint("--write-baseline=baseline.json", "a.sql");

    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err()).contains("no statement could be read");
    assertThat(run.out()).contains("warning[unparsed]");
    assertThat(project.resolve("baseline.json")).doesNotExist();
  }

  @Test
  void oneThatReadSomeOrHadNoneToReadDoes() throws IOException {
    write("a.sql", UNREADABLE + ";\nSELECT 1");
    write("A.java", "class A {}");

    assertThat(lint("a.sql").exitCode()).isZero();
    assertThat(lint("A.java").exitCode()).isZero();
  }

  @Test
  void soDoesOneWhoseUnreadStatementsWereAccepted() throws IOException {
    write("a.sql", UNREADABLE);
    write("b.sql", "SELECT 1");
    lint("--write-baseline=baseline.json", "a.sql", "b.sql");

    assertThat(lint("--baseline=baseline.json", "a.sql").exitCode()).isZero();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        OFF_KEY,
        "SELECT name FROM student s GLOBAL RIGHT JOIN course k ON s.cls = k.course",
        "SELECT name FROM student s WHERE EXISTS (SELECT 1 FROM score c WHERE c.id = s.id)"
      })
  void theDriversProfilePassesWhatTheDriverMends(String sql) throws IOException {
    write("a.sql", sql);

    assertThat(lint("a.sql").exitCode()).isEqualTo(1);
    assertThat(findings("--profile=driver", "a.sql")).isEmpty();
  }

  @Test
  void andFailsOnWhatItCannot() throws IOException {
    write("a.sql", OFF_KEY + ";\nALTER TABLE student DELETE WHERE id = 7");

    assertThat(findings("--profile=DRIVER", "a.sql"))
        .containsExactly("a.sql:2:13 distributed-mutation");
    assertThat(lint("--profile=driver", "a.sql").exitCode()).isEqualTo(1);
  }

  @Test
  void whatTheDriverWouldRefuseIsThenAnError() throws IOException {
    write(
        "a.sql",
        "SELECT s.id AS a, s.id AS a FROM student s JOIN score c USING id UNION DISTINCT SELECT 1, 2");

    assertThat(lint("a.sql").out()).contains("warning[server-hazard]");
    assertThat(lint("--profile=driver", "a.sql").out()).contains("error[server-hazard]");
  }

  @Test
  void itWritesNoFix() throws IOException {
    write("a.sql", OFF_KEY);

    assertThat(lint("--profile=driver", "--fix", "a.sql").err()).contains("has no fixes");
    assertThat(read("a.sql")).isEqualTo(OFF_KEY);
  }
}
