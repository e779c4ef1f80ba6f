package dev.shardwise.lint;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SnapshotFileTest extends ProjectTest {
  @BeforeEach
  void writeVersionOne() throws IOException {
    write("snapshot.json", resource("snapshot-v1.json"));
  }

  private String lintWithSnapshot(String sql, String... options) throws IOException {
    write("a.sql", sql);
    Run run = run(with(new String[] {"a.sql"}, with(options, "lint", "--schema=snapshot.json")));
    return run.out() + run.err();
  }

  @Test
  void aVersionOneFileGivesTheDatabaseAndTheShardCount() throws IOException {
    assertThat(lintWithSnapshot(ON_KEY))
        .contains("(20 against 8 on 4 shards)", "cannot be verified offline");
  }

  @Test
  void itRemembersATableThatOnlyOneNodeHad() throws IOException {
    assertThat(lintWithSnapshot("SELECT 1 FROM student WHERE id IN (SELECT id FROM shortlist)"))
        .contains("[initiator-only-table]");
  }

  @Test
  void itsSizesBringOutALargeRightTable() throws IOException {
    assertThat(lintWithSnapshot("SELECT s.name FROM student s JOIN score c ON s.cls = c.course"))
        .contains("[large-right-table]");
  }

  @Test
  void aSettingOverridesItsOwnUnderEitherName() throws IOException {
    String twoJoins = ON_KEY + " JOIN school.score d ON d.id = s.id";
    String[] options = {"--colocate=trust", "--disable=all"};
    assertThat(lintWithSnapshot(twoJoins, options)).contains("`score_l` d");
    assertThat(lintWithSnapshot("SET allow_experimental_analyzer = 0;" + twoJoins, options))
        .contains("`score_l` c")
        .doesNotContain("`score_l` d");
    assertThat(lintWithSnapshot(twoJoins, with(options, "--setting=allow_experimental_analyzer=0")))
        .contains("`score_l` c")
        .doesNotContain("`score_l` d");
  }

  @Test
  void clustersThatLogInAsDifferentUsersAreNotColocated() throws IOException {
    write(
        "V9__twin.sql",
        "CREATE TABLE mark AS score ENGINE = Distributed(twin, school, score_l, id)");
    String query = ON_KEY.replace("score", "mark");
    String[] options = {"--schema=V9__twin.sql", "--colocate=trust"};

    addTwinCluster("app", "app");
    assertThat(lintWithSnapshot(query, options)).contains("`score_l` c");
    addTwinCluster("app", "tenant");
    assertThat(lintWithSnapshot(query, options)).doesNotContain("`score_l` c");
  }

  private void addTwinCluster(String mainUser, String twinUser) throws IOException {
    JsonNode root = new ObjectMapper().readTree(resource("snapshot-v1.json"));
    ObjectNode clusters = root.withObject("/clusters");
    clusters.set("twin", clusters.get("main").deepCopy());
    clusters.get("main").forEach(shard -> ((ObjectNode) shard).putArray("users").add(mainUser));
    clusters.get("twin").forEach(shard -> ((ObjectNode) shard).putArray("users").add(twinUser));
    write("snapshot.json", root.toString());
  }

  @Test
  void laterMigrationsApplyOnTop() throws IOException {
    write("V9__rename.sql", "RENAME TABLE score TO mark");
    assertThat(lintWithSnapshot(ON_KEY.replace("score", "mark"), "--schema=V9__rename.sql"))
        .contains("[double-distributed]");
  }

  @Test
  void aNewerOrForeignFileIsRefused() throws IOException {
    write("snapshot.json", read("snapshot.json").replace("\"version\": 1", "\"version\": 3"));
    assertThat(lintWithSnapshot(ON_KEY))
        .contains("snapshot.json: has version 3, and this Shardwise reads versions 1 to 2");
    write("snapshot.json", "{}");
    assertThat(lintWithSnapshot(ON_KEY)).contains("snapshot.json: not a shardwise-snapshot file");
  }
}
