package dev.shardwise.it.driver;

import dev.shardwise.rewriter.text.Quoting;
import java.util.List;

/** Two Distributed tables in the lab, each with the ids 0 to 59, and local tables named x_l. */
record Pair(String left, String right) {
  static final String MATCHES = "60";

  static Pair create() {
    return on("main");
  }

  static Pair on(String cluster) {
    return empty(cluster, "UInt32", "id").fill("number");
  }

  static Pair empty(String cluster, String type, String key) {
    return new Pair(Lab.newName("a"), Lab.newName("b")).define(cluster, type, key);
  }

  /** Empty tables with these columns and this engine, sharded by {@code id}. */
  static Pair of(String cluster, String definition) {
    return new Pair(Lab.newName("a"), Lab.newName("b")).defineAs(cluster, definition, "id");
  }

  Pair define(String cluster, String type, String key) {
    return defineAs(cluster, "(id " + type + ") ENGINE = MergeTree ORDER BY id", key);
  }

  private Pair defineAs(String cluster, String definition, String key) {
    for (String table : List.of(left, right)) {
      Lab.cluster()
          .executeOnEveryNode(
              "CREATE TABLE %s %s; %s"
                  .formatted(
                      Quoting.name(table + "_l"), definition, distributed(table, cluster, key)));
    }
    return this;
  }

  Pair fill(String id) {
    return fill(id, 60);
  }

  /** {@code values} is a select list over {@code number}. */
  Pair fill(String values, long rows) {
    for (String table : List.of(left, right)) {
      Lab.node(1)
          .execute(
              "INSERT INTO %s SELECT %s FROM numbers(%d)"
                  .formatted(Quoting.name(table), values, rows));
    }
    return this;
  }

  String join() {
    return "SELECT count() FROM %s a JOIN %s b ON a.id = b.id".formatted(left, right);
  }

  /** Adds a row that only a broadcast matches: id 0 belongs on the first shard. */
  String misplaceARow() {
    return "INSERT INTO " + right + "_l VALUES (0)";
  }

  /** Makes any read of the right table's key take a minute, on the last node. */
  Pair stall() {
    Lab.node(3)
        .execute(
            """
            RENAME TABLE %1$s_l TO %1$s_rows;
            CREATE TABLE %1$s_l (raw UInt32, id UInt32 ALIAS raw + sleepEachRow(0.5))
              ENGINE = MergeTree PARTITION BY raw ORDER BY raw;
            INSERT INTO %1$s_l SELECT 3 * number + 2 FROM numbers(100)
            """
                .formatted(right));
    return this;
  }

  void endStall() {
    Lab.node(3).execute("DROP TABLE %1$s_l; RENAME TABLE %1$s_rows TO %1$s_l".formatted(right));
  }

  /**
   * Whether the first node is held up in a query on the right table, and has not been told to stop.
   */
  boolean isBeingRead() {
    String running =
        "SELECT count() FROM system.processes WHERE query LIKE '%%%s_l%%_part_offset%%' AND elapsed > 0.3 AND query_id != queryID() AND NOT is_cancelled";
    return !Lab.node(1).value(running.formatted(right)).equals("0");
  }

  /** Makes the right table anew on the first node, with its rows placed by another key. */
  List<String> reshardRight(String key) {
    String local = Lab.newName(right + "_moved");
    Lab.cluster().executeOnEveryNode("CREATE TABLE %s AS %s_l".formatted(local, right));
    String engine = "AS %1$s ENGINE = Distributed(main, lab, %1$s, %2$s)".formatted(local, key);
    String next = Lab.newName("next");
    Lab.node(1)
        .execute(
            "CREATE TABLE %1$s %2$s; INSERT INTO %1$s SELECT number FROM numbers(60)"
                .formatted(next, engine));
    return List.of("EXCHANGE TABLES %s AND %s".formatted(right, next), "DROP TABLE " + next);
  }

  private static String distributed(String table, String cluster, String key) {
    return "CREATE TABLE %s AS %s ENGINE = Distributed('%s', lab, %s, %s)"
        .formatted(
            Quoting.name(table),
            Quoting.name(table + "_l"),
            cluster,
            Quoting.string(table + "_l"),
            key);
  }
}
