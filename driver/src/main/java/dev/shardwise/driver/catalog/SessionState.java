package dev.shardwise.driver.catalog;

import dev.shardwise.rewriter.Session;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What a session adds to the catalog.
 *
 * @param settings those of {@link Session#SETTINGS} that the server has
 * @param filtersRows whether {@code additional_table_filters} is set. It filters tables by name,
 *     and so would miss a local table that stands in for a Distributed one.
 */
public record SessionState(
    Map<String, String> settings, Set<String> temporaryTables, boolean filtersRows) {

  /** Asks a connection about its own session. */
  public static SessionState readFrom(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      Set<String> temporaryTables =
          ServerInfo.uncached(
                  clause ->
                      Row.fetch(
                          statement,
                          List.of("name"),
                          "system.tables WHERE database = '' AND is_temporary" + clause))
              .stream()
              .map(row -> row.text(0))
              .collect(Collectors.toUnmodifiableSet());
      return of(
          ServerInfo.settings((from, columns) -> Row.fetch(statement, List.of(columns), from)),
          temporaryTables);
    }
  }

  static SessionState of(Map<String, String> allSettings, Set<String> temporaryTables) {
    Map<String, String> settings = new HashMap<>(allSettings);
    settings.keySet().retainAll(Session.SETTINGS);
    String filters = allSettings.getOrDefault(LookupSettings.TABLE_FILTERS, "");
    return new SessionState(
        Map.copyOf(settings), temporaryTables, !filters.isEmpty() && !filters.equals("{}"));
  }

  public Session in(String database) {
    return new Session(database, settings, temporaryTables);
  }

  /** The database that a vendor connection gives to a new statement. */
  public static String databaseOf(Connection connection) throws SQLException {
    String database = connection.getSchema();
    if (database == null || database.isEmpty()) {
      database = connection.getCatalog();
    }
    return database == null || database.isEmpty() ? "default" : database;
  }
}
