package dev.shardwise.driver.session;

import dev.shardwise.driver.lookup.ErrorCodes;
import dev.shardwise.driver.lookup.LookupSettings;
import dev.shardwise.driver.lookup.Row;
import dev.shardwise.rewriter.Session;
import dev.shardwise.rewriter.catalog.ServerVersion;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * The settings that matter to plans and to look-ups, as the server has them for one connection.
 *
 * @param changed those that a profile, the URL or SET has given a value
 * @param fixed those that a query may not change
 */
public record SettingsInForce(Map<String, String> values, Set<String> changed, Set<String> fixed) {
  /** The new analyzer moves these into the query, and then shows them as 0. */
  private static final Set<String> HIDDEN = Set.of("limit", "offset");

  /** A way to run {@link Row#fetch}. */
  public interface Source {
    List<Row> rows(String from, String... columns) throws SQLException;
  }

  public static SettingsInForce read(Source source, ServerVersion version) throws SQLException {
    Set<String> names = new HashSet<>(Session.SETTINGS);
    names.addAll(LookupSettings.NAMES);
    String from = "system.settings WHERE " + Row.among("name", names);
    String isFixed = version.atLeast(20, 5) ? "readonly" : "0";
    Map<String, String> values = new TreeMap<>();
    Set<String> changed = new HashSet<>();
    Set<String> fixed = new HashSet<>();
    Map<String, String> lifted = new HashMap<>();
    for (Row row : read(source, lifted, from, "name", "value", "changed", isFixed)) {
      String name = row.text(0);
      boolean hidden = HIDDEN.contains(name) && row.number(2) == 1 && row.text(1).equals("0");
      values.put(name, hidden ? "?" : row.text(1));
      if (row.number(2) == 1) {
        changed.add(name);
      }
      if (row.number(3) == 1) {
        fixed.add(name);
      }
    }
    lifted.keySet().forEach(name -> values.put(name, "?"));
    return new SettingsInForce(values, changed, fixed);
  }

  /** Reads a system table before the settings are known, and lifts those that refuse the query. */
  public static List<Row> readBlindly(Source source, String from, String... columns)
      throws SQLException {
    return read(source, new HashMap<>(), from, columns);
  }

  private static List<Row> read(
      Source source, Map<String, String> lifted, String from, String... columns)
      throws SQLException {
    try {
      return source.rows(from + LookupSettings.clause(lifted), columns);
    } catch (SQLException e) {
      Map<String, String> cure =
          switch (ErrorCodes.of(e)) {
            case ErrorCodes.QUERY_CACHE_USED_WITH_SYSTEM_TABLE -> Map.of("use_query_cache", "0");
            case ErrorCodes.UNKNOWN_IDENTIFIER -> Map.of("additional_result_filter", "");

            default -> Map.of();
          };
      if (lifted.keySet().containsAll(cure.keySet())) {
        throw e;
      }
      lifted.putAll(cure);
      return read(source, lifted, from, columns);
    }
  }
}
