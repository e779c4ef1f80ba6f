package dev.shardwise.driver.session;

import com.github.benmanes.caffeine.cache.Interner;
import dev.shardwise.driver.lookup.Channel;
import dev.shardwise.driver.lookup.LookupException;
import dev.shardwise.driver.lookup.Row;
import dev.shardwise.driver.lookup.StatementChannel;
import dev.shardwise.rewriter.Session;
import dev.shardwise.rewriter.catalog.ServerVersion;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What a session adds to the catalog.
 *
 * @param settings those of {@link Session#SETTINGS} that the server has
 * @param changed see {@link Session#changed}
 * @param fixed see {@link Session#fixed}
 * @param roles those that the server has in force, as one text
 */
public record SessionState(
    Map<String, String> settings,
    Set<String> temporaryTables,
    Set<String> changed,
    Set<String> fixed,
    String roles) {
  /** Each statement compares two states, and a refresh mostly reads the same one again. */
  private static final Interner<SessionState> KNOWN = Interner.newWeakInterner();

  /** Asks one session about itself, and throws LookupException if it does not answer. */
  public interface Reader {
    SessionState read(ServerVersion version);
  }

  /**
   * Asks a connection about its own session.
   *
   * @throws LookupException if it does not answer
   */
  public static SessionState readFrom(Connection connection, ServerVersion version) {
    try (StatementChannel channel = new StatementChannel(connection.createStatement())) {
      return readFrom(channel, version);
    } catch (SQLException e) {
      throw unread(e);
    }
  }

  /** The same for the session that a channel is in. */
  public static SessionState readFrom(Channel channel, ServerVersion version) {
    try {
      SettingsInForce.Source source = (from, columns) -> Row.fetch(channel, List.of(columns), from);
      Set<String> temporaryTables =
          SettingsInForce.readBlindly(
                  source, "system.tables WHERE database = '' AND is_temporary", "name")
              .stream()
              .map(row -> row.text(0))
              .collect(Collectors.toUnmodifiableSet());
      return of(SettingsInForce.read(source, version), temporaryTables, roles(source, version));
    } catch (SQLException e) {
      throw unread(e);
    }
  }

  private static LookupException unread(SQLException e) {
    return new LookupException(
        "The session's settings could not be read: " + LookupException.summary(e), e);
  }

  public static String roles(SettingsInForce.Source source, ServerVersion version)
      throws SQLException {
    return version.atLeast(21, 9)
        ? SettingsInForce.readBlindly(source, "system.one", "arraySort(currentRoles())")
            .get(0)
            .text(0)
        : "";
  }

  public static SessionState of(SettingsInForce all, Set<String> temporaryTables, String roles) {
    Map<String, String> settings = new HashMap<>(all.values());
    settings.keySet().retainAll(Session.SETTINGS);
    return KNOWN.intern(
        new SessionState(
            Map.copyOf(settings),
            temporaryTables,
            forPlans(all.changed()),
            forPlans(all.fixed()),
            roles));
  }

  private static Set<String> forPlans(Set<String> names) {
    return names.stream()
        .filter(Session.SETTINGS::contains)
        .collect(Collectors.toUnmodifiableSet());
  }

  /** With these values in place of its own. */
  public SessionState with(Map<String, String> values) {
    Map<String, String> all = new HashMap<>(settings);
    all.putAll(values);
    return new SessionState(Map.copyOf(all), temporaryTables, changed, fixed, roles);
  }

  public Session in(String database) {
    return new Session(database, settings, temporaryTables, changed, fixed);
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
