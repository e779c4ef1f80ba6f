package dev.shardwise.lint.fix;

import dev.shardwise.rewriter.Assumptions;
import dev.shardwise.rewriter.Decision;
import dev.shardwise.rewriter.Edit;
import dev.shardwise.rewriter.PartialQueries;
import dev.shardwise.rewriter.Plan;
import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.rewriter.text.Tokens;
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
            PartialQueries.ZERO,
            PartialQueries.ZERO,
            0,
            List.of(),
            false));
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
  public Optional<Plan> reuseFor(Tokens sameShape) {
    return Optional.empty();
  }

  @Override
  public Assumptions assumptions() {
    return Assumptions.NONE;
  }

  @Override
  public Optional<String> alternative() {
    return Optional.empty();
  }
}
