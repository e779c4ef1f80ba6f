package dev.shardwise.rewriter.dialect;

import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.catalog.ServerVersion;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How this server behaves for this statement, given its version and the settings in force. */
public final class Server {
  private static final int SMALL_FILE_BUFFER = 1 << 16;

  /** They change how a query runs, and never which rows it gives. */
  private static final Pattern HARMLESS_SETTING =
      Pattern.compile(
          "max_(threads|block_size|memory_usage|bytes_before_external_(group_by|sort))"
              + "|log_(comment|queries)|priority|use_uncompressed_cache"
              + "|optimize_(move_to_prewhere|(read|aggregation)_in_order)");

  private final Settings settings;
  private final ServerVersion version;
  private final boolean newAnalyzer;
  private final NameRules nameRules;

  public Server(Settings settings) {
    this.settings = settings;
    this.version = settings.version();
    this.newAnalyzer = !settings.mayBeOff(Setting.ENABLE_ANALYZER);
    Set<Column.Kind> inStar = EnumSet.of(Column.Kind.ORDINARY);
    if (settings.mayBeOn(Setting.ASTERISK_INCLUDE_MATERIALIZED_COLUMNS)) {
      inStar.add(Column.Kind.MATERIALIZED);
    }
    if (settings.mayBeOn(Setting.ASTERISK_INCLUDE_ALIAS_COLUMNS)) {
      inStar.add(Column.Kind.ALIAS);
    }
    this.nameRules =
        new NameRules(
            newAnalyzer,
            !newAnalyzer || !settings.mayBeOff(Setting.SINGLE_JOIN_PREFER_LEFT_TABLE),
            !settings.mayBeOn(Setting.PREFER_COLUMN_NAME_TO_ALIAS),
            newAnalyzer
                && version.atLeast(25, 7)
                && !settings.mayBeOff(Setting.ENABLE_SCOPES_FOR_WITH_STATEMENT),
            !newAnalyzer
                || settings.mayBeOn(Setting.ANALYZER_COMPATIBILITY_JOIN_USING_TOP_LEVEL_IDENTIFIER),
            settings.mayBe(Setting.JOIN_DEFAULT_STRICTNESS, "any"),
            !settings.mayBeOff(Setting.ENABLE_POSITIONAL_ARGUMENTS),
            inStar);
  }

  public Settings settings() {
    return settings;
  }

  public NameRules nameRules() {
    return nameRules;
  }

  /** Whether this server has the fault, whatever the statement. */
  public boolean has(Fault fault) {
    return fault.versions().include(version) && fault.analyzer().includes(newAnalyzer);
  }

  /** One of this server's faults that the step would run into, a silent one if any; or null. */
  public @Nullable Fault faultOf(Fault.Step step, Situation situation) {
    for (Fault fault : Faults.of(step)) {
      if (has(fault) && fault.strikes().test(situation)) {
        return fault;
      }
    }
    return null;
  }

  public static boolean isHarmless(String setting) {
    return HARMLESS_SETTING.matcher(setting).matches();
  }

  /** The old analyzer runs only the first join on the shards, and the rest on the initiator. */
  public boolean runsEveryJoinOnShards() {
    return newAnalyzer;
  }

  /** The old analyzer does, to shards that have another current database. */
  public boolean sendsSubqueriesAsText() {
    return !newAnalyzer;
  }

  /**
   * The unparser keeps labels by aliases inside expressions, which the old analyzer does not show.
   */
  public boolean takesUnparsedText() {
    return newAnalyzer;
  }

  /** The old analyzer gets GLOBAL and plain colocation, and nothing for speed. */
  public boolean isOptimisedFor() {
    return newAnalyzer;
  }

  /** Whether the initiator runs every scalar subquery before the query is sent. */
  public boolean runsScalarsFirst() {
    return newAnalyzer;
  }

  /** Whether GLOBAL works inside a subquery that each shard runs. */
  public boolean allowsNestedGlobal() {
    return newAnalyzer;
  }

  public boolean ignoresGlobalOnCrossJoin() {
    return newAnalyzer;
  }

  /** Whether a query over one shard moves there whole, with its other tables of that shard. */
  public boolean movesWholeToSingleShard() {
    return newAnalyzer;
  }

  /** Otherwise the server turns EXISTS into an IN. */
  public boolean runsExistsOnce() {
    return newAnalyzer
        && version.atLeast(25, 8)
        && !settings.mayBeOff(Setting.EXECUTE_EXISTS_AS_SCALAR_SUBQUERY);
  }

  public boolean hasCorrelatedSubqueries() {
    return newAnalyzer && version.atLeast(25, 4);
  }

