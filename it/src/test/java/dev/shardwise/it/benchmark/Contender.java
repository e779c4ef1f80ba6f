package dev.shardwise.it.benchmark;

import dev.shardwise.it.planner.Annex;
import dev.shardwise.testkit.Node;

/** A way to run a query. All but Shardwise use the vendor driver alone. */
enum Contender {
  SHARDWISE("Shardwise", ""),
  HAND_TUNED("hand-tuned", ""),
  PLAIN("plain driver", ""),
  ALLOW("distributed_product_mode='allow'", "distributed_product_mode=allow"),
  LOCAL("distributed_product_mode='local'", "distributed_product_mode=local"),
  GLOBAL("prefer_global_in_and_join=1", "prefer_global_in_and_join=1"),
  ONE_NODE("one node", "");

  /** A query past either limit counts as failed, so that one bad plan cannot stall the run. */
  static final int LIMIT_SECONDS = 15;

  private static final long LIMIT_BYTES = 3L << 30;

  private final String label;
  private final String setting;

  Contender(String label, String setting) {
    this.label = label;
    this.setting = setting;
  }

  String label() {
    return label;
  }

  /** One node reads a copy that is not sharded. */
  String database(String sharded) {
    return this == ONE_NODE ? sharded + "_truth" : sharded;
  }

  String url(Node node, String database) {
    return url(node, database, LIMIT_SECONDS, LIMIT_BYTES);
  }

  String url(Node node, String database, int seconds, long bytes) {
    String limits =
        "?clickhouse_setting_max_execution_time=%d&clickhouse_setting_max_memory_usage=%d"
            .formatted(seconds, bytes);
    if (this == SHARDWISE) {
      return node.url(database) + limits + "&" + Annex.AWAIT_PLACEMENT;
    }
    return node.plainUrl(database(database))
        + limits
        + (setting.isEmpty() ? "" : "&clickhouse_setting_" + setting);
  }
}
