package dev.shardwise.it.lint;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.shardwise.it.Fixture;
import dev.shardwise.testkit.ShardedCluster;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code advise} can tell only from a live cluster. */
@Tag("long")
class AdviseIT {
  private static final String TABLE =
      "CREATE TABLE rides.%1$s_l (%2$s) ENGINE = MergeTree ORDER BY tuple(); CREATE TABLE rides.%1$s AS rides.%1$s_l ENGINE = Distributed(main, rides, %1$s_l, %3$s)";

  @TempDir Path project;

  @BeforeAll
  static void makeTables() {
    ShardedCluster cluster = Fixture.cluster();
    cluster.executeOnEveryNode("CREATE DATABASE rides");
    cluster.executeOnEveryNode(
        TABLE.formatted("trip", "no UInt64, rider Nullable(UInt32), city UInt8", "no"));
    cluster.executeOnEveryNode(TABLE.formatted("person", "id UInt64, age UInt8", "cityHash64(id)"));
    cluster.executeOnEveryNode(
        TABLE.formatted("bill", "no UInt64, payer UInt64, total UInt32", "no"));
    cluster.executeOnEveryNode(TABLE.formatted("city", "city UInt8, name String", "rand()"));
    cluster
        .node(1)
        .execute(
            """
        INSERT INTO rides.trip SELECT number, number % 500000, number % 50 FROM numbers(1000000);
        INSERT INTO rides.person SELECT number, number % 90 FROM numbers(500000);
        INSERT INTO rides.bill_l SELECT number, if(number % 3, 7, number), 1 FROM numbers(900000);
        INSERT INTO rides.city SELECT number, toString(number) FROM numbers(50)
        """);
  }

  @AfterAll
  static void dropThem() {
    Fixture.cluster().executeOnEveryNode("DROP DATABASE rides");
  }

  /** As a user who may change no setting. */
  private Cli.Run advise(String query, String format) throws IOException {
    Cli cli = new Cli(project);
    cli.write("query.sql", query);
    return cli.run(
        "advise",
        "--url",
        Fixture.url(Fixture.as(Fixture.READONLY)),
        "--database=rides",
        "--format=" + format,
        "query.sql");
  }

  @Test
  void aNewKeyComesWithItsSkewAndASmallTableGoesToEveryNode() throws IOException {
    Cli.Run run =
        advise(
            "SELECT sum(age) FROM trip JOIN person ON rider = id; SELECT name, count() FROM trip JOIN city USING city GROUP BY name;"
                .repeat(3),
            "text");

    assertThat(run.out())
        .as(run.err())
        .containsPattern(
            "rides.trip +1000000 +no +cityHash64\\(toUInt64\\(ifNull\\(rider, 0\\)\\)\\) +1.00")
        .containsPattern("rides.city +\\d+ +rand\\(\\) +on every node")
        .containsPattern("rides.person .* keep");
  }

  @Test
  void aSkewedKeyIsTurnedDown() throws IOException {
    assertThat(advise("SELECT sum(age * total) FROM bill JOIN person ON payer = id", "text").out())
        .containsPattern("The key cityHash64\\(payer\\) would save time, but its skew is 3.0")
        .contains("No move would save enough.");
  }

  @Test
  void misplacedRowsAreMovedUnderTheirOwnKey() throws IOException {
    JsonNode bill =
        advise("SELECT sum(total * city) FROM trip JOIN bill USING no", "json")
            .json()
            .at("/tables/0");

    assertThat(bill.get("newShardingKey").asText()).isEqualTo("no");
    assertThat(bill.at("/notes/0").asText()).contains("some rows lie elsewhere");
  }
}
