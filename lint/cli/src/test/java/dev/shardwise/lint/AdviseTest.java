package dev.shardwise.lint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AdviseTest extends ProjectTest {
  private static final String JOIN =
      "SELECT sum(fare * age) FROM trip t JOIN person p ON t.rider = p.id;\n";

  private static String table(String name, String columns, String engine, String key) {
    return "CREATE TABLE %1$s_l (%2$s) ENGINE = %3$s;\nCREATE TABLE %1$s AS %1$s_l ENGINE = Distributed(main, default, %1$s_l, %4$s);\n"
        .formatted(name, columns, engine, key);
  }

  private static String trip(String rider, String engine, String key) {
    return table("trip", "no UInt64, rider " + rider + ", car UInt64, fare UInt32", engine, key);
  }

  private static String trip(String key) {
    return trip("UInt64", "MergeTree ORDER BY no", key);
  }

  private static String person(String id, String key) {
    return table("person", "id " + id + ", age UInt8", "MergeTree ORDER BY age", key);
  }

  private Run advise(String schema, String queries, String... options) throws IOException {
    write("schema.sql", schema);
    write("queries.sql", queries);
    return run(with(options, "advise", "--schema=schema.sql", "queries.sql"));
  }

  private JsonNode json(String schema, String queries) throws IOException {
    return advise(schema, queries, "--format=json").json();
  }

  private static Map<String, String> moves(JsonNode advice) {
    return advice
        .get("tables")
        .valueStream()
        .filter(table -> !table.get("advice").asText().equals("keep"))
        .collect(
            Collectors.toMap(
                table -> table.get("table").asText().replace("default.", ""),
                table -> table.get("newShardingKey").asText("every node")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "UInt64                 | UInt64 | cityHash64(id)         | cityHash64(rider)",
        "UInt64                 | UInt64 | id                     | rider",
        "UInt32                 | UInt64 | sipHash64(`id`) % 64   | sipHash64(toUInt64(rider)) % 64",
        "Nullable(UInt32)       | UInt32 | intHash32(id)          | intHash32(ifNull(rider, 0))",
        "Nullable(Int16)        | Int64  | cityHash64(id)         | cityHash64(toInt64(ifNull(rider, 0)))",
        "LowCardinality(String) | String | xxHash64(id)           | xxHash64(rider)",
        "Nullable(String)       | String | cityHash64(id)         | cityHash64(ifNull(rider, ''))"
      })
  void aKeyTakesItsPartnersHashAndType(String rider, String id, String partners, String key)
      throws IOException {
    JsonNode advice =
        json(trip(rider, "MergeTree ORDER BY no", "rand()") + person(id, partners), JOIN);

    assertThat(moves(advice)).containsOnly(entry("trip", key));
    assertThat(advice.at("/colocated/0/rightColumns/0").asText()).isEqualTo("rider");
    assertThat(advice.at("/after/bytes").asLong())
        .isLessThan(advice.at("/before/bytes").asLong() / 100);
    assertThat(advice.at("/after/millis").asLong())
        .isLessThan(advice.at("/before/millis").asLong());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        JOIN,
        "SELECT count() FROM trip WHERE rider IN (SELECT id FROM person)",
        "SELECT count() FROM trip, person WHERE rider = id",
        "SELECT sum(age) FROM view(SELECT * FROM `default`.trip) AS `t` RIGHT JOIN (SELECT * FROM person p) AS `p` ON rider = id WHERE rider = id",
        "WITH p AS (SELECT id AS who, age FROM person) SELECT sum(age) FROM trip GLOBAL JOIN p ON rider = who",
        "SELECT count() FROM trip t WHERE EXISTS (SELECT 1 FROM person p WHERE p.id = t.rider)",
        "SELECT sum(age) FROM {{ ref('trip') }} t JOIN {{ ref('person') }} p ON t.rider = p.id",
        "SELECT sum(age) FROM trip t JOIN person p ON t.rider = p.id SETTINGS prefer_global_in_and_join = 1",
        "SELECT sum(age) FROM cluster('main', view(SELECT rider FROM cluster('main', 'default', 'trip_l') WHERE cityHash64(rider) % 4 + 1 GLOBAL IN (SELECT shardNum()) LIMIT 9223372036854775807)) AS shardwise_t1 JOIN person_l ON rider = person_l.id"
      })
  void twoTablesAtRandomBothGetAKey(String query) throws IOException {
    JsonNode advice =
        json(trip("UInt32", "MergeTree ORDER BY no", "rand()") + person("UInt64", "rand()"), query);

    assertThat(moves(advice))
        .containsOnly(
            entry("trip", "cityHash64(toUInt64(rider))"), entry("person", "cityHash64(id)"));
  }

  @Test
  void tablesThatArePlacedWellStay() throws IOException {
    assertThat(advise(trip("rider") + person("UInt64", "id"), JOIN).out())
        .contains("No move would save enough.");
  }

  @Test
  void itSaysWhatWouldGetWorseAndWhatWouldBreak() throws IOException {
    String schema =
        trip("car")
            + person("UInt64", "id")
            + table("car", "car UInt64, seats UInt8", "MergeTree ORDER BY car", "car");
    String queries =
        "SELECT sum(seats) FROM trip JOIN car_l USING car WHERE seats = 'secret';\n"
            + JOIN.repeat(9);

    JsonNode advice = json(schema, queries);

    assertThat(moves(advice)).containsOnly(entry("trip", "rider"));
    assertThat(advice.at("/separated/0/left").asText()).isEqualTo("default.car");
    assertThat(advice.get("worse")).hasSize(1);
    assertThat(advice.at("/worse/0/statement").asText()).isEqualTo("queries.sql:1:1");
    assertThat(advice.at("/worse/0/namesLocalTable").asBoolean()).isTrue();
    assertThat(advise(schema, queries).out())
        .contains(
            "Would get worse:", "It names a local table", "--format sql default.trip --key rider")
        .doesNotContain("secret");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ReplacingMergeTree ORDER BY no",
        "CollapsingMergeTree(fare) ORDER BY (no, rider % 10)"
      })
  void noKeyPartsVersions(String engine) throws IOException {
    assertThat(moves(json(trip("UInt64", engine, "no") + person("UInt64", "id"), JOIN)))
        .doesNotContainKey("trip");
  }

  @Test
  void aKeyThatScattersVersionsGoesWhateverThatSaves() throws IOException {
    String schema =
        trip("UInt64", "ReplacingMergeTree ORDER BY (rider, no)", "rand()")
            + person("UInt64", "id");

    assertThat(moves(json(schema, "SELECT count() FROM trip")))
        .containsOnly(entry("trip", "cityHash64(rider, no)"));
    assertThat(moves(json(schema, JOIN))).containsOnly(entry("trip", "rider"));
  }

  @Test
  void norDoesAKeyPartTheVersionsThatAViewStores() throws IOException {
    String view =
        "CREATE MATERIALIZED VIEW last ENGINE = %s ORDER BY no AS SELECT no, fare FROM trip_l;";
    String tables = trip("no") + person("UInt64", "id");

    assertThat(advise(tables + view.formatted("ReplacingMergeTree"), JOIN).out())
        .contains("whose versions a move would part", "No move");
    assertThat(moves(json(tables + view.formatted("SummingMergeTree"), JOIN))).containsKey("trip");
  }

  @Test
  void manyShapesAreSearchedByKindAndAllArePriced() throws IOException {
    JsonNode advice =
        json(trip("rand()") + person("UInt64", "id"), "SELECT 1;\n" + JOIN.repeat(400));

    assertThat(moves(advice)).containsOnly(entry("trip", "rider"));
    assertThat(advice.get("shapes").asInt()).isEqualTo(400);
    assertThat(advice.get("runsLeftOut").asInt()).isEqualTo(1);
    assertThat(advice.get("better")).hasSize(20);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "SELECT 1 | --limit=5      | nothing to advise on",
        "SELECT 1 | --format=sql   | needs --url",
        "SELECT 1 | --max-skew=0.5 | must be 1 or more",
        "SELECT 1 | missing.sql    | missing.sql"
      })
  void aWrongCallNamesItsCause(String query, String option, String cause) throws IOException {
    Run run = advise(trip("rider"), query, option);

    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err()).contains(cause);
  }
}
