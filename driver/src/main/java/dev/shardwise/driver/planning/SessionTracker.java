package dev.shardwise.driver.planning;

import dev.shardwise.driver.catalog.CatalogView;
import dev.shardwise.driver.catalog.SessionState;
import dev.shardwise.driver.config.Address;
import dev.shardwise.rewriter.Options;
import dev.shardwise.rewriter.catalog.ServerVersion;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Follows the settings, roles and temporary tables of a physical connection. After a statement that
 * may change them, it asks the connection, since only the server knows whether a SET lasted and
 * what it implied. It holds no connection, so that a pool's may be its key.
 */
public final class SessionTracker {
  /** The id of a session that a pool under a DataSource may or may not have. */
  private static final String UNKNOWN_SESSION = "";

  /** A session that has been idle may have expired, and lost what was set. */
  private static final long MAY_EXPIRE_NANOS = TimeUnit.SECONDS.toNanos(1);

  private record Known(SessionState state, String database, boolean hasRole, Context context) {}

  private final Backend backend;
  private final Options options;
  private final @Nullable String sessionId;
  private final Map<String, String> hiddenFromLookups;
  private volatile @Nullable SessionState own;
  private volatile @Nullable Known known;
  private volatile boolean stale;
  private volatile boolean ranSetRole;
  private volatile List<String> sentRoles;
  private volatile long seenChanges;
  private volatile long usedAt;

  /**
   * The way to a session, for as long as it is borrowed.
   *
   * @param reader null if it has the catalog's own settings
   * @param roles those that its requests send
   */
  record Link(SessionState.@Nullable Reader reader, Supplier<List<String>> roles) {}

  private SessionTracker(
      Backend backend,
      Options options,
      @Nullable String sessionId,
      Map<String, String> hiddenFromLookups,
      List<String> roles,
      boolean stale) {
    this.backend = backend;
    this.options = options;
    this.sessionId = sessionId;
    this.hiddenFromLookups = hiddenFromLookups;
    this.sentRoles = roles;
    this.stale = stale;
  }

  /** A named session may be older than the connection. */
  static SessionTracker ofUrl(
      Backend backend, Options options, Address address, List<String> roles) {
    return new SessionTracker(
        backend,
        options,
        address.sessionId(),
        address.settingsHiddenFromLookups(),
        roles,
        address.sessionId() != null);
  }

  /**
   * For one physical connection of a DataSource.
   *
   * @param roles those that the look-ups send
   * @param hasSession whether it is known to be in a session, which may have a past
   */
  public static SessionTracker ofDataSource(
      Backend backend, Options options, List<String> roles, boolean hasSession) {
    return new SessionTracker(backend, options, UNKNOWN_SESSION, Map.of(), roles, hasSession);
  }

  /** For one request of a client. */
  static SessionTracker ofRequest(
      Backend backend, Options options, boolean hasOwnSettings, boolean otherRights) {
    SessionTracker tracker =
        new SessionTracker(backend, options, null, Map.of(), List.of(), hasOwnSettings);
    tracker.ranSetRole = otherRights;
    return tracker;
  }

  /**
   * Where a statement in that database would run now.
   *
   * @throws CatalogException if the session may have changed, and cannot be asked
   */
  Context context(String database, CatalogView catalog, Link link) {
    SessionState defaults = catalog.defaultSession();
    // The application may have reached the connection without us.
    List<String> roles = link.roles().get();
    if (mayHaveChanged() || !roles.equals(sentRoles)) {
      read(link.reader(), defaults, catalog.version());
      sentRoles = roles;
    }
    SessionState state = Objects.requireNonNullElse(own, defaults);
    boolean hasRole = hasRole(defaults);
    if (hasRole) {
      catalog.assumeOtherRoles();
    }
    Known last = known;
    if (last == null
        || !last.state().equals(state)
        || !last.database().equals(database)
        || last.hasRole() != hasRole) {
      // Under another role, a local table may show other rows than were checked.
      Options allowed = hasRole ? options.withColocate(Options.Colocate.OFF) : options;
      SessionState whole = state.equals(defaults) ? state.with(hiddenFromLookups) : state;
      last =
          new Known(
              state,
              database,
              hasRole,
              Context.of(whole.in(database), allowed, hasRole, catalog.provesPlacement()));
      known = last;
    }
    return last.context();
  }

  /** Whether the session has other roles than the look-ups, as far as was last seen. */
  boolean hasRole() {
    Known last = known;
    return ranSetRole || (own != null && last != null && last.hasRole());
  }

  private boolean hasRole(SessionState defaults) {
    SessionState state = own;
    return ranSetRole || (state != null && !state.roles().equals(defaults.roles()));
  }

  void afterSet(String sql) {
    if (Words.secondWord(sql).equalsIgnoreCase("ROLE")) {
      ranSetRole = !Words.rest(sql, 2).matches("(?i)DEFAULT\\s*;?");
    }
    changed();
  }

  void afterDdl(Set<String> names) {
    SessionState state = own;
    if (names.stream().anyMatch("TEMPORARY"::equalsIgnoreCase)
        || (state != null && !state.temporaryTables().isEmpty())) {
      changed();
    }
  }

  /** Notes that the session was in use just now. */
  void used() {
    if (own != null) {
      long now = System.nanoTime();
      stale |= now - usedAt > MAY_EXPIRE_NANOS;
      usedAt = now;
    }
  }

  private void changed() {
    stale = true;
    if (sessionId != null) {
      backend.sessionChanged(sessionId);
    }
  }

  private boolean mayHaveChanged() {
    return stale
        || (sessionId != null && backend.sessionChanges(sessionId) != seenChanges)
        || (own != null && System.nanoTime() - usedAt > MAY_EXPIRE_NANOS);
  }

  private void read(
      SessionState.@Nullable Reader reader, SessionState defaults, ServerVersion version) {
    long changes = sessionId == null ? 0 : backend.sessionChanges(sessionId);
    SessionState state = reader == null ? defaults : reader.read(version);
    own = state.equals(defaults) ? null : state;
    seenChanges = changes;
    usedAt = System.nanoTime();
    stale = false;
  }
}