  /** The settings, with their values, without which it cannot decorrelate over {@code view()}. */
  public Map<Setting, String> neededToDecorrelate() {
    Map<Setting, String> needed = new EnumMap<>(Setting.class);
    if (version.atLeast(26, 1)) {
      needed.put(Setting.CORRELATED_SUBQUERIES_DEFAULT_JOIN_KIND, "right");
      needed.put(Setting.CORRELATED_SUBQUERIES_USE_IN_MEMORY_BUFFER, "1");
      needed
          .keySet()
          .removeIf(setting -> settings.values(setting).equals(Set.of(setting.defaultIn(version))));
    }
    return needed;
  }

  /** Whether FINAL on the first table of a join also holds for the others. */
  public boolean spreadsFinal() {
    return newAnalyzer
        && settings.mayBeOn(Setting.ANALYZER_COMPATIBILITY_APPLY_FINAL_TO_ALL_JOINED_TABLES);
  }

  /** The old analyzer heeds FINAL on the first table, and on the last of three or more. */
  public boolean ignoresFinal(int index, int tables) {
    return !newAnalyzer && index > 0 && (tables == 2 || index < tables - 1);
  }

  /** The old analyzer adds PREWHERE's result to any WHERE, and a row that a join pads lacks it. */
  public boolean repeatsPrewhereInWhere() {
    return !newAnalyzer;
  }

  /** The old analyzer writes an ALIAS column of the first table out, in labels and after joins. */
  public boolean writesAliasColumnsOut() {
    return !newAnalyzer;
  }

  /** Otherwise an OR that reads both sides of a join must be the whole of its ON. */
  public boolean takesAnyShapeOfOn() {
    return !settings.mayBeOff(Setting.ALLOW_GENERAL_JOIN_PLANNING);
  }

  /** Whether {@code ON 1 = 1} is accepted. */
  public boolean joinsOnConstant() {
    return version.atLeast(22, 1)
        && settings.values(Setting.JOIN_ALGORITHM).stream()
            .allMatch(algorithms -> algorithms.matches("(.*[, ])?(hash|default)([, ].*)?"));
  }

  /**
   * It makes a correlated subquery of each IN that is not GLOBAL, and refuses that on a cluster.
   */
  public boolean turnsInsIntoJoins() {
    return newAnalyzer && settings.mayBeOn(Setting.REWRITE_IN_TO_JOIN);
  }

  /** Whether a call of {@code rand()} or {@code arrayJoin()} would fail the query. */
  public boolean cachesOnlyDeterministicQueries() {
    return settings.mayBeOn(Setting.USE_QUERY_CACHE)
        && settings.mayBe(Setting.QUERY_CACHE_NONDETERMINISTIC_FUNCTION_HANDLING, "throw");
  }

  /** Whether all reads of a MergeTree table by one query on one node see the same parts. */
  public boolean readsOneSnapshot() {
    return !settings.mayBeOff(Setting.ENABLE_SHARED_STORAGE_SNAPSHOT_IN_QUERY);
  }

  /** The setting that lets several replicas share a read, or null if none does. */
  public @Nullable Setting parallelReplicas() {
    if (!version.atLeast(24, 10)) {
      boolean one = settings.values(Setting.MAX_PARALLEL_REPLICAS).equals(Set.of("1"));
      return one ? null : Setting.MAX_PARALLEL_REPLICAS;
    }
    return settings.mayBeOn(Setting.ENABLE_PARALLEL_REPLICAS)
        ? Setting.ENABLE_PARALLEL_REPLICAS
        : null;
  }

  /** Whether {@code additional_table_filters} has any filter. */
  public boolean filtersTables() {
    return !filteredNames().isEmpty();
  }

  /** The server matches a filter to the text that a shard gets, where tables have other names. */
  public boolean filtersByBareName() {
    return filteredNames().stream().anyMatch(name -> !name.contains("."));
  }

  /** A profile may set them too. */
  private Set<String> filteredNames() {
    return settings.isWritten(Setting.PROFILE)
        ? Set.of(Settings.UNKNOWN)
        : settings.keys(Setting.ADDITIONAL_TABLE_FILTERS);
  }

  /** Reported: {@code pk IN (subquery)} runs it once for the index, and again for the filter. */
  public boolean repeatsPrimaryKeySubqueries() {
    return version.atLeast(19, 0) && !version.atLeast(22, 0);
  }

  /** The server then sends the initiator's copy of a local table, and so loses rows. */
  public boolean makesEverythingGlobal() {
    return settings.mayBeOn(Setting.PREFER_GLOBAL_IN_AND_JOIN);
  }

