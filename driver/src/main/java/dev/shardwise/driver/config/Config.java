package dev.shardwise.driver.config;

import dev.shardwise.rewriter.Options;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The {@code shardwise.*} options of one connection. See {@link Option}. */
public record Config(
    Mode mode,
    boolean sqlWarnings,
    boolean mark,
    boolean proof,
    Options planner,
    Duration verifyWait,
    Duration catalogTimeout,
    CatalogLimits limits,
    long planCacheBytes) {

  private static final Duration SHORTEST = Duration.ofMillis(100);

  /**
   * Reads options by key.
   *
   * @throws SQLException naming the option at fault, and the nearest valid spelling
   */
  public static Config of(Map<String, String> options) throws SQLException {
    try {
      OptionValues values = new OptionValues(options);
      return new Config(
          values.choice(Option.MODE, Mode.class),
          values.choice(Option.SQL_WARNINGS, Option.Switch.class) == Option.Switch.ON,
          values.choice(Option.MARK, Option.Switch.class) == Option.Switch.ON,
          values.choice(Option.PROOF, Option.Switch.class) == Option.Switch.ON,
          PlannerOptions.from(values),
          values.duration(Option.VERIFY_WAIT, Duration.ZERO),
          values.duration(Option.CATALOG_TIMEOUT, SHORTEST),
          new CatalogLimits(
              values.duration(Option.CATALOG_REFRESH, SHORTEST),
              values.duration(Option.VERIFY_INTERVAL, SHORTEST),
              values.duration(Option.VERIFY_TIMEOUT, SHORTEST),
              values.count(Option.VERIFY_MAX_ROWS),
              PlannerOptions.table(values, Option.PUBLISHED)),
          values.count(Option.PLAN_CACHE_BYTES));
    } catch (IllegalArgumentException e) {
      throw new SQLNonTransientConnectionException(e.getMessage(), Address.CANNOT_CONNECT, e);
    }
  }

  /** Every option, with the value given for it or its default. Passes over what is mistyped. */
  public static List<DriverPropertyInfo> describe(Map<String, String> options) {
    Map<String, String> given = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    given.putAll(options);
    return Arrays.stream(Option.values())
        .map(option -> option.describe(given.getOrDefault(option.key(), option.defaultValue())))
        .toList();
  }
}
