package dev.shardwise.rewriter.syntax;

import dev.shardwise.rewriter.text.Span;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The rest of one SELECT, and where its clauses stand. It changes only while it is being read. */
public final class Clauses {
  /** What a SELECT may have, where only its presence matters. */
  public enum Feature {
    RECURSIVE,
    DISTINCT,
    /** LIMIT, OFFSET, FETCH or TOP, but not LIMIT BY. */
    LIMIT,
    /** An OFFSET with no LIMIT before it, which may skip nothing. */
    LONE_OFFSET,
    WITH_TIES,
    GROUP_BY_ALL,
    /** ROLLUP, CUBE, GROUPING SETS or TOTALS. */
    SUBTOTALS,
    ORDER_BY,
    FILL,
    INTERPOLATE,
    QUALIFY,
    SETTINGS
  }

  /**
   * {@code name AS (query)}.
   *
   * @param plain false if it renames its columns or is MATERIALIZED
   */
  public record Cte(Span span, String name, Query query, boolean plain) {}

  /**
   * One entry of a SETTINGS clause.
   *
   * @param clause the first token after the clause's keyword
   * @param depth 0 outside the query, 1 in one of its own SELECTs, and more in a subquery
   */
  public record Setting(String name, Span value, int clause, int depth) {}

  /** One key of ORDER BY, and the words after it. */
  public record SortKey(Expr key, Span options) {}

  final Set<Feature> features = EnumSet.noneOf(Feature.class);
  final List<Cte> ctes = new ArrayList<>();
  final List<Expr> withAliases = new ArrayList<>();
  final List<Expr> arrayJoins = new ArrayList<>();
  final List<Expr> limitBy = new ArrayList<>();
  final List<Expr> distinctOn = new ArrayList<>();
  final List<ArrayJoin> arrayJoinClauses = new ArrayList<>();
  final Map<String, Window> windows = new LinkedHashMap<>();
  final List<Expr> windowParts = new ArrayList<>();
  final List<Expr> orderBy = new ArrayList<>();
  final List<Expr> limits = new ArrayList<>();

  final List<Clauses> inherited = new ArrayList<>(0);
  @Nullable Expr prewhere;
  @Nullable Expr qualify;
  @Nullable Span fromSpan;
  final List<SortKey> sortKeys = new ArrayList<>(0);
  final Map<Select.Place, Span> spans = new EnumMap<>(Select.Place.class);
  Span prewhereSpan = new Span(0, 0);
  Span span = new Span(0, 0);
  int selectKeyword;
  int wherePosition;
  int settingsPosition;

  Clauses() {}

  public boolean has(Feature feature) {
    return features.contains(feature);
  }

  /** The first branches of the set operations around this SELECT, whose WITH applies here too. */
  public List<Clauses> inherited() {
    return inherited;
  }

  /**
   * A later branch gets the CTEs of the first only in a copy of its WITH, if it has none itself.
   */
  public @Nullable Clauses copiedWith() {
    return hasWith() ? null : inherited.stream().filter(Clauses::hasWith).findFirst().orElse(null);
  }

  /** Whether having a WITH or none decides if it sees the CTEs of a branch before it. */
  public boolean followsCtes() {
    return inherited.stream().anyMatch(first -> !first.ctes().isEmpty());
  }

  private boolean hasWith() {
    return !ctes().isEmpty() || !withAliases().isEmpty();
  }

  public List<Cte> ctes() {
    return ctes;
  }

  public List<Expr> withAliases() {
    return withAliases;
  }

  public List<Expr> arrayJoins() {
    return arrayJoins;
  }

  public List<Expr> limitBy() {
    return limitBy;
  }

  public List<Expr> distinctOn() {
    return distinctOn;
  }

  public List<ArrayJoin> arrayJoinClauses() {
    return arrayJoinClauses;
  }

  /** The WINDOW clause, by name. */
  public Map<String, Window> windows() {
    return windows;
  }

  /** From the first token after FROM to the end of the last join or ARRAY JOIN. */
  public @Nullable Span fromSpan() {
    return fromSpan;
  }

  public @Nullable Expr prewhere() {
    return prewhere;
  }

  /** The PREWHERE clause with its keyword. */
  public Span prewhereSpan() {
    return prewhereSpan;
  }

  /** The whole SELECT. */
  public Span span() {
    return span;
  }

  public int selectKeyword() {
    return selectKeyword;
  }

  /** The token that is WHERE, or that a WHERE would go before. */
  public int wherePosition() {
    return wherePosition;
  }

  /** The token that is SETTINGS, or that follows the SELECT. */
  public int settingsPosition() {
    return settingsPosition;
  }

  public List<SortKey> sortKeys() {
    return sortKeys;
  }

  /** That of GROUP BY with its subtotals, WINDOW, LIMIT BY or LIMIT, with the keywords; or null. */
  public @Nullable Span spanOf(Select.Place clause) {
    return spans.get(clause);
  }

  /** Makes those tokens part of the clause. */
  void extend(Select.Place clause, Span more) {
    spans.merge(clause, more, (start, rest) -> new Span(start.from(), rest.to()));
  }
}
