package dev.shardwise.driver.planning;

import dev.shardwise.rewriter.QueryMark;
import dev.shardwise.rewriter.Rule;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A statement that is ready to be sent, with what there is to say about it. Immutable. */
public final class Planned {
  /** How the text that is sent came about. */
  sealed interface Basis {}

  /** Its first words show that it holds no query. */
  record Queryless() implements Basis {}

  /**
   * It was planned.
   *
   * @param applied false in warn mode
   * @param rejected what became of an earlier plan, if there was one
   * @param replaces whether an earlier plan, with another text, failed its validation
   */
  record ByPlan(CachedPlan cached, boolean applied, @Nullable Rejection rejected, boolean replaces)
      implements Basis {}

  /** The server's error for a plan, and how the next was made. */
  record Rejection(SQLException error, Fallback fallback) {}

  /** It is the query that answers {@code EXPLAIN SHARDWISE}. */
  record Explained() implements Basis {}

  /** Shardwise failed, and sends it as it is. */
  record Unplanned(Throwable cause) implements Basis {}

  private final String original;
  private final String sql;
  private final StatementKind kind;
  private final Basis basis;
  private final boolean marks;

  Planned(String original, String sql, StatementKind kind, Basis basis) {
    this(original, sql, kind, basis, false);
  }

  private Planned(String original, String sql, StatementKind kind, Basis basis, boolean marks) {
    this.marks = marks;
    this.original = original;
    this.sql = sql;
    this.kind = kind;
    this.basis = basis;
  }

  /** With {@code marks}, a rewritten text starts with the {@link QueryMark} of the original. */
  static Planned of(String original, StatementKind kind, ByPlan basis, boolean marks) {
    CachedPlan cached = basis.cached();
    String sql = basis.applied() ? cached.plan().sql() : original;
    if (marks && basis.applied() && cached.outcome().rewritten()) {
      String marked = QueryMark.of(original) + sql;
      sql = cached.context().admits(marked) ? marked : sql;
    }
    return new Planned(original, sql, kind, basis, marks);
  }

  /** The application's text. */
  public String original() {
    return original;
  }

  /** The text to send. */
  public String sql() {
    return sql;
  }

  /** Whether no catalog or session could change the text to send. */
  public boolean isFixed() {
    return basis instanceof Queryless;
  }

  /** Whether it is a write that has been planned, and so must reach the server only once. */
  public boolean runsOnce() {
    return basis instanceof ByPlan byPlan
        && byPlan.applied()
        && byPlan.cached().outcome().planned()
        && (kind != StatementKind.NEUTRAL || Words.insertsAfterWith(original));
  }

  /** Whether the reply to that one is the reply to this. */
  public boolean sendsSameAs(Planned other) {
    return sql.equals(other.sql)
        && Objects.equals(parameterPositions(), other.parameterPositions());
  }

  /** For a statement that needs no plan. */
  public static Planned asWritten(String sql) {
    return new Planned(sql, sql, StatementKind.of(sql), new Queryless());
  }

  /** Whether a text, by its first word, is a query and not a write. */
  public static boolean returnsRows(String sql) {
    StatementKind kind = StatementKind.of(sql);
    return kind == StatementKind.NEUTRAL || kind == StatementKind.EXPLAIN;
  }

  /** The database that a USE names; null for any other statement. */
  public @Nullable String usedDatabase() {
    return kind == StatementKind.USE ? Words.word(original, 2) : null;
  }

  /**
   * For each parameter of the application's, the positions that it has in the text to send. Null
   * when each stays where it is. All count from 1.
   */
  public @Nullable List<List<Integer>> parameterPositions() {
    List<Integer> sources =
        basis instanceof ByPlan byPlan && byPlan.applied()
            ? byPlan.cached().plan().parameters()
            : List.of();
    if (sources.isEmpty() && !(basis instanceof Explained)) {
      return null;
    }
    List<List<Integer>> positions = new ArrayList<>();
    for (int left = Words.parameterCount(original); left > 0; left--) {
      positions.add(new ArrayList<>());
    }
    for (int at = 0; at < sources.size(); at++) {
      positions.get(sources.get(at) - 1).add(at + 1);
    }
    return positions;
  }

  /** How many parameters the text to send has. */
  public int parameterCount() {
    return Words.parameterCount(sql);
  }

  /** A new chain of warnings, or null when there is nothing to say. */
  public @Nullable SQLWarning warnings() {
    return Reports.warnings(this);
  }

  /** The server's error, with what was changed in the statement and what was left in doubt. */
  public SQLException explain(SQLException error) {
    return ErrorNotes.addTo(error, this, false);
  }

  /** The same for an error that came while its rows were read. */
  public SQLException explainAmidRows(SQLException error) {
    return ErrorNotes.addTo(error, this, true);
  }

  /** Left to itself, the server runs an INSERT ... SELECT on each shard, and ignores the key. */
  boolean insertsByKey() {
    return basis instanceof Queryless
        || (basis instanceof ByPlan byPlan
            && (byPlan.applied() || !byPlan.cached().outcome().rewritten())
            && byPlan.cached().outcome().safe()
            && byPlan.cached().plan().decisions().stream()
                .noneMatch(decision -> decision.rule() == Rule.SWITCHED_OFF));
  }

  /** The same statement under another plan, which is applied. */
  Planned instead(CachedPlan other, @Nullable Rejection rejected, boolean replaces) {
    return of(original, kind, new ByPlan(other, true, rejected, replaces), marks);
  }

  StatementKind kind() {
    return kind;
  }

  Basis basis() {
    return basis;
  }
}
