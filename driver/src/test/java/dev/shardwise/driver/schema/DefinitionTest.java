package dev.shardwise.driver.schema;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DefinitionTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          []             | ReplacingMergeTree ORDER BY (a, b)
          [v]            | ReplacingMergeTree(v) ORDER BY a
          [the v, gone]  | ReplacingMergeTree(`the v`, gone) ORDER BY a
          []             | ReplicatedReplacingMergeTree('/t/{shard}', '{replica}') ORDER BY a
          [v, gone]      | ReplicatedReplacingMergeTree('/t/{shard}', '{replica}', v, gone) ORDER BY a
          []             | SummingMergeTree(n) ORDER BY a
          []             | Distributed('main', 'd', 'ReplacingMergeTree(v)')
          """)
  void theVersionColumnsAreThoseThatAReplacingEngineNames(String columns, String engine) {
    assertThat(Definition.versionColumns(engine)).hasToString(columns);
  }
}
