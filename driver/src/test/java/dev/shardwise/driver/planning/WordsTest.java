package dev.shardwise.driver.planning;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shardwise.rewriter.catalog.TableName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WordsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT 'INSERT INTO'",
        "/* c */ with a AS (SELECT 1) SELECT * FROM a;",
        "(SELECT 1) UNION ALL (SELECT 2)"
      })
  void aReadMayBeSentAgain(String sql) {
    assertThat(Words.onlyReads(sql)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "INSERT INTO t SELECT 1",
        "WITH a AS (SELECT 1) INSERT INTO t SELECT * FROM a",
        "CREATE TABLE t AS SELECT 1",
        "SELECT 1; DROP TABLE t",
        "SELECT 1 INTO OUTFILE 'f'"
      })
  void anythingElseMayNot(String sql) {
    assertThat(Words.onlyReads(sql)).isFalse();
  }

  @ParameterizedTest
  @CsvSource({
    "INSERT INTO t VALUES (1), current, t",
    "insert into table d.t SELECT 1, d, t",
    "INSERT INTO `a b`.\"c.d\"(x) FORMAT CSV, a b, c.d"
  })
  void theTargetOfAnInsertIsFound(String sql, String database, String table) {
    assertThat(StatementKind.of(sql)).isEqualTo(StatementKind.INSERT);
    assertThat(Words.insertTarget(sql, "current")).isEqualTo(new TableName(database, table));
  }

  @ParameterizedTest
  @CsvSource({
    "/* c */ exchange tables a and b, DDL",
    "SYSTEM RELOAD CONFIG, ADMINISTRATION",
    "Explain Shardwise SELECT 1, EXPLAIN",
    "EXPLAIN SELECT 1, NEUTRAL",
    "WITH 1 AS insert SELECT insert, NEUTRAL",
    "set a = 1, SET",
    "USE d, USE",
    "'', NEUTRAL"
  })
  void aStatementsKindFollowsFromItsFirstWords(String sql, StatementKind kind) {
    assertThat(StatementKind.of(sql)).isEqualTo(kind);
  }

  @Test
  void aQuestionMarkInAStringOrCommentIsNoParameter() {
    assertThat(Words.parameterCount("SELECT ?, '?', `?` /* ? */, ? -- ?")).isEqualTo(2);
  }
}
