package dev.shardwise.rewriter;

import dev.shardwise.rewriter.text.Tokens;
import java.util.List;
import java.util.Optional;

/** The decisions for one statement, and the text that follows from them. Immutable. */
public interface Plan {
  /** The text to send: the very same string as the original when there is no edit. */
  String sql();

  /** In the order of the text. */
  List<Decision> decisions();

  /** In order and not overlapping. They are right only together: apply all or none. */
  List<Edit> edits();

  /**
   * For each {@code ?} of {@link #sql}, in order, the original parameter that it stands for,
   * counting from 1. Empty when no {@code ?} was copied or moved.
   */
  List<Integer> parameters();

  /**
   * This plan for a statement with the same {@link Tokens#shape}, at a fraction of the cost of
   * planning. Empty when the two differ in a literal that the plan depends on.
   */
  Optional<Plan> reuseFor(Tokens sameShape);

  /**
   * What must hold of the tables' rows. Empty unless the catalog {@code provesPlacement} or has
   * found copies.
   */
  Assumptions assumptions();

  /**
   * For a statement that Shardwise may not rewrite, and that cannot work as it is, one that does.
   * Unlike a reason, it holds the statement's literals.
   */
  Optional<String> alternative();

  default boolean rewritten() {
    return !edits().isEmpty();
  }

  /** Whether any of its edits is for speed alone. */
  default boolean optimised() {
    return decisions().stream()
        .anyMatch(decision -> decision.rule().optional() && !decision.edits().isEmpty());
  }

  /** Whether every decision is {@link Decision#safe}. */
  default boolean safe() {
    return decisions().stream().allMatch(Decision::safe);
  }

  /** Whether any decision is {@link Decision#wrong}. */
  default boolean wrong() {
    return decisions().stream().anyMatch(Decision::wrong);
  }
}
