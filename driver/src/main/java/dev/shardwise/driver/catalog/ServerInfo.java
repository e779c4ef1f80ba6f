package dev.shardwise.driver.catalog;

import dev.shardwise.rewriter.Session;
import dev.shardwise.rewriter.catalog.Cluster;
import dev.shardwise.rewriter.catalog.ServerVersion;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What holds for the whole server, as this user sees it.
 *
 * @param session the settings of the user's profile and URL
 * @param clusters empty when the user may not read them; so too {@code macros}
 */
record ServerInfo(
    ServerVersion version,
    SessionState session,
    LookupSettings settings,
    Map<String, Cluster> clusters,
    Map<String, String> macros) {

  private static final Pattern MACRO = Pattern.compile("\\{([^{}]+)}");

  /** A way to run {@link Row#fetch}. */
  interface Source {
    List<Row> rows(String from, String... columns) throws SQLException;
  }

  /** A query that takes a SETTINGS clause. */
  interface Query {
    List<Row> with(String clause) throws SQLException;
  }

  static ServerInfo read(Lookups lookups) throws SQLException {
    Map<String, String> current = settings(lookups::load);
    LookupSettings settings = new LookupSettings(current);
    String clause = settings.forLoad();
    String version = lookups.load("system.one" + clause, "version()").get(0).text(0);
    return new ServerInfo(
        ServerVersion.parse(version),
        SessionState.of(current, Set.of()),
        settings,
        clusters(
            ifGranted(
                lookups,
                "system.clusters" + clause,
                "cluster",
                "shard_num",
                "shard_weight",
                "concat(host_name, ':', toString(port))")),
        pairs(ifGranted(lookups, "system.macros" + clause, "macro", "substitution")));
  }

  /** The settings that matter to plans and to look-ups. */
  static Map<String, String> settings(Source source) throws SQLException {
    Set<String> names = new HashSet<>(Session.SETTINGS);
    names.addAll(LookupSettings.NAMES);
    String from = "system.settings WHERE name IN " + Row.literals(names);
    AtomicBoolean cached = new AtomicBoolean();
    Map<String, String> settings =
        pairs(
            uncached(
                clause -> {
                  cached.set(!clause.isEmpty());
                  return source.rows(from + clause, "name", "value");
                }));
    if (cached.get()) {
      settings.put("use_query_cache", "1");
    }
    return settings;
  }

  /** With the query cache on, the server refuses to read a system table. */
  static List<Row> uncached(Query query) throws SQLException {
    try {
      return query.with("");
    } catch (SQLException e) {
      if (ErrorCodes.of(e) != ErrorCodes.QUERY_CACHE_USED_WITH_SYSTEM_TABLE) {
        throw e;
      }
      return query.with(" SETTINGS use_query_cache = 0");
    }
  }

  /** Replaces each macro that has a value, and leaves the others. */
  static String expand(String name, Function<String, @Nullable String> macros) {
    return MACRO
        .matcher(name)
        .replaceAll(
            macro ->
                Matcher.quoteReplacement(
                    Objects.requireNonNullElse(macros.apply(macro.group(1)), macro.group())));
  }

  private static List<Row> ifGranted(Lookups lookups, String from, String... columns)
      throws SQLException {
    try {
      return lookups.load(from, columns);
    } catch (SQLException e) {
      if (ErrorCodes.of(e) == ErrorCodes.ACCESS_DENIED
          || ErrorCodes.of(e) == ErrorCodes.UNKNOWN_TABLE) {
        return List.of();
      }
      throw e;
    }
  }

  private static Map<String, String> pairs(List<Row> rows) {
    Map<String, String> pairs = new TreeMap<>();
    rows.forEach(row -> pairs.put(row.text(0), row.text(1)));
    return pairs;
  }

  private static Map<String, Cluster> clusters(List<Row> rows) {
    Map<String, Map<Long, List<Row>>> replicas = new HashMap<>();
    for (Row row : rows) {
      replicas
          .computeIfAbsent(row.text(0), cluster -> new TreeMap<>())
          .computeIfAbsent(row.number(1), shard -> new ArrayList<>())
          .add(row);
    }
    Map<String, Cluster> clusters = new TreeMap<>();
    replicas.forEach(
        (name, shards) ->
            clusters.put(
                name, new Cluster(shards.values().stream().map(ServerInfo::shard).toList())));
    return clusters;
  }

  private static Cluster.Shard shard(List<Row> replicas) {
    return new Cluster.Shard(
        Math.toIntExact(replicas.get(0).number(2)),
        replicas.stream().map(replica -> replica.text(3)).toList());
  }
}
