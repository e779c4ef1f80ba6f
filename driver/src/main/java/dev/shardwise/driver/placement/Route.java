package dev.shardwise.driver.placement;

import dev.shardwise.driver.lookup.LookupSettings;
import dev.shardwise.rewriter.text.Quoting;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A way to have nodes of a cluster run a query. */
sealed interface Route {
  /** What follows FROM, so that each node gives the rows of that SELECT over its own tables. */
  String running(Target target, String select, String stringColumn);

  /** SQL for the shard of the node that runs it, in the outermost SELECT. */
  String shard();

  Map<String, String> settings();

  /**
   * Those that choose the replica with that index, if it is up and no other has a better {@code
   * <priority>}.
   */
  static Map<String, String> choosing(int replica) {
    return Map.of(
        "load_balancing",
        "first_or_random",
        "load_balancing_first_offset",
        Integer.toString(replica),
        "prefer_localhost_replica",
        "0",
        "use_hedged_requests",
        "0",
        LookupSettings.MAX_DELAY,
        "0");
  }

  /** SQL for the name of the node that runs it, in the outermost SELECT. */
  default String server() {
    return Node.SERVER;
  }

  /**
   * A view that one replica of each shard runs as it is, in its own default database. It needs the
   * grant for {@code cluster}.
   */
  record InDefaultDatabase(Map<String, String> settings) implements Route {
    @Override
    public String running(Target target, String select, String stringColumn) {
      return "cluster(%s, view(%s))".formatted(Quoting.string(target.cluster()), select);
    }

    @Override
    public String shard() {
      return "shardNum()";
    }

    @Override
    public String server() {
      return "concat(%s, '/', toString(%s))".formatted(Node.SERVER, shard());
    }
  }

  /**
   * The table function {@code cluster}, which needs a grant, and reaches every replica at once.
   *
   * @param shardOfNode empty unless the shards have replicas, which are then numbered like shards
   */
  record Direct(String function, List<Integer> shardOfNode) implements Route {
    /** What follows FROM, to read that table on every node. */
    String reading(Target target, Source source) {
      return "%s(%s, %s)".formatted(function, Quoting.string(target.cluster()), source.arguments());
    }

    @Override
    public String running(Target target, String select, String stringColumn) {
      return reading(target, Source.ofSelect(select));
    }

    @Override
    public String shard() {
      return shardOfNode.isEmpty()
          ? "_shard_num"
          : "arrayElement(%s, _shard_num)".formatted(shardOfNode);
    }

    @Override
    public Map<String, String> settings() {
      return Map.of();
    }
  }

  /**
   * A Distributed table, which reaches one replica of each shard.
   *
   * @param settings choose that replica
   */
  record Through(Map<String, String> settings) implements Route {
    /**
     * Each node runs the right side for itself, and a RIGHT JOIN that matches nothing returns its
     * rows even from an empty shard. For ON 0 the old analyzer reads the whole left table.
     */
    @Override
    public String running(Target target, String select, String stringColumn) {
      return "%s AS _left ALL RIGHT JOIN (%s) AS _right ON %s"
          .formatted(
              Objects.requireNonNull(target.through()).sql(),
              select,
              target.throughHasParts()
                  ? "_left._part = _right.%s PREWHERE _left._part = ''".formatted(stringColumn)
                  : "0");
    }

    @Override
    public String shard() {
      return "shardNum()";
    }
  }
}
