package dev.shardwise.rewriter.planner;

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

/** The plan for a statement that was not read: send it as it is. */
record UnreadPlan(String sql, List<Decision> decisions) implements Plan {
  static Plan unparsed(String sql, int start, int end, String problem) {
    String reason = "The statement is left as it is, because it cannot be read: " + problem + ".";
    return new UnreadPlan(
        sql,
        List.of(
            new Decision(
                start,
                end,
                "statement",
                Strategy.KEEP,
                Rule.UNPARSED,
                reason,
                false,
                PartialQueries.ZERO,
                PartialQueries.ZERO,
                0,
                List.of(),
                false)));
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
