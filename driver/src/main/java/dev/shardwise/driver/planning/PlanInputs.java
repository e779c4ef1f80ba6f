package dev.shardwise.driver.planning;

import com.github.benmanes.caffeine.cache.Interner;
import dev.shardwise.rewriter.Options;
import dev.shardwise.rewriter.Session;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** All that a plan depends on, other than its text and the catalog. A key of the plan cache. */
final class PlanInputs {
  /** Connections with equal settings share one, so a cache hit need not compare them all. */
  private static final Interner<PlanInputs> KNOWN = Interner.newWeakInterner();

  private final Session session;
  private final Options options;
  private final boolean otherRoles;
  private final boolean proves;
  private final int hash;

  static PlanInputs of(Session session, Options options) {
    return of(session, options, false, false);
  }

  /**
   * With {@code otherRoles} or {@code proves}, the catalog answers differently, so the plans are
   * kept apart.
   */
  static PlanInputs of(Session session, Options options, boolean otherRoles, boolean proves) {
    return KNOWN.intern(new PlanInputs(session, options, otherRoles, proves));
  }

  private PlanInputs(Session session, Options options, boolean otherRoles, boolean proves) {
    this.session = session;
    this.options = options;
    this.otherRoles = otherRoles;
    this.proves = proves;
    this.hash = Objects.hash(session, options, otherRoles, proves);
  }

  PlanInputs with(Fallback fallback) {
    return of(session, fallback.of(options), otherRoles, proves);
  }

  /** Whether the text is within the session's {@code max_query_size}. */
  boolean admits(String sql) {
    long limit = Long.parseUnsignedLong(session.settings().getOrDefault("max_query_size", "0"));
    return limit <= 0 || sql.getBytes(StandardCharsets.UTF_8).length <= limit;
  }

  Session session() {
    return session;
  }

  Options options() {
    return options;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof PlanInputs that
            && hash == that.hash
            && otherRoles == that.otherRoles
            && proves == that.proves
            && session.equals(that.session)
            && options.equals(that.options));
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
