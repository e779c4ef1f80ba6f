package dev.shardwise.driver.planning;

import dev.shardwise.driver.catalog.SessionState;
import dev.shardwise.rewriter.Options;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Follows a connection's settings and temporary tables. After a statement that may change them, it
 * asks the connection, since only the server knows whether a SET lasted and what it implied.
 */
final class SessionTracker {
  /** The id of a session that a pool under a DataSource may or may not have. */
  static final String UNKNOWN_SESSION = "";

  private static final Logger LOG = LoggerFactory.getLogger(SessionTracker.class);

  /** A session that has been idle may have expired, and lost what was set. */
  private static final long MAY_EXPIRE_NANOS = TimeUnit.SECONDS.toNanos(1);

  private record Known(SessionState state, String database, boolean hasRole, Context context) {}

  private final Connection vendor;
  private final Backend backend;
  private final Options options;
  private final @Nullable String sessionId;
  private volatile @Nullable SessionState own;
  private volatile @Nullable Known known;
  private volatile boolean stale;
  private volatile boolean hasRole;
  private volatile long seenChanges;
  private volatile long usedAt;

  SessionTracker(Connection vendor, Backend backend, Options options, @Nullable String sessionId) {
    this.vendor = vendor;
    this.backend = backend;
    this.options = options;
    this.sessionId = sessionId;
    // A named session may be older than this connection.
    this.stale = sessionId != null && !sessionId.equals(UNKNOWN_SESSION);
  }

  /** Where a statement in that database would run now. */
  Context context(String database, SessionState defaults) {
    if (mayHaveChanged()) {
      read(defaults);
    }
    SessionState state = Objects.requireNonNullElse(own, defaults);
    Known last = known;
    if (last == null
        || !last.state().equals(state)
        || !last.database().equals(database)
        || last.hasRole() != hasRole) {
      // Under another role or a table filter, a local table may show other rows than were checked.
      Options allowed =
          hasRole || state.filtersRows() ? options.withColocate(Options.Colocate.OFF) : options;
      last = new Known(state, database, hasRole, new Context(state.in(database), allowed));
      known = last;
    }
    return last.context();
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

  private void read(SessionState defaults) {
    long changes = sessionId == null ? 0 : backend.sessionChanges(sessionId);
    try {
      SessionState state = SessionState.readFrom(vendor);
      own = state.equals(defaults) ? null : state;
      seenChanges = changes;
      usedAt = System.nanoTime();
      stale = false;
    } catch (SQLException e) {
      // The session is busy with a result, so nothing can run in it. The next statement asks again.
      LOG.debug("The session's settings could not be read", e);
    }
  }
}
