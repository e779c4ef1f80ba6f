package dev.shardwise.testkit;

import dev.shardwise.rewriter.text.Quoting;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/**
 * The plain tables that stand for Replicated ones, and the Keeper paths that they would hold.
 *
 * <p>A Replicated table that is alone on its path keeps the same rows as its plain twin, once that
 * drops repeated inserts too. Two on one path would share their rows, so the second is refused.
 */
final class PlainTwins {
  static final String WINDOW = "replicated_deduplication_window";
  static final String PLAIN_WINDOW = "non_" + WINDOW;
  private static final String DEFAULT_PATH = "/clickhouse/tables/{uuid}/{shard}";

  private final ClusterSpec spec;
  private final Map<Key, String> patterns = new HashMap<>();
  private final Map<String, StoredTable> holders = new HashMap<>();

  private record Key(int node, String id) {
    static Key of(StoredTable table) {
      return new Key(table.node().number(), table.id());
    }
  }

  /**
   * The path that a new table would take.
   *
   * @param pattern as the server would store it, with the names of the database and table filled in
   */
  record Claim(String pattern, String path) {}

  PlainTwins(ClusterSpec spec) {
    this.spec = spec;
  }

  /** The table of this name, if it stands for a Replicated one. */
  Optional<StoredTable> named(Node node, WrittenName name) {
    return patterns.isEmpty()
        ? Optional.empty()
        : StoredTable.named(node, name).filter(table -> patterns.containsKey(Key.of(table)));
  }

  /**
   * What the statement would take in Keeper, if it would create a Replicated table on that node.
   *
   * @param uuid the table's UUID, where the statement fixes one for all its nodes
   */
  Optional<Claim> claim(Creation creation, Node node, Optional<String> uuid) {
    if (creation.swapsItsTable()
        && (creation.replicatedEngine().isPresent()
            || creation.target().flatMap(target -> named(node, target)).isPresent())) {
      throw new ClusterException(
          "ClickHouse refuses a refreshable view without APPEND on a Replicated table, outside a Replicated database.");
    }
    return creation
        .replicatedEngine()
        .map(engine -> pattern(engine, creation, node))
        .or(
            () ->
                creation
                    .engineSource()
                    .flatMap(source -> named(node, source))
                    .map(source -> patterns.get(Key.of(source))))
        .filter(unused -> !(creation.ifNotExists() && StoredTable.exists(node, creation.name())))
        .map(pattern -> new Claim(pattern, freePath(pattern, node, uuid)));
  }

  private String pattern(EngineCall engine, Creation creation, Node node) {
    List<String> arguments = engine.keeperArguments();
    if (arguments.isEmpty()) {
      return DEFAULT_PATH;
    }
    List<String> values =
        node.query("SELECT hex(%s), hex(%s)".formatted(arguments.get(0), arguments.get(1))).get(0);
    String table =
        creation.hasGeneratedName() ? UUID.randomUUID().toString() : creation.name().table();
    List<String> named =
        values.stream()
            .map(Http::unhex)
            .map(
                text ->
                    text.replace("{database}", creation.name().database())
                        .replace("{table}", table))
            .toList();
    // Nothing hangs on the replica's name, but the server would refuse an unknown macro in it.
    macros(node).expand(named.get(1));
    return named.get(0);
  }

  private Macros macros(Node node) {
    return Macros.of(spec, node.number()).withBuiltIn("server_uuid", "server" + node.number());
  }

  private String freePath(String pattern, Node node, Optional<String> uuid) {
    if (uuid.isEmpty() && pattern.contains("{uuid}")) {
      throw new ClusterException(
          "The Keeper path %s holds {uuid}, which ClickHouse refuses without ON CLUSTER."
              .formatted(pattern));
    }
    String path =
        macros(node).withBuiltIn("uuid", uuid.orElse("")).expand(pattern).replaceFirst("/$", "");
    StoredTable holder = holders.get(path);
    if (holder != null) {
      requireGone(holder, path);
    }
    return path;
  }

  private static void requireGone(StoredTable holder, String path) {
    Optional<StoredTable> alive = holder.now();
    if (alive.isPresent()) {
      throw new ClusterException(
          "The Keeper path %s is already that of %s on %s. With Keeper, the new table would be refused or be its replica. Give each table and shard a path of its own."
              .formatted(path, alive.get().qualifiedName(), holder.node()));
    }
    if (holder.lingers()) {
      throw new ClusterException(
          "The Keeper path %s is still that of %s on %s, which was dropped without SYNC. Add SYNC, or give the builder setting(\"database_atomic_wait_for_drop_and_detach_synchronously\", 1)."
              .formatted(path, holder.qualifiedName(), holder.node()));
    }
  }

  /** Takes note of the table that has just been created. */
  void add(Creation creation, Node node, Claim claim) {
    StoredTable table =
        StoredTable.named(node, creation.name())
            .orElseThrow(
                () -> new ClusterException("Cannot find the new table " + creation.name()));
    patterns.put(Key.of(table), claim.pattern());
    holders.put(claim.path(), table);
    deduplicate(table);
  }

  /** Has the twin drop an insert that repeats a recent one, as the Replicated table would. */
  static void deduplicate(StoredTable twin) {
    String window =
        twin.setting(WINDOW)
            .orElseGet(
                () ->
                    twin.node()
                        .value(
                            "SELECT value FROM system.merge_tree_settings WHERE name = "
                                + Quoting.string(WINDOW)));
    twin.node()
        .send(
            "ALTER TABLE %s MODIFY SETTING %s = %s"
                .formatted(twin.qualifiedName(), PLAIN_WINDOW, Long.parseLong(window)));
  }
}
