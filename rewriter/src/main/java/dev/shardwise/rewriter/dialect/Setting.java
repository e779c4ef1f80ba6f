package dev.shardwise.rewriter.dialect;

import dev.shardwise.rewriter.catalog.ServerVersion;
import java.util.Arrays;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The server settings that change a plan, each with its default. */
public enum Setting {
  COMPATIBILITY(""),
  PROFILE(""),
  READONLY("0"),
  ENABLE_ANALYZER("1", "allow_experimental_analyzer"),
  PREFER_GLOBAL_IN_AND_JOIN("0"),
  DISTRIBUTED_PRODUCT_MODE("deny"),
  DISTRIBUTED_GROUP_BY_NO_MERGE("0"),
  JOIN_DEFAULT_STRICTNESS("all"),
  JOIN_ALGORITHM("default"),
  ALLOW_GENERAL_JOIN_PLANNING("1"),
  QUERY_PLAN_JOIN_SWAP_TABLE("auto"),
  QUERY_PLAN_OPTIMIZE_JOIN_ORDER_LIMIT("10"),
  QUERY_PLAN_CONVERT_JOIN_TO_IN("0"),
  QUERY_PLAN_MERGE_EXPRESSION_INTO_JOIN("1"),
  SINGLE_JOIN_PREFER_LEFT_TABLE("1"),
  PREFER_COLUMN_NAME_TO_ALIAS("0"),
  ENABLE_POSITIONAL_ARGUMENTS("1"),
  ENABLE_SCOPES_FOR_WITH_STATEMENT("1"),
  ANALYZER_COMPATIBILITY_JOIN_USING_TOP_LEVEL_IDENTIFIER("0"),
  REWRITE_IN_TO_JOIN("0"),
  EXECUTE_EXISTS_AS_SCALAR_SUBQUERY("1"),
  CORRELATED_SUBQUERIES_DEFAULT_JOIN_KIND("right"),
  CORRELATED_SUBQUERIES_USE_IN_MEMORY_BUFFER("1"),
  ENABLE_OPTIMIZE_PREDICATE_EXPRESSION("1"),
  ENABLE_SHARED_STORAGE_SNAPSHOT_IN_QUERY("1"),
  ASTERISK_INCLUDE_ALIAS_COLUMNS("0"),
  ASTERISK_INCLUDE_MATERIALIZED_COLUMNS("0"),
  ADDITIONAL_TABLE_FILTERS("{}"),
  ASTERISK_INCLUDE_VIRTUAL_COLUMNS("0"),
  ENFORCE_STRICT_IDENTIFIER_FORMAT("0"),
  USE_QUERY_CACHE("0"),
  QUERY_CACHE_NONDETERMINISTIC_FUNCTION_HANDLING("throw"),
  AGGREGATE_FUNCTIONS_NULL_FOR_EMPTY("0"),
  MAX_ROWS_TO_GROUP_BY("0"),
  FINAL("0"),
  DO_NOT_MERGE_ACROSS_PARTITIONS_SELECT_FINAL("0"),
  ANALYZER_COMPATIBILITY_APPLY_FINAL_TO_ALL_JOINED_TABLES("0"),
  LIMIT("0"),
  OFFSET("0"),
  MIN_JOINED_BLOCK_SIZE_ROWS("65409"),
  MIN_JOINED_BLOCK_SIZE_BYTES("524288"),

  APPLY_MUTATIONS_ON_FLY("0"),
  FORCE_PRIMARY_KEY("0"),
  FORCE_INDEX_BY_DATE("0"),
  SKIP_UNAVAILABLE_SHARDS("0"),
  OPTIMIZE_SKIP_UNUSED_SHARDS("0"),
  FORCE_OPTIMIZE_SKIP_UNUSED_SHARDS("0"),
  OPTIMIZE_SKIP_UNUSED_SHARDS_REWRITE_IN("1"),
  OPTIMIZE_DISTRIBUTED_GROUP_BY_SHARDING_KEY("1"),

  ENABLE_PARALLEL_REPLICAS("0", "allow_experimental_parallel_reading_from_replicas"),
  MAX_PARALLEL_REPLICAS("1000"),
  PARALLEL_REPLICAS_CUSTOM_KEY(""),

  PARALLEL_DISTRIBUTED_INSERT_SELECT("2"),
  INSERT_DISTRIBUTED_SYNC("0", "distributed_foreground_insert"),

  PREFER_LOCALHOST_REPLICA("1"),
  ASYNC_QUERY_SENDING_FOR_REMOTE("1"),
  GRACE_HASH_JOIN_INITIAL_BUCKETS("1"),
  TEMPORARY_FILES_BUFFER_SIZE("1048576"),
  TRANSFORM_NULL_IN("0"),

