package dev.shardwise.driver.config;

import dev.shardwise.rewriter.Options;
import java.sql.DriverPropertyInfo;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Every {@code shardwise.*} option: the source of the parser, the property info and the docs. */
public enum Option {
  MODE("rewrite", "What to do with a plan", Mode.values()),
  SQL_WARNINGS("on", "Whether decisions become SQLWarnings", Switch.values()),
  MARK("off", "Whether a comment marks rewritten statements in system.query_log", Switch.values()),
  COLOCATE("verify", "When rows count as placed by their sharding key", Options.Colocate.values()),
  PROOF(
      "on",
      "Whether a colocated statement makes sure that the newest rows are in place too",
      Switch.values()),
  WRITTEN_GLOBAL(
      "replan",
      "Whether a GLOBAL that you wrote gives way to a proven colocation",
      WrittenGlobal.values()),
  PUBLISHED("", "The table in which shardwise verify publishes its checks: db.table"),
  TRUST("", "Distributed tables whose placement is taken on trust: db.a,db.b"),
  PLACED_ALIKE("", "Tables that your loader places alike: db.a.column,db.b.column;db.c.column,..."),
  GLOBAL_IN("auto", "GLOBAL IN against repeated subqueries", Options.Toggle.values()),
  DISABLE("", "Optimisation rules to switch off, by id, or all"),
  SMALL_TABLE_ROWS(
      Long.toString(Options.DEFAULTS.smallTableRows()),
      "No optimisation is spent on a table with fewer rows"),
  MAX_BROADCAST_ROWS(
      Long.toString(Options.DEFAULTS.maxBroadcastRows()),
      "A larger broadcast gets a warning, and is refused in strict mode"),
  VERIFY_WAIT("2s", "How long a statement waits for placement checks, in all"),
  VERIFY_INTERVAL("2m", "The longest pause between two checks of a table in use"),
  VERIFY_TIMEOUT("30s", "The time budget of one query of a placement check"),
  VERIFY_MAX_ROWS("2000000000", "The most rows that one query of a check reads"),
  CATALOG_REFRESH("15s", "How often the catalog is refreshed; an answer lasts twice as long"),
  CATALOG_TIMEOUT("10s", "How long a statement waits for the catalog"),
  PLAN_CACHE_BYTES("33554432", "The size of the plan cache");

  static final String PREFIX = "shardwise.";

  enum Switch {
    ON,
    OFF
  }

  enum WrittenGlobal {
    REPLAN,
    KEEP
  }

  private final String defaultValue;
  private final String description;

  @SuppressWarnings("ImmutableEnumChecker") // Stream.toList is unmodifiable.
  private final List<String> choices;

  Option(String defaultValue, String description, Enum<?>... choices) {
    this.defaultValue = defaultValue;
    this.description = description;
    this.choices = Arrays.stream(choices).map(Option::lowerCase).toList();
  }

  /** Such as {@code shardwise.mode}. */
  public String key() {
    return PREFIX + lowerCase(this);
  }

  public String defaultValue() {
    return defaultValue;
  }

  List<String> choices() {
    return choices;
  }

  DriverPropertyInfo describe(String value) {
    DriverPropertyInfo info = new DriverPropertyInfo(key(), value);
    info.description = description;
    if (!choices.isEmpty()) {
      info.choices = choices.toArray(String[]::new);
    }
    return info;
  }

  static boolean isOurs(String key) {
    return key.regionMatches(true, 0, PREFIX, 0, PREFIX.length());
  }

  private static String lowerCase(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
