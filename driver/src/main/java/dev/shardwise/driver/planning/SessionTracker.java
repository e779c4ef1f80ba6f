package dev.shardwise.driver.planning;

import dev.shardwise.driver.catalog.CatalogView;
import dev.shardwise.driver.catalog.SessionState;
import dev.shardwise.rewriter.Options;
import dev.shardwise.rewriter.catalog.ServerVersion;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Follows a connection's settings and temporary tables. After a statement that may change them, it
 * asks the connection, since only the server knows whether a SET lasted and what it implied.
 */
final class SessionTracker {
  /** The id of a session that a pool under a DataSource may or may not have. */
  static final String UNKNOWN_SESSION = "";

  /** A session that has been idle may have expired, and lost what was set. */
  private static final long MAY_EXPIRE_NANOS = TimeUnit.SECONDS.toNanos(1);

  private record Known(SessionState state, String database, boolean hasRole, Context context) {}

  private final SessionState.@Nullable Reader reader;
  private final Backend backend;
  private final Options options;
  private final @Nullable String sessionId;
  private final Map<String, String> hiddenFromLookups;
  private volatile @Nullable SessionState own;
  private volatile @Nullable Known known;
  private volatile boolean stale;
  private volatile boolean hasRole;
  private volatile long seenChanges;
  private volatile long usedAt;

  SessionTracker(
      SessionState.@Nullable Reader reader,
      Backend backend,
      Options options,
      @Nullable String sessionId,
      Map<String, String> hiddenFromLookups) {
    this.reader = reader;
    this.backend = backend;
    this.options = options;
    this.sessionId = sessionId;
    this.hiddenFromLookups = hiddenFromLookups;
    // A named session may be older than this connection.
    this.stale = sessionId != null && !sessionId.equals(UNKNOWN_SESSION);
  }

  /** For one request, whose reader is null if it has the catalog's own settings. */
  static SessionTracker ofRequest(
      SessionState.@Nullable Reader reader, Backend backend, Options options, boolean hasRole) {
    SessionTracker tracker = new SessionTracker(reader, backend, options, null, Map.of());
    tracker.stale = reader != null;
    tracker.hasRole = hasRole;
    return tracker;
  }

  /**
   * Where a statement in that database would run now.
   *
   * @throws CatalogException if the session may have changed, and cannot be asked
   */
  Context context(String database, CatalogView catalog) {
    SessionState defaults = catalog.defaultSession();
    if (mayHaveChanged()) {
      read(defaults, catalog.version());
    }
    SessionState state = Objects.requireNonNullElse(own, defaults);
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

  /** Whether the session has other roles than a new connection would. */
  boolean hasRole() {
    return hasRole;
  }

  void afterSet(String sql) {
    if (Words.secondWord(sql).equalsIgnoreCase("ROLE")) {
      hasRole = !Words.rest(sql, 2).matches("(?i)DEFAULT\\s*;?");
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

  private void read(SessionState defaults, ServerVersion version) {
    long changes = sessionId == null ? 0 : backend.sessionChanges(sessionId);
    SessionState state = reader == null ? defaults : reader.read(version);
    own = state.equals(defaults) ? null : state;
    seenChanges = changes;
    usedAt = System.nanoTime();
    stale = false;
  }
}
