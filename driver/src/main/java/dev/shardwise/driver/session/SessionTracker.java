package dev.shardwise.driver.session;

import com.github.benmanes.caffeine.cache.Ticker;
import dev.shardwise.driver.config.Address;
import dev.shardwise.rewriter.Session;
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

  /**
   * The way to a session, for as long as it is borrowed.
   *
   * @param reader null if it has the catalog's own settings
   * @param roles those that its requests send
   */
  public record Link(SessionState.@Nullable Reader reader, Supplier<List<String>> roles) {}

  /**
   * Where a statement would run.
   *
   * @param hidden settings of the URL that the state lacks, as look-ups do not send them
   * @param otherRoles whether it has other roles than the look-ups
   */
  public record Current(SessionState state, Map<String, String> hidden, boolean otherRoles) {
    public Session in(String database) {
      return state.with(hidden).in(database);
    }
  }

  private final Ticker ticker;
  private final SessionChanges changes;
  private final @Nullable String sessionId;
  private final Map<String, String> hiddenFromLookups;

  private volatile @Nullable SessionState own;
  private volatile boolean stale;
  private volatile boolean ranSetRole;
  private volatile boolean hasOwnRoles;
  private volatile List<String> sentRoles;
  private volatile long seenChanges;
  private volatile long usedAt;

  SessionTracker(
      Ticker ticker,
      SessionChanges changes,
      @Nullable String sessionId,
      Map<String, String> hiddenFromLookups,
      List<String> roles,
      boolean stale) {
    this.ticker = ticker;
    this.changes = changes;
    this.sessionId = sessionId;
    this.hiddenFromLookups = hiddenFromLookups;
    this.sentRoles = roles;
    this.stale = stale;
  }

  /** A named session may be older than the connection. */
  public static SessionTracker ofUrl(SessionChanges changes, Address address, List<String> roles) {
    return new SessionTracker(
        Ticker.systemTicker(),
        changes,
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
      SessionChanges changes, List<String> roles, boolean hasSession) {
    return new SessionTracker(
        Ticker.systemTicker(), changes, UNKNOWN_SESSION, Map.of(), roles, hasSession);
  }

  /** For one request of a client. */
  public static SessionTracker ofRequest(
      SessionChanges changes, boolean hasOwnSettings, boolean otherRights) {
    SessionTracker tracker =
        new SessionTracker(
            Ticker.systemTicker(), changes, null, Map.of(), List.of(), hasOwnSettings);
    tracker.ranSetRole = otherRights;
    return tracker;
  }

  /**
   * Asks the session if it may have changed, and throws LookupException if it does not answer.
   *
   * @param defaults the state of the look-ups
   */
  public Current current(SessionState defaults, ServerVersion version, Link link) {
    // The application may have reached the connection without us.
    List<String> roles = link.roles().get();
    if (mayHaveChanged() || !roles.equals(sentRoles)) {
      read(link.reader(), defaults, version);
      sentRoles = roles;
    }
    SessionState state = Objects.requireNonNullElse(own, defaults);
    hasOwnRoles = !state.roles().equals(defaults.roles());
    return new Current(
        state, state.equals(defaults) ? hiddenFromLookups : Map.of(), hasOtherRoles());
  }

  /** Whether the session has other roles than the look-ups, as far as was last seen. */
  public boolean hasOtherRoles() {
    return ranSetRole || hasOwnRoles;
  }

  /** After any SET but SET ROLE. */
  public void afterSet() {
    stale = true;
    if (sessionId != null) {
      changes.add(sessionId);
    }
  }

  public void afterSetRole(boolean toDefault) {
    ranSetRole = !toDefault;
    afterSet();
  }

  /** {@code names} are the words of the statement. */
  public void afterDdl(Set<String> names) {
    SessionState state = own;
    if (names.stream().anyMatch("TEMPORARY"::equalsIgnoreCase)
        || (state != null && !state.temporaryTables().isEmpty())) {
      afterSet();
    }
  }

  /** Notes that the session was in use just now. */
  public void used() {
    if (own != null) {
      long now = ticker.read();
      stale |= now - usedAt > MAY_EXPIRE_NANOS;
      usedAt = now;
    }
  }

  private boolean mayHaveChanged() {
    return stale
        || (sessionId != null && changes.of(sessionId) != seenChanges)
        || (own != null && ticker.read() - usedAt > MAY_EXPIRE_NANOS);
  }

  private void read(
      SessionState.@Nullable Reader reader, SessionState defaults, ServerVersion version) {
    long seen = sessionId == null ? 0 : changes.of(sessionId);
    SessionState state = reader == null ? defaults : reader.read(version);
    own = state.equals(defaults) ? null : state;
    seenChanges = seen;
    usedAt = ticker.read();
    stale = false;
  }
}
