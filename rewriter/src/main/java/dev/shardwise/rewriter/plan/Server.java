package dev.shardwise.rewriter.plan;

import dev.shardwise.rewriter.Session;
import dev.shardwise.rewriter.catalog.Catalog;
import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.catalog.ServerVersion;
import dev.shardwise.rewriter.syntax.Statement;
import dev.shardwise.rewriter.syntax.Tokens;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How this server behaves for this statement, given its version and the settings in force. */
final class Server {
  final Settings settings;
  private final ServerVersion version;
  private final boolean newAnalyzer;

  Server(Catalog catalog, Session session, Tokens tokens, Statement statement) {
    this.version = catalog.version();
    this.settings = new Settings(version, session, tokens, statement);
    this.newAnalyzer = !settings.mayBeOff(Setting.ENABLE_ANALYZER);
  }

  /** The old analyzer runs only the first JOIN on the shards, and sends subqueries as text. */
  boolean newAnalyzer() {
    return newAnalyzer;
  }

  /** Otherwise the server turns EXISTS into an IN. */
  boolean runsExistsOnce() {
    return newAnalyzer
        && version.atLeast(25, 8)
        && !settings.mayBeOff(Setting.EXECUTE_EXISTS_AS_SCALAR_SUBQUERY);
  }

  /** Measured: of several reads that one GLOBAL IN is pushed into, all but one get an empty set. */
  boolean sendsPushedSetOnce() {
    return newAnalyzer;
  }

  boolean hasCorrelatedSubqueries() {
    return newAnalyzer && version.atLeast(25, 4);
  }

  /** The settings, with their values, without which it cannot decorrelate over {@code view()}. */
  Map<Setting, String> neededToDecorrelate() {
    Map<Setting, String> needed = new EnumMap<>(Setting.class);
    if (version.atLeast(26, 1)) {
      needed.put(Setting.CORRELATED_SUBQUERIES_DEFAULT_JOIN_KIND, "'right'");
      needed.put(Setting.CORRELATED_SUBQUERIES_USE_IN_MEMORY_BUFFER, "1");
      needed
          .keySet()
          .removeIf(setting -> settings.values(setting).equals(Set.of(setting.defaultIn(version))));
    }
    return needed;
  }

  /** Whether FINAL on the first table of a join also holds for the others. */
  boolean spreadsFinal() {
    return newAnalyzer
        && settings.mayBeOn(Setting.ANALYZER_COMPATIBILITY_APPLY_FINAL_TO_ALL_JOINED_TABLES);
  }

  boolean hasViewFunction() {
    return version.atLeast(20, 9);
  }

  /** Whether {@code ON 1 = 1} is accepted. */
  boolean joinsOnConstant() {
    return version.atLeast(22, 1)
        && settings.values(Setting.JOIN_ALGORITHM).stream()
            .allMatch(algorithms -> algorithms.matches("(.*[, ])?(hash|default)([, ].*)?"));
  }

  /** Whether a name that both tables of a single join have means the left one's column. */
  boolean prefersLeftTable() {
    return !newAnalyzer || !settings.mayBeOff(Setting.SINGLE_JOIN_PREFER_LEFT_TABLE);
  }

  /**
   * It makes a correlated subquery of each IN that is not GLOBAL, and refuses that on a cluster.
   */
  boolean turnsInsIntoJoins() {
    return newAnalyzer && settings.mayBeOn(Setting.REWRITE_IN_TO_JOIN);
  }

  /** Whether a call of {@code rand()} or {@code arrayJoin()} would fail the query. */
  boolean cachesOnlyDeterministicQueries() {
    return settings.mayBeOn(Setting.USE_QUERY_CACHE)
        && settings.mayBe(Setting.QUERY_CACHE_NONDETERMINISTIC_FUNCTION_HANDLING, "throw");
  }

  /** Whether all reads of a MergeTree table by one query on one node see the same parts. */
  boolean readsOneSnapshot() {
    return !settings.mayBeOff(Setting.ENABLE_SHARED_STORAGE_SNAPSHOT_IN_QUERY);
  }

  /** The setting that lets several replicas share a read, or null if none does. */
  @Nullable Setting parallelReplicas() {
    if (!version.atLeast(24, 10)) {
      boolean one = settings.values(Setting.MAX_PARALLEL_REPLICAS).equals(Set.of("1"));
      return one ? null : Setting.MAX_PARALLEL_REPLICAS;
    }
    return settings.mayBeOn(Setting.ENABLE_PARALLEL_REPLICAS)
        ? Setting.ENABLE_PARALLEL_REPLICAS
        : null;
  }

  /** The names that {@code additional_table_filters} has filters for. A profile may set it too. */
  Set<String> filteredNames() {
    return settings.isWritten(Setting.PROFILE)
        ? Set.of(Settings.UNKNOWN)
        : settings.keys(Setting.ADDITIONAL_TABLE_FILTERS);
  }

  /** Reported: {@code pk IN (subquery)} runs it once for the index, and again for the filter. */
  boolean repeatsPrimaryKeySubqueries() {
    return version.atLeast(19, 0) && !version.atLeast(22, 0);
  }

  /** Reported: a query over a trivial view goes to the shards, as if the table stood there. */
  boolean seesThroughTrivialViews() {
    return newAnalyzer && version.atLeast(26, 8);
  }

  /** The server then sends the initiator's copy of a local table, and so loses rows. */
  boolean makesEverythingGlobal() {
    return settings.mayBeOn(Setting.PREFER_GLOBAL_IN_AND_JOIN);
  }

  boolean joinsAnyByDefault() {
    return settings.mayBe(Setting.JOIN_DEFAULT_STRICTNESS, "any");
  }

  /** The user then counts on work being done shard by shard. */
  boolean leavesShardsUnmerged() {
    return settings.mayBeOn(Setting.DISTRIBUTED_GROUP_BY_NO_MERGE);
  }

  boolean starIncludes(Column column) {
    return switch (column.kind()) {
      case ORDINARY -> true;
      case MATERIALIZED -> settings.mayBeOn(Setting.ASTERISK_INCLUDE_MATERIALIZED_COLUMNS);
      case ALIAS -> settings.mayBeOn(Setting.ASTERISK_INCLUDE_ALIAS_COLUMNS);
      case EPHEMERAL -> false;
    };
  }

  boolean widensStars() {
    return settings.mayBeOn(Setting.ASTERISK_INCLUDE_MATERIALIZED_COLUMNS)
        || settings.mayBeOn(Setting.ASTERISK_INCLUDE_ALIAS_COLUMNS);
  }

  boolean pushesPredicatesAsText() {
    return !newAnalyzer && settings.mayBeOn(Setting.ENABLE_OPTIMIZE_PREDICATE_EXPRESSION);
  }
}