  /** Whether a query may miss rows of a table without an error. */
  public boolean mayPassOverRows() {
    return Stream.of(Setting.READ_OVERFLOW_MODE, Setting.READ_OVERFLOW_MODE_LEAF)
            .anyMatch(mode -> settings.mayBe(mode, "break"))
        || Stream.of(
                Setting.OPTIMIZE_SKIP_UNUSED_SHARDS, Setting.SKIP_UNAVAILABLE_SHARDS, Setting.FINAL)
            .anyMatch(settings::mayBeOn);
  }

  /** Whether it refuses to read a table without a filter on its primary or partition key. */
  public boolean demandsIndex() {
    return settings.mayBeOn(Setting.FORCE_PRIMARY_KEY)
        || settings.mayBeOn(Setting.FORCE_INDEX_BY_DATE);
  }

  /** Whether it may take a column of a join inside a view for one of the joins around it. */
  public boolean mixesUpViews() {
    return newAnalyzer
        && !version.atLeast(26, 9)
        && settings.mayBeOn(Setting.QUERY_PLAN_MERGE_EXPRESSION_INTO_JOIN);
  }

  /** Whether an inner join loses repeated matches if nothing reads its right side. */
  public boolean turnsJoinsIntoIns() {
    return settings.mayBeOn(Setting.QUERY_PLAN_CONVERT_JOIN_TO_IN);
  }

  /**
   * Whether a query may take another form that gives the same rows on one node. These settings act
   * on each part of a query, or cut rows off, and so tell two such forms apart.
   */
  public boolean allowsRecasting() {
    return newAnalyzer
        && version.atLeast(24, 8)
        && joinsOnConstant()
        && !filtersTables()
        && !turnsInsIntoJoins()
        && !turnsJoinsIntoIns()
        && parallelReplicas() == null
        && Stream.of(
                Setting.SET_OVERFLOW_MODE,
                Setting.JOIN_OVERFLOW_MODE,
                Setting.DISTINCT_OVERFLOW_MODE,
                Setting.TRANSFER_OVERFLOW_MODE,
                Setting.READ_OVERFLOW_MODE,
                Setting.READ_OVERFLOW_MODE_LEAF)
            .noneMatch(mode -> settings.mayBe(mode, "break"))
        && Stream.of(
                Setting.LIMIT,
                Setting.OFFSET,
                Setting.DISTRIBUTED_GROUP_BY_NO_MERGE,
                Setting.AGGREGATE_FUNCTIONS_NULL_FOR_EMPTY,
                Setting.MAX_ROWS_TO_GROUP_BY,
                Setting.USE_QUERY_CACHE,
                Setting.ASTERISK_INCLUDE_VIRTUAL_COLUMNS,
                Setting.ENFORCE_STRICT_IDENTIFIER_FORMAT)
            .noneMatch(settings::mayBeOn);
  }

  /**
   * Whether the shards may in turn read from all shards, with so many queries at once on a node. A
   * shard that is skipped would take its bucket with it.
   */
  public boolean allowsShuffle(int queries) {
    return !settings.mayBeOn(Setting.SKIP_UNAVAILABLE_SHARDS)
        && !settings.mayBeOn(Setting.FORCE_OPTIMIZE_SKIP_UNUSED_SHARDS)
        && !demandsIndex()
        && settings.limit(Setting.MAX_DISTRIBUTED_DEPTH) > 2
        && settings.limit(Setting.MAX_CONCURRENT_QUERIES_FOR_USER) > queries
        && settings.limit(Setting.MAX_CONCURRENT_QUERIES_FOR_ALL_USERS) > queries;
  }

  /**
   * The settings without which a shard that has no bucket would still ask all the others. Empty if
   * the user may not give them.
   */
  public Map<Setting, String> neededToLeaveShardsIdle() {
    Map<Setting, String> needed =
        new EnumMap<>(
            Map.of(
                Setting.PREFER_LOCALHOST_REPLICA,
                "0",
                Setting.ASYNC_QUERY_SENDING_FOR_REMOTE,
                "0"));
    return needed.keySet().stream().allMatch(settings::mayChange) ? needed : Map.of();
  }

