package dev.shardwise.testkit;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScriptLimitsTest {
  private final ClusterBuilder builder =
      ShardedCluster.builder()
          .cluster("mirror", Shard.on(1, 2))
          .cluster("twice", 1, 1)
          .macro("loop", "{loop}");

  private void check(String sql, Backend backend) {
    ScriptLimits.check(Script.of("SELECT 1;\n" + sql), builder.spec(), backend, 1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "create table t on cluster mirror (a Int8) engine = ReplicatedMergeTree | [1, 2] are replicas",
        "DROP TABLE t ON CLUSTER prod | no cluster prod, only main, mirror, twice",
        "DROP TABLE t ON CLUSTER '{layer}' | no macro {layer}",
        "DROP TABLE t ON CLUSTER '{loop}' | without end",
        "DROP TABLE t ON CLUSTER twice | names a node twice",
        "CREATE DATABASE d ENGINE Replicated('/d', 's', 'r') | A Replicated database",
        "CREATE TABLE t (a Int8) ENGINE = KeeperMap('/t') PRIMARY KEY a | KeeperMap engine",
        "ATTACH TABLE t (a Int8) ENGINE = ReplicatedMergeTree ORDER BY a | only CREATE TABLE",
        "BACKUP TABLE t ON CLUSTER main TO File('a') | through Keeper",
        "DROP TABLE a ON CLUSTER main PARALLEL WITH DROP TABLE b | semicolon"
      })
  void onlyAClusterWithoutKeeperRefusesWhatNeedsIt(String sql, String message) {
    assertThatCode(() -> check(sql, Backend.TESTCONTAINERS)).doesNotThrowAnyException();
    assertThatThrownBy(() -> check(sql, Backend.EMBEDDED))
        .hasMessageContainingAll("line 2", message);

    builder.withoutKeeper();

    assertThatThrownBy(() -> check(sql, Backend.TESTCONTAINERS))
        .hasMessageContainingAll("line 2", message);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE USER OR REPLACE u",
        "CREATE ROW POLICY p ON t USING 1",
        "GRANT ON CLUSTER main SELECT ON d.* TO u"
      })
  void onlyTheEmbeddedBackEndRefusesToManageAccess(String sql) {
    assertThatThrownBy(() -> check(sql, Backend.EMBEDDED))
        .hasMessageContainingAll("line 2", "access by SQL", "Testcontainers");
    assertThatCode(() -> check(sql, Backend.TESTCONTAINERS)).doesNotThrowAnyException();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE TABLE t ON CLUSTER mirror (a Int8) ENGINE = MergeTree ORDER BY a",
        "CREATE TABLE user (engine String COMMENT 'ON CLUSTER x') ENGINE = Log -- ON CLUSTER x",
        "CREATE VIEW v AS SELECT * FROM a JOIN b ON cluster IN (1)",
        "CREATE VIEW v AS FROM a JOIN b ON cluster IN (1) SELECT 1",
        "CREATE INDEX i ON cluster a TYPE minmax",
        "INSERT INTO t SELECT * FROM a JOIN b ON cluster = b.name",
        "ALTER TABLE t UPDATE engine = KeeperMap WHERE engine = 'ReplicatedMergeTree'"
      })
  void lookalikesPass(String sql) {
    assertThatCode(() -> check(sql, Backend.EMBEDDED)).doesNotThrowAnyException();
  }

  @ParameterizedTest
  @EnumSource
  void useIsRefusedSinceItWouldNotLast(Backend backend) {
    assertThatThrownBy(() -> check("use shop", backend)).hasMessageContaining("would not last");
  }
}
