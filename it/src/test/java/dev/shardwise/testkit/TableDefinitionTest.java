package dev.shardwise.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableDefinitionTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "ReplicatedMergeTree('/t/{uuid}', '{replica}') | MergeTree()",
        "ReplicatedSummingMergeTree('/t', 'r', (a, b)) | SummingMergeTree((a, b))",
        "ReplicatedMergeTree | MergeTree()",
        "ReplicatedVersionedCollapsingMergeTree(s, v) | VersionedCollapsingMergeTree(s, v)",
        "ReplicatedGraphiteMergeTree('rollup') | GraphiteMergeTree('rollup')",
        "ReplacingMergeTree(v) | ReplacingMergeTree(v)"
      })
  void theCopyOfATableNeedsNoKeeper(String engine, String copied) {
    String ddl = "CREATE TABLE d.t (`engine` Int8) ENGINE = %s ORDER BY a";

    assertThat(new TableDefinition("d", "t", "", ddl.formatted(engine)).unreplicatedDdl())
        .isEqualTo(ddl.formatted(copied));
  }

  @Test
  void aViewRefersToWhatItReadsAndNotToItsColumns() {
    String ddl = "CREATE VIEW d.v (`own` Int8) AS SELECT dictGet('d.names', 'n', 1) FROM d.`a b`";

    Mentions mentions = new Mentions();

    new TableDefinition("d", "v", "View", ddl).addReferences(mentions);

    assertThat(List.of("names", "a b", "own", "other"))
        .filteredOn(mentions::include)
        .containsExactly("names", "a b");
  }
}