  MAX_MEMORY_USAGE("0"),
  MAX_MEMORY_USAGE_FOR_USER("0"),
  MAX_CONCURRENT_QUERIES_FOR_USER("0"),
  MAX_CONCURRENT_QUERIES_FOR_ALL_USERS("0"),
  MAX_DISTRIBUTED_DEPTH("5"),
  MAX_REPLICA_DELAY_FOR_DISTRIBUTED_QUERIES("300"),
  MAX_QUERY_SIZE("262144"),
  MAX_AST_ELEMENTS("50000"),
  MAX_SUBQUERY_DEPTH("100"),
  MAX_ROWS_IN_SET("0"),
  MAX_BYTES_IN_SET("0"),
  SET_OVERFLOW_MODE("throw"),
  MAX_ROWS_IN_DISTINCT("0"),
  MAX_BYTES_IN_DISTINCT("0"),
  DISTINCT_OVERFLOW_MODE("throw"),
  MAX_ROWS_IN_JOIN("0"),
  MAX_BYTES_IN_JOIN("0"),
  JOIN_OVERFLOW_MODE("throw"),
  MAX_ROWS_TO_TRANSFER("0"),
  MAX_BYTES_TO_TRANSFER("0"),
  TRANSFER_OVERFLOW_MODE("throw"),
  MAX_ROWS_TO_READ("0"),
  MAX_BYTES_TO_READ("0"),
  READ_OVERFLOW_MODE("throw"),
  MAX_ROWS_TO_READ_LEAF("0"),
  MAX_BYTES_TO_READ_LEAF("0"),
  READ_OVERFLOW_MODE_LEAF("throw");

  private final String id = name().toLowerCase(Locale.ROOT);
  private final String otherName;
  private final String latestDefault;

  Setting(String latestDefault) {
    this.latestDefault = latestDefault;
    this.otherName = id;
  }

  Setting(String latestDefault, String otherName) {
    this.latestDefault = latestDefault;
    this.otherName = otherName;
  }

  /** Every name of each. */
  public static Set<String> allNames() {
    return Arrays.stream(values())
        .flatMap(setting -> Stream.of(setting.id, setting.otherName))
        .collect(Collectors.toUnmodifiableSet());
  }

  String otherName() {
    return otherName;
  }

  boolean isNamed(String name) {
    return id.equals(name) || otherName.equals(name);
  }

  /** Its default in that version, or under that {@code compatibility}. */
  String defaultIn(ServerVersion version) {
    return switch (this) {
      case ENABLE_ANALYZER -> version.atLeast(24, 3) ? latestDefault : "0";
      case QUERY_PLAN_JOIN_SWAP_TABLE -> version.atLeast(24, 12) ? latestDefault : "false";
      case QUERY_PLAN_OPTIMIZE_JOIN_ORDER_LIMIT -> version.atLeast(25, 12) ? latestDefault : "1";
      case QUERY_PLAN_MERGE_EXPRESSION_INTO_JOIN -> version.atLeast(26, 7) ? latestDefault : "0";
      case ALLOW_GENERAL_JOIN_PLANNING -> version.atLeast(25, 1) ? latestDefault : "0";
      case MAX_PARALLEL_REPLICAS -> version.atLeast(25, 1) ? latestDefault : "1";
      case PARALLEL_DISTRIBUTED_INSERT_SELECT -> version.atLeast(25, 7) ? latestDefault : "0";
      case ENABLE_SCOPES_FOR_WITH_STATEMENT -> version.atLeast(25, 4) ? latestDefault : "0";
      case EXECUTE_EXISTS_AS_SCALAR_SUBQUERY -> version.atLeast(25, 8) ? latestDefault : "0";
      case ENABLE_SHARED_STORAGE_SNAPSHOT_IN_QUERY -> version.atLeast(25, 12) ? latestDefault : "0";
      case CORRELATED_SUBQUERIES_DEFAULT_JOIN_KIND ->
          version.atLeast(25, 11) ? latestDefault : "left";
      case CORRELATED_SUBQUERIES_USE_IN_MEMORY_BUFFER ->
          version.atLeast(26, 1) ? latestDefault : "0";
      case ANALYZER_COMPATIBILITY_APPLY_FINAL_TO_ALL_JOINED_TABLES ->
          version.atLeast(26, 6) ? latestDefault : "1";
      default -> latestDefault;
    };
  }

  /** The server's name for it. */
  @Override
  public String toString() {
    return id;
  }
}
