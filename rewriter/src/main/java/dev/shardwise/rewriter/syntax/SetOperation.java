package dev.shardwise.rewriter.syntax;

import dev.shardwise.rewriter.text.Span;
import java.util.ArrayList;
import java.util.List;

/**
 * A run of branches, as written: only brackets nest, although INTERSECT binds tighter than the
 * others. Step {@code i} stands between branches {@code i} and {@code i + 1}.
 */
public record SetOperation(Span span, List<Query> branches, List<Step> steps) implements Query {
  /** The keywords between two branches. */
  public record Step(Kind kind, Quantifier quantifier) {}

  /** The operators. */
  public enum Kind {
    UNION,
    INTERSECT,
    EXCEPT
  }

  /** Whether equal rows are kept. */
  public enum Quantifier {
    /** Not written: a setting such as {@code union_default_mode} decides. */
    DEFAULT,
    ALL,
    DISTINCT
  }

  @Override
  public List<Select> selects() {
    List<Select> selects = new ArrayList<>(branches.size());
    branches.forEach(branch -> selects.addAll(branch.selects()));
    return selects;
  }
}
