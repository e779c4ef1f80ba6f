package dev.shardwise.lint;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class BaselineTest extends ProjectTest {
  @BeforeEach
  void acceptOneFinding() throws IOException {
    write("q/a.sql", OFF_KEY + " AND s.id = 1;\n");
    assertThat(lint("--write-baseline", "ci/baseline.json", "q").exitCode()).isZero();
  }

  @Test
  void anOldFindingStaysHiddenWhenItMovesOrIsLaidOutAnew() throws IOException {
    write(
        "q/a.sql",
        "SELECT 1;\n\n-- moved\n" + OFF_KEY.replace(" JOIN", "\r\n  join") + " AND s.id = 2");
    assertThat(lint("--baseline", "ci/baseline.json", "q"))
        .isEqualTo(new Run(0, "No findings in 1 file (1 more in the baseline).\n", ""));
  }

  @Test
  void aNewStatementACopyAndAnotherFileAreReported() throws IOException {
    String old = read("q/a.sql");
    write("q/a.sql", ON_KEY + ";\n" + old + old);
    write("q/b.sql", old);
    assertThat(findings("--baseline", "ci/baseline.json", "q"))
        .containsExactly(
            "q/a.sql:1:35 double-distributed",
            "q/a.sql:3:28 double-distributed",
            "q/b.sql:1:28 double-distributed");
  }

  @Test
  void itWorksFromAnotherDirectory() {
    project = project.resolve("q");
    assertThat(
            run(
                    "lint",
                    "--schema=../schema.sql",
                    "--database=school",
                    "--baseline=../ci/baseline.json",
                    ".")
                .exitCode())
        .isZero();
  }

  @Test
  void aVersionOneFileStillHidesItsFinding() throws IOException {
    write("ci/baseline.json", "\uFEFF" + resource("baseline-v1.json").replace("\n", "\r\n"));
    assertThat(findings("--baseline", "ci/baseline.json", "q")).isEmpty();
  }

  @Test
  void aNewerOrDamagedFileIsRefused() throws IOException {
    write("new.json", read("ci/baseline.json").replace("\"version\": 1", "\"version\": 2"));
    write("cut.json", read("ci/baseline.json").substring(0, 60));
    assertThat(lint("--baseline", "new.json", "q").err()).contains("new.json: has version 2");
    assertThat(lint("--baseline", "cut.json", "q").err()).contains("cut.json:4: not JSON");
  }

  @Test
  void unreadableInputLeavesTheBaselineAsItWas() throws IOException {
    String before = read("ci/baseline.json");
    assertThat(lint("--write-baseline", "ci/baseline.json", "typo").exitCode()).isEqualTo(2);
    assertThat(read("ci/baseline.json")).isEqualTo(before);
  }
}
