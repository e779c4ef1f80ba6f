package dev.shardwise.driver.lookup;

import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** Runs queries that reach the shards: whole or not at all, and within a budget. For one thread. */
public final class ShardQueries {
  private final Lookups lookups;
  private final Duration limit;
  private final boolean validates;
  private LookupSettings settings;
  private BooleanSupplier urgent = () -> false;

  private ShardQueries(
      Lookups lookups, LookupSettings settings, Duration limit, boolean validates) {
    this.lookups = lookups;
    this.settings = settings;
    this.limit = limit;
    this.validates = validates;
  }

  /** At low priority. */
  public static ShardQueries forCheck(Lookups lookups, LookupSettings settings, Duration limit) {
    return new ShardQueries(lookups, settings, limit, false);
  }

  public static ShardQueries forValidation(
      Lookups lookups, LookupSettings settings, Duration limit) {
    return new ShardQueries(lookups, settings, limit, true);
  }

  /** When the next queries may take the connection of a statement that waits, if none is free. */
  public void urgentWhen(BooleanSupplier test) {
    urgent = test;
  }

  public LookupSettings settings() {
    return settings;
  }

  /** The named columns of a SELECT. */
  public List<Row> rows(String select, String... columns) throws SQLException {
    return rows(select, Map.of(), columns);
  }

  /** The same with further settings, which are left out for a user who may not change any. */
  public List<Row> rows(String select, Map<String, String> more, String... columns)
      throws SQLException {
    return fetch("(" + select + ")", more, LookupSettings::obstacle, columns);
  }

  /**
   * For a caller that makes sure by itself that every node has answered. The columns stand in the
   * outermost SELECT, which is the one place for a function such as {@code hostName()}: in a
   * subquery, a server before 25.10 gives the initiator's value for every node.
   *
   * @param from what follows FROM
   */
  public List<Row> fromEveryNode(String from, Map<String, String> more, String... columns)
      throws SQLException {
    return fetch(from, more, LookupSettings::obstacleOnEveryNode, columns);
  }

  /** Reads the initiator's system tables. */
  public List<Row> fromInitiator(String from, String... columns) throws SQLException {
    return run(from + settings.forLoad(), columns);
  }

  /** Cheap for the MergeTree family, which keeps the count. */
  public long totalRows(String from) throws SQLException {
    return rows("SELECT count() AS _rows FROM " + from, "_rows").stream()
        .mapToLong(row -> row.number(0))
        .sum();
  }

  private List<Row> fetch(
      String from,
      Map<String, String> more,
      Function<LookupSettings, Optional<String>> obstacles,
      String... columns)
      throws SQLException {
    Optional<String> obstacle = obstacles.apply(settings);
    if (obstacle.isPresent()) {
      throw new SQLException(
          "the setting %s could hide rows from it, and this user may not change settings"
              .formatted(obstacle.get()));
    }
    try {
      return run(
          from + (validates ? settings.forValidation(limit, more) : settings.forCheck(limit, more)),
          columns);
    } catch (SQLException e) {
      boolean constrained =
          ErrorCodes.of(e) == ErrorCodes.SETTING_CONSTRAINT_VIOLATION
              || ErrorCodes.of(e) == ErrorCodes.READONLY;
      if (!constrained || !settings.changeable()) {
        throw e;
      }
      settings = settings.unchangeable();
      return fetch(from, more, obstacles, columns);
    }
  }

  private List<Row> run(String from, String... columns) throws SQLException {
    return validates
        ? lookups.validate(limit, from, columns)
        : lookups.check(urgent, limit, from, columns);
  }
}