  /**
   * The settings under which it joins in so many passes. Empty if the user may not give them, or
   * has chosen another algorithm.
   */
  public Map<Setting, String> neededForPasses(int passes) {
    Map<Setting, String> needed =
        new EnumMap<>(
            Map.of(
                Setting.JOIN_ALGORITHM,
                "direct,grace_hash,hash",
                Setting.GRACE_HASH_JOIN_INITIAL_BUCKETS,
                Integer.toString(passes)));
    if (mayShrinkFileBuffers()) {
      needed.put(Setting.TEMPORARY_FILES_BUFFER_SIZE, Integer.toString(SMALL_FILE_BUFFER));
    }
    return isFreeToSet(needed)
            && settings.values(Setting.JOIN_ALGORITHM).stream()
                .allMatch(chosen -> chosen.matches("((default|direct|parallel_hash|hash)[, ]*)+"))
        ? needed
        : Map.of();
  }

  /** The memory that each pass of a join takes for its files, whatever its rows. */
  public double bytesForEachPass() {
    return 5.0 * (mayShrinkFileBuffers() ? SMALL_FILE_BUFFER : 1 << 20);
  }

  private boolean mayShrinkFileBuffers() {
    return version.atLeast(25, 10) && isFreeToSet(Map.of(Setting.TEMPORARY_FILES_BUFFER_SIZE, ""));
  }

  /**
   * The settings under which it skips the shards that a filter leaves no row, and does no more with
   * the sharding key. Empty if the user may not give them.
   */
  public Map<Setting, String> neededToSkipShards() {
    Map<Setting, String> needed =
        new EnumMap<>(
            Map.of(
                Setting.OPTIMIZE_SKIP_UNUSED_SHARDS,
                "1",
                Setting.OPTIMIZE_SKIP_UNUSED_SHARDS_REWRITE_IN,
                "0",
                Setting.OPTIMIZE_DISTRIBUTED_GROUP_BY_SHARDING_KEY,
                "0"));
    return isFreeToSet(needed) && !settings.mayBeOn(Setting.FORCE_OPTIMIZE_SKIP_UNUSED_SHARDS)
        ? needed
        : Map.of();
  }

  /**
   * The setting under which it leaves each shard's groups as they are, and with {@code merged}
   * still sorts and limits them together. Empty if the user may not give it.
   */
  public Map<Setting, String> neededToFinishOnShards(boolean merged, boolean inSubquery) {
    Map<Setting, String> needed =
        new EnumMap<>(Map.of(Setting.DISTRIBUTED_GROUP_BY_NO_MERGE, merged ? "2" : "1"));
    if (inSubquery) {
      // It fails where every shard is skipped, and a SELECT around this one may have them skipped.
      needed.put(Setting.OPTIMIZE_SKIP_UNUSED_SHARDS, "0");
    }
    return isFreeToSet(needed) ? needed : Map.of();
  }

  private boolean isFreeToSet(Map<Setting, String> needed) {
    return needed.keySet().stream()
        .allMatch(one -> settings.mayChange(one) && !settings.isWritten(one));
  }

  /**
   * Whether a statement may have it put the local table in the place of each Distributed one that
   * is joined without GLOBAL. The old analyzer needs that table on the initiator.
   */
  public boolean mayReadLocalTablesByMode() {
    return newAnalyzer
        && version.atLeast(24, 8)
        && settings.mayChange(Setting.DISTRIBUTED_PRODUCT_MODE);
  }

  /** The bytes that a query may take on one node; infinite if no setting says. */
  public double memoryLimit() {
    double limit =
        Math.min(
            settings.limit(Setting.MAX_MEMORY_USAGE),
            settings.limit(Setting.MAX_MEMORY_USAGE_FOR_USER));
    return limit > 0 ? limit : Double.POSITIVE_INFINITY;
  }

  /** Whether it picks by its own estimates which side of a join to hash. */
  public boolean choosesHashedSide() {
    return newAnalyzer
        && settings.values(Setting.QUERY_PLAN_JOIN_SWAP_TABLE).equals(Set.of("auto"));
  }

  /** Whether it may run three or more tables' joins in another order than that of the text. */
  public boolean reordersJoins() {
    return !Set.of("0", "1")
        .containsAll(settings.values(Setting.QUERY_PLAN_OPTIMIZE_JOIN_ORDER_LIMIT));
  }

  /** A correlated aggregate over no rows is NULL, even a count. That may be mended after 26.7. */
  public boolean aggregatesNothingToNull() {
    return hasCorrelatedSubqueries() && !version.atLeast(26, 8);
  }

  /** The user then counts on work being done shard by shard. */
  public boolean leavesShardsUnmerged() {
    return settings.mayBeOn(Setting.DISTRIBUTED_GROUP_BY_NO_MERGE);
  }

  public boolean pushesPredicatesAsText() {
    return !newAnalyzer && settings.mayBeOn(Setting.ENABLE_OPTIMIZE_PREDICATE_EXPRESSION);
  }
}
