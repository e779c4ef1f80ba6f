package dev.shardwise.lint.fix;

import dev.shardwise.rewriter.Cost;
import dev.shardwise.rewriter.Decision;
import dev.shardwise.rewriter.Edit;
import dev.shardwise.rewriter.Plan;
import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.SqlText;
import dev.shardwise.rewriter.Strategy;
import java.util.List;
import java.util.Optional;

/**
 * A fault of the planner's, as a finding at the statement, so that the others are still checked.
 */
record FailedPlan(String sql, RuntimeException fault) implements Plan {
  @Override
  public List<Decision> decisions() {
    // Not the fault's message, which could quote a literal.
    String reason =
        "Shardwise failed on this statement with "
            + fault.getClass().getName()
            + ", so it is not checked. Please report that.";
    return List.of(
        new Decision(
            0,
            0,
            "statement",
            Strategy.KEEP,
            Rule.UNPARSED,
            reason,
            false,
            Cost.ZERO,
            Cost.ZERO,
            0,
            List.of()));
  }

  @Override
  public List<Edit> edits() {
    return List.of();
  }

  @Override
  public List<Integer> parameters() {
    return List.of();
  }

  @Override
  public Optional<Plan> reuseFor(SqlText sameShape) {
    return Optional.empty();
  }
}
