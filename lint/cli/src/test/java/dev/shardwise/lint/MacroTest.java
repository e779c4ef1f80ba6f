package dev.shardwise.lint;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MacroTest extends ProjectTest {
  private static final String WITH_MACRO =
      "SELECT name FROM ${db}.student s JOIN ${db}.course k ON s.cls = k.course";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "a.sql  | %s                                                        | 34",
        "m.xml  | <mapper namespace='m'><select id='q'>%s</select></mapper> | 71",
        "A.java | class A { @Select(\"%s\") void q() {} }                   | 53"
      })
  void aMacroIsFilledInEveryKindOfFileAndStaysInTheFix(String file, String frame, int column)
      throws IOException {
    String text = frame.formatted(WITH_MACRO);
    write(file, text);

    assertThat(findings(file)).isNotEmpty().allMatch(found -> found.endsWith("unknown-table"));
    assertThat(findings("--macro=db=school", file))
        .containsExactly(file + ":1:" + column + " double-distributed");
    assertThat(fixed(file, text, "--macro=db=school"))
        .isEqualTo(text.replace("JOIN", "GLOBAL JOIN"));
  }

  @Test
  void aMacroIsFilledInUse() throws IOException {
    write("a.sql", "USE other;\nUSE ${db};\n" + OFF_KEY);

    assertThat(findings("--macro=db=school", "a.sql"))
        .containsExactly("a.sql:3:28 double-distributed");
  }

  @Test
  void aFindingInAValuePointsAtThePlaceholder() throws IOException {
    write("a.sql", "SELECT name FROM student s JOIN ${t} k ON s.cls = k.course");

    assertThat(lint("--macro=t=school.a_table_that_is_missing", "a.sql").out())
        .contains("a.sql:1:33: warning[unknown-table]", " ^^^^\n");
  }

  @Test
  void aBaselineDoesNotDependOnTheValues() throws IOException {
    write("a.sql", OFF_KEY + " WHERE k.course > ${least} AND s.${column} > 0");
    lint("--write-baseline=baseline.json", "a.sql");

    assertThat(
            lint("--baseline=baseline.json", "--macro=least=3", "--macro=column=id", "a.sql").out())
        .contains("No findings in 1 file (1 more in the baseline)");
  }
}
