package dev.shardwise.rewriter.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EngineTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "Distributed('main', 'db', 't_l', cityHash64(a, b))",
        "Distributed(main, db, t_l, cityHash64(a, b))",
        "distributed('{cluster}', currentDatabase(), `t_l`, cityHash64(a, b), 'policy') SETTINGS fsync_after_insert = 1"
      })
  void everySpellingOfDistributedMeansTheSame(String clause) {
    assertThat(parse(clause))
        .isEqualTo(new Engine.Distributed("main", new TableName("db", "t_l"), "cityHash64(a, b)"));
  }

  @Test
  void aDistributedTableThatCannotBeReadIsNotTakenForAPlainOne() {
    assertThat(parse("Distributed(concat('a', 'b'), db, t)")).isInstanceOf(Engine.Opaque.class);
  }

  @Test
  void thePrimaryKeyOutranksTheSortingKey() {
    assertThat(parse("MergeTree PRIMARY KEY (a, toDate(b)) ORDER BY (a, toDate(b), c) TTL d"))
        .isEqualTo(
            new Engine.Plain("MergeTree", List.of("a", "b"), List.of("a", "toDate(b)", "c")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          PRIMARY KEY id SOURCE(CLICKHOUSE(TABLE 't')) LAYOUT(FLAT())           | [db.t]
          source(clickhouse(host 'localhost' port tcpPort() db other table t)) | [other.t]
          SOURCE(CLICKHOUSE(QUERY 'SELECT * FROM x.t JOIN u USING id'))         | [x.t, db.u]
          SOURCE(CLICKHOUSE(HOST 'elsewhere' TABLE 't'))                        | []
          SOURCE(MYSQL(TABLE 't'))                                              | []
          SOURCE(CLICKHOUSE(TABLE                                               | []
          """)
  void aDictionaryKnowsTheTablesOfItsOwnNodeThatItIsLoadedFrom(String definition, String sources) {
    assertThat(((Engine.Lookup) Engine.dictionary(definition, "db")).sources())
        .hasToString(sources);
  }

  @Test
  void aBufferReadsItsTarget() {
    assertThat(parse("Buffer('', 't', 1, 2, 3, 4, 5, 6, 7)"))
        .isEqualTo(new Engine.Proxy("Buffer", new TableName("db", "t")));
  }

  @Test
  void aMergeTableMayMatchDatabasesByPattern() {
    assertThat(parse("Merge(REGEXP('^d'), '^t')")).isEqualTo(new Engine.Merge("^d", true, "^t"));
  }

  private static Engine parse(String clause) {
    return Engine.parse(clause, "db", name -> name.replace("{cluster}", "main"));
  }
}
