package dev.shardwise.it.driver;

import dev.shardwise.testkit.Node;
import java.util.List;

/**
 * The ways in which another client puts a row on the wrong shard. In the scripts, %1$s is a
 * Distributed table, and %2$d an id that it lacks and that belongs on the first shard.
 */
enum Misplacement {
  LOCAL_INSERT("", "INSERT INTO %1$s_l VALUES (%2$d, 0, 1)"),
  MERGED_INSERT(
      "", "INSERT INTO %1$s_l VALUES (%2$d, 0, 1); OPTIMIZE TABLE %1$s_l PARTITION 0 FINAL"),
  MATERIALIZED_VIEW(
      "CREATE TABLE %1$s_x AS %1$s_l ENGINE = Null; CREATE MATERIALIZED VIEW %1$s_y TO %1$s_l AS SELECT * FROM %1$s_x",
      "INSERT INTO %1$s_x VALUES (%2$d, 0, 1)"),
  INSERT_SELECT(
      "CREATE TABLE %1$s_x AS %1$s_l; CREATE TABLE %1$s_y AS %1$s_l ENGINE = Distributed(main, lab, %1$s_x, rand())",
      "INSERT INTO %1$s_x VALUES (%2$d, 0, 1); INSERT INTO %1$s SELECT * FROM %1$s_y"),
  ATTACH_PARTITION(
      "CREATE TABLE %1$s_x AS %1$s_l",
      "INSERT INTO %1$s_x VALUES (%2$d, 0, 1); ALTER TABLE %1$s_l ATTACH PARTITION 0 FROM %1$s_x"),
  ATTACH_DETACHED_PARTITION("", "ALTER TABLE %1$s_l ATTACH PARTITION 5") {
    @Override
    void prepare(String table, long id) {
      Lab.node(2)
          .execute(
              "INSERT INTO %1$s_l VALUES (%2$d, 5, 1); ALTER TABLE %1$s_l DETACH PARTITION 5"
                  .formatted(table, id));
    }
  },
  REPLACE_PARTITION(
      "CREATE TABLE %1$s_x AS %1$s_l",
      "INSERT INTO %1$s_x SELECT if(v = 1, %2$d, id), p, v FROM %1$s_l WHERE p = 0; ALTER TABLE %1$s_l REPLACE PARTITION 0 FROM %1$s_x"),
  MUTATION("", "ALTER TABLE %1$s_l UPDATE id = %2$d WHERE v = 1 SETTINGS mutations_sync = 1"),
  MADE_ANEW(
      "CREATE TABLE %1$s_x AS %1$s_l",
      "INSERT INTO %1$s_x SELECT if(v = 1, %2$d, id), p, v FROM %1$s_l; DROP TABLE %1$s_l; CREATE TABLE %1$s_l AS %1$s_x; INSERT INTO %1$s_l SELECT * FROM %1$s_x"),
  EXCHANGED(
      "CREATE TABLE %1$s_x AS %1$s_l",
      "INSERT INTO %1$s_x SELECT if(v = 1, %2$d, id), p, v FROM %1$s_l; EXCHANGE TABLES %1$s_l AND %1$s_x"),
  /** The Distributed table now reads other local tables, which are placed by another key. */
  DISTRIBUTED_EXCHANGED(
      "CREATE TABLE %1$s_x AS %1$s_l; CREATE TABLE %1$s_y AS %1$s_l ENGINE = Distributed(main, lab, %1$s_x, id + 1)",
      "INSERT INTO %1$s_y SELECT * FROM (SELECT * FROM %1$s UNION ALL SELECT %2$d, 0, 1); EXCHANGE TABLES %1$s AND %1$s_y") {
    @Override
    Node node() {
      return Lab.node(1);
    }
  },
  /** Both tables go from two shards to three, and no row is moved. */
  SHARD_ADDED("", "") {
    @Override
    String cluster() {
      return "pair";
    }

    @Override
    void misplace(Pair pair, String table, long id) {
      for (String each : List.of(pair.left(), pair.right())) {
        Lab.node(1)
            .execute(
                "CREATE OR REPLACE TABLE %1$s AS %1$s_l ENGINE = Distributed(main, lab, %1$s_l, id)"
                    .formatted(each));
      }
      Lab.node(1)
          .execute("INSERT INTO %s VALUES (%d, 0, 1), (%d, 0, 1)".formatted(table, id, id + 35));
    }
  };

  private final String onEveryNode;
  private final String onOneNode;

  Misplacement(String onEveryNode, String onOneNode) {
    this.onEveryNode = onEveryNode;
    this.onOneNode = onOneNode;
  }

  String cluster() {
    return "main";
  }

  Node node() {
    return Lab.node(2);
  }

  /** Before the driver first checks the table. */
  void prepare(String table, long id) {
    if (!onEveryNode.isEmpty()) {
      Lab.cluster().executeOnEveryNode(onEveryNode.formatted(table, id));
    }
  }

  void misplace(Pair pair, String table, long id) {
    node().execute(onOneNode.formatted(table, id));
  }
}
