package dev.shardwise.rewriter;

import java.util.List;

/**
 * What the planner chose for one IN or JOIN, or found about a statement, and why. An optimisation
 * is a further decision at the same place.
 *
 * @param start the offset in the original text of the IN, the join's keywords or the table name
 * @param subject such as {@code JOIN school.score}; never holds a literal
 * @param reason whole sentences for the user, with why it is not colocated; never holds a literal
 * @param safe false when, even with the edits, the result cannot be shown to be right, or a limit
 *     of the user's is passed. Strict mode refuses such a statement.
 * @param before the partial queries of this IN or JOIN and its left table, as written
 * @param after the same, with the edits
 * @param shards the N of the costs, or 0 when it is not known
 * @param edits this decision's share of {@link Plan#edits}
 * @param wrong true when it is not safe because the answer is known to be wrong, and cannot be
 *     mended. The driver refuses such a statement.
 */
public record Decision(
    int start,
    int end,
    String subject,
    Strategy strategy,
    Rule rule,
    String reason,
    boolean safe,
    PartialQueries before,
    PartialQueries after,
    int shards,
    List<Edit> edits,
    boolean wrong) {

  public Decision {
    edits = List.copyOf(edits);
  }
}
