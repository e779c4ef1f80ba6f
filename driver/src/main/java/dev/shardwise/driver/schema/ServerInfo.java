package dev.shardwise.driver.schema;

import dev.shardwise.driver.lookup.ErrorCodes;
import dev.shardwise.driver.lookup.LookupSettings;
import dev.shardwise.driver.lookup.Lookups;
import dev.shardwise.driver.lookup.Row;
import dev.shardwise.driver.session.SessionState;
import dev.shardwise.driver.session.SettingsInForce;
import dev.shardwise.rewriter.catalog.Cluster;
import dev.shardwise.rewriter.catalog.ServerVersion;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What holds for the whole server, as this user sees it.
 *
 * @param session the settings of the user's profile and URL
 * @param clusters empty when the user may not read them; so too {@code macros}
 * @param marks of those two, if they are not empty
 */
public record ServerInfo(
    ServerVersion version,
    SessionState session,
    LookupSettings settings,
    Map<String, Cluster> clusters,
    Map<String, String> macros,
    Map<Subject, Long> marks) {
  private static final Pattern MACRO = Pattern.compile("\\{([^{}]+)}");

  static ServerInfo read(Lookups lookups) throws SQLException {
    ServerVersion version =
        ServerVersion.parse(
            SettingsInForce.readBlindly(lookups::load, "system.one", "version()").get(0).text(0));
    SettingsInForce current = SettingsInForce.read(lookups::load, version);
    LookupSettings settings =
        new LookupSettings(current.values(), mayChooseAnalyzer(version, current));
    String clause = settings.forLoad();
    List<Row> replicas =
        ifGranted(
            lookups,
            "system.clusters" + clause,
            "cluster",
            "shard_num",
            "shard_weight",
            "concat(host_name, ':', toString(port))",
            "user",
            Marks.OF_REPLICA);
    List<Row> macros =
        ifGranted(lookups, "system.macros" + clause, "macro", "substitution", Marks.OF_MACRO);
    Map<Subject, Long> marks =
        new HashMap<>(
            Map.of(
                Subject.Whole.CLUSTERS,
                Marks.sum(replicas, 5),
                Subject.Whole.MACROS,
                Marks.sum(macros, 2)));
    marks.values().removeIf(mark -> mark == 0);
    return new ServerInfo(
        version,
        SessionState.of(current, Set.of(), SessionState.roles(lookups::load, version)),
        settings,
        clusters(replicas),
        pairs(macros),
        marks);
  }

  /** Release 26.9 is reported to drop the old one. */
  private static boolean mayChooseAnalyzer(ServerVersion version, SettingsInForce current) {
    return !version.atLeast(26, 9)
        && current.values().containsKey(LookupSettings.ANALYZER)
        && Stream.of(LookupSettings.ANALYZER, "enable_analyzer")
            .noneMatch(current.fixed()::contains);
  }

  /** Replaces each macro that has a value, and leaves the others. */
  public static String expand(String name, Function<String, @Nullable String> macros) {
    return MACRO
        .matcher(name)
        .replaceAll(
            macro ->
                Matcher.quoteReplacement(
                    Objects.requireNonNullElse(macros.apply(macro.group(1)), macro.group())));
  }

  /** No rows where the user may not read that system table, or the server lacks it. */
  static List<Row> ifGranted(Lookups lookups, String from, String... columns) throws SQLException {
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
        replicas.stream().map(replica -> replica.text(3)).toList(),
        replicas.stream().map(replica -> replica.text(4)).collect(Collectors.toSet()));
  }
}
