package dev.shardwise.testkit;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScriptLimitsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "create table t on cluster main (a Int8) engine = Log | cannot run ON CLUSTER",
        "DROP TABLE t ON CLUSTER '{cluster}' | cannot run ON CLUSTER",
        "CREATE TABLE t (a Int8) ENGINE = ReplicatedMergeTree ORDER BY a | no ReplicatedMergeTree",
        "CREATE DATABASE d ENGINE Replicated('/d', 's', 'r') | no Replicated engine",
        "CREATE USER OR REPLACE u | access by SQL",
        "CREATE ROW POLICY p ON t USING 1 | access by SQL",
        "GRANT SELECT ON d.* TO u | access by SQL"
      })
  void onlyTheEmbeddedBackEndRefusesWhatNeedsAFullServer(String sql, String message) {
    Script script = Script.of("SELECT 1;\n" + sql);

    assertThatThrownBy(() -> ScriptLimits.check(script, Backend.EMBEDDED))
        .hasMessageContainingAll("line 2", message, "Testcontainers");
    assertThatCode(() -> ScriptLimits.check(script, Backend.TESTCONTAINERS))
        .doesNotThrowAnyException();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE TABLE user (engine String COMMENT 'ON CLUSTER') ENGINE = Log",
        "CREATE VIEW v AS SELECT * FROM a JOIN b ON cluster = b.name",
        "INSERT INTO t SELECT * FROM a JOIN b ON cluster = b.name",
        "ALTER TABLE t DELETE WHERE engine = 'ReplicatedMergeTree'"
      })
  void lookalikesPass(String sql) {
    assertThatCode(() -> ScriptLimits.check(Script.of(sql), Backend.EMBEDDED))
        .doesNotThrowAnyException();
  }

  @ParameterizedTest
  @EnumSource
  void useIsRefusedSinceItWouldNotLast(Backend backend) {
    assertThatThrownBy(() -> ScriptLimits.check(Script.of("use shop"), backend))
        .hasMessageContaining("would not last");
  }
}
