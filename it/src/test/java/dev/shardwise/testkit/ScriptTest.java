package dev.shardwise.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.shardwise.testkit.Script.Statement;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScriptTest {
  @Test
  void splitsOnlyAtSemicolonsOutsideQuotesAndComments() {
    Script script = Script.of("SELECT ';', `a;b` /* ; */ + 1;;\n-- one; two\nSELECT 'it\\'s;'");

    assertThat(script.statements())
        .containsExactly(
            new Statement(1, "SELECT ';', `a;b` /* ; */ + 1"),
            new Statement(3, "SELECT 'it\\'s;'"));
  }

  @Test
  void commentsAloneAreNoStatement() {
    assertThat(Script.of("-- nothing\n;/* here */").statements()).isEmpty();
  }

  @Test
  void readsAFileWithABomAndCrlf(@TempDir Path directory) throws IOException {
    Path file = Files.writeString(directory.resolve("a.sql"), "\uFEFFSELECT 1;\r\nSELECT 'é';\r\n");

    assertThat(Script.file(file).statements())
        .containsExactly(new Statement(1, "SELECT 1"), new Statement(2, "SELECT 'é'"));
  }

  @Test
  void namesAScriptThatIsMissing(@TempDir Path directory) {
    assertThatThrownBy(() -> Script.resource("no/such.sql"))
        .hasMessage("The script no/such.sql is not on the class path");
    assertThatThrownBy(() -> Script.file(directory.resolve("gone.sql")))
        .isInstanceOf(ClusterException.class)
        .hasMessageContaining("gone.sql");
  }
}
