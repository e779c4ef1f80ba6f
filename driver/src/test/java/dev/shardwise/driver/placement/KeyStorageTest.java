package dev.shardwise.driver.placement;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyStorageTest {

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          MergeTree          | (`id` UInt32, `d` Date) ENGINE = MergeTree ORDER BY d TTL d + 1                          | d     |
          ReplacingMergeTree | (`id` UInt32, `d` Date TTL d + 1) ENGINE = ReplacingMergeTree ORDER BY d                 | d     |
          MergeTree          | (`id` UInt32, PROJECTION p (SELECT id GROUP BY id)) ENGINE = MergeTree ORDER BY tuple()  | ''    |
          SummingMergeTree   | (`id` UInt32, `d` Date) ENGINE = SummingMergeTree ORDER BY (d, id)                       | d, id |
          MergeTree          | (`id` UInt32 TTL d + 1, `d` Date) ENGINE = MergeTree ORDER BY d                          | d     | a merge
          MergeTree          | (`id` UInt32, `d` Date) ENGINE = MergeTree ORDER BY d TTL d + 1 GROUP BY d SET id = 0    | d     | a merge
          MergeTree          | (`id` UInt32, `d` Date) ENGINE = MergeTree(d, id, 8192)                                  | id    | old syntax
          View               | (`id` UInt32) AS SELECT 1 AS id ORDER BY id                                              | ''    | no parts
          """)
  void aKeyThatCanChangeInPlaceStandsAgainstAProof(
      String engine, String definition, String keys, String obstacle) {
    String found =
        new KeyStorage(engine, "CREATE TABLE db.t " + definition, keys, List.of("id"))
            .obstacle(false);

    if (obstacle == null) {
      assertThat(found).isNull();
    } else {
      assertThat(found).contains(obstacle);
    }
  }
}
