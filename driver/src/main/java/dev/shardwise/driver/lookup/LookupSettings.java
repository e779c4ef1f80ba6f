package dev.shardwise.driver.lookup;

import dev.shardwise.rewriter.text.Quoting;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Keeps the user's own settings from making a look-up read less than everything. */
public final class LookupSettings {
  /** Each setting that can hide rows without an error, and the value that does not. */
  private static final Map<String, String> COMPLETE =
      Map.ofEntries(
          Map.entry("read_overflow_mode", "throw"),
          Map.entry("read_overflow_mode_leaf", "throw"),
          Map.entry("timeout_overflow_mode", "throw"),
          Map.entry("timeout_overflow_mode_leaf", "throw"),
          Map.entry("group_by_overflow_mode", "throw"),
          Map.entry("skip_unavailable_shards", "0"),
          Map.entry("use_query_cache", "0"),
          Map.entry("parallel_replicas_count", "0"),
          Map.entry("final", "0"),
          Map.entry("additional_result_filter", ""),
          Map.entry("offset", "0"));

  /** Those of them that cannot mislead a query which counts the nodes that answer it. */
  private static final Set<String> SEEN_IN_A_COUNT =
      Set.of("skip_unavailable_shards", "final", "offset");

  /** These would cut, move or refuse the subquery in which a check reads a whole table. */
  private static final Map<String, String> UNCUT =
      Map.ofEntries(
          Map.entry("limit", "0"),
          Map.entry("additional_table_filters", "{}"),
          Map.entry("max_result_rows", "0"),
          Map.entry("prefer_global_in_and_join", "0"),
          Map.entry("join_algorithm", "hash"),
          Map.entry("allow_experimental_parallel_reading_from_replicas", "0"),
          Map.entry("apply_mutations_on_fly", "0"),
          Map.entry("select_sequential_consistency", "0"),
          Map.entry("distributed_group_by_no_merge", "0"),
          Map.entry("force_primary_key", "0"),
          Map.entry("force_index_by_date", "0"),
          Map.entry("force_optimize_skip_unused_shards", "0"));

  /** A look-up is for one certain replica, and nobody reads its profile. */
  private static final Map<String, String> LEAN =
      Map.of(
          "use_hedged_requests", "0", "send_profile_events", "0", "log_processors_profiles", "0");

  private static final Map<String, String> LOW_PRIORITY =
      Map.of("priority", "1000", "os_thread_priority", "10", "max_threads", "2");

  public static final String MAX_DELAY = "max_replica_delay_for_distributed_queries";
  public static final String INLINE_VIEWS = "analyzer_inline_views";
  public static final String DELETED_MASK = "apply_deleted_mask";
  public static final String ANALYZER = "allow_experimental_analyzer";

  private static final String TIME_LIMIT = "max_execution_time";

  /** The settings whose current values this class must be given. */
  public static final Set<String> NAMES =
      Stream.of(
              COMPLETE.keySet(),
              UNCUT.keySet(),
              LEAN.keySet(),
              LOW_PRIORITY.keySet(),
              Set.of(
                  ANALYZER,
                  TIME_LIMIT,
                  MAX_DELAY,
                  INLINE_VIEWS,
                  DELETED_MASK,
                  "readonly",
                  "load_balancing_first_offset"))
          .flatMap(Set::stream)
          .collect(Collectors.toUnmodifiableSet());

  private final Map<String, String> current;
  private final boolean changeable;
  private final boolean mayChooseAnalyzer;

  public LookupSettings(Map<String, String> current) {
    this(current, false);
  }

  /** With {@code mayChooseAnalyzer}, the server has both, and no constraint fixes the choice. */
  public LookupSettings(Map<String, String> current, boolean mayChooseAnalyzer) {
    this(current, !"1".equals(current.get("readonly")), mayChooseAnalyzer);
  }

  private LookupSettings(
      Map<String, String> current, boolean changeable, boolean mayChooseAnalyzer) {
    this.mayChooseAnalyzer = mayChooseAnalyzer;
    this.current = current;
    this.changeable = changeable;
  }

  public boolean changeable() {
    return changeable;
  }

  /** The lag in seconds at which a Distributed table avoids a replica; 0 if it never does. */
  public long maxReplicaDelay() {
    return Long.parseLong(current.getOrDefault(MAX_DELAY, "0"));
  }

  public boolean serverHas(String setting) {
    return current.containsKey(setting);
  }

  /**
   * For a query that reads so little that its fixed costs count. The old analyzer takes a quarter
   * less.
   */
  public Map<String, String> quickest() {
    Map<String, String> quickest = new TreeMap<>(differing(LEAN));
    if (mayChooseAnalyzer) {
      quickest.put(ANALYZER, "0");
    }
    return quickest;
  }

  /** For a user whose constraints refuse a change. */
  LookupSettings unchangeable() {
    return new LookupSettings(current, false, false);
  }

  /** A setting that may hide rows from a check, and that the user may not change. */
  public Optional<String> obstacle() {
    return hiding().findFirst();
  }

  /** The same for a query that every node must answer. */
  Optional<String> obstacleOnEveryNode() {
    return hiding().filter(name -> !SEEN_IN_A_COUNT.contains(name)).findFirst();
  }

  private Stream<String> hiding() {
    return changeable ? Stream.empty() : differing(COMPLETE).keySet().stream();
  }

  /** A SETTINGS clause for reading system tables; mostly empty. */
  public String forLoad() {
    return changeable ? clause(differing(COMPLETE)) : "";
  }

  /** A SETTINGS clause for a check. It is explicit, to override the shards' own profiles too. */
  public String forCheck(Duration limit, Map<String, String> more) {
    return complete(limit, LOW_PRIORITY, more);
  }

  /** The same at the user's own priority, as statements wait for it. */
  String forValidation(Duration limit, Map<String, String> more) {
    return complete(limit, Map.of(), more);
  }

  private String complete(Duration limit, Map<String, String> priority, Map<String, String> more) {
    Map<String, String> settings = new TreeMap<>(COMPLETE);
    settings.putAll(differing(UNCUT));
    settings.putAll(priority);
    long seconds = Math.max(1, limit.toSeconds());
    double own = Double.parseDouble(current.getOrDefault(TIME_LIMIT, "0"));
    if (own == 0 || own > seconds) {
      settings.put(TIME_LIMIT, Long.toString(seconds));
    }
    settings.keySet().retainAll(current.keySet());
    settings.putAll(more);
    return changeable ? clause(settings) : "";
  }

  private Map<String, String> differing(Map<String, String> wanted) {
    Map<String, String> differing = new TreeMap<>(wanted);
    differing.keySet().removeIf(name -> !serverHas(name));
    differing.entrySet().removeAll(current.entrySet());
    return differing;
  }

  public static String clause(Map<String, String> settings) {
    if (settings.isEmpty()) {
      return "";
    }
    return settings.entrySet().stream()
        .map(setting -> setting.getKey() + " = " + literal(setting.getValue()))
        .collect(Collectors.joining(", ", " SETTINGS ", ""));
  }

  private static String literal(String value) {
    return value.matches("\\d+") ? value : Quoting.string(value);
  }
}
