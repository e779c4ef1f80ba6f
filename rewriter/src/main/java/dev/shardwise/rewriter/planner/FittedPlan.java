package dev.shardwise.rewriter.planner;

import dev.shardwise.rewriter.Assumptions;
import dev.shardwise.rewriter.Decision;
import dev.shardwise.rewriter.Edit;
import dev.shardwise.rewriter.Plan;
import dev.shardwise.rewriter.text.Tokens;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An optimised plan where the server can parse its text, and otherwise the plain one. That depends
 * on the literals, so it is decided again for each statement of the shape.
 *
 * @param best the optimised plan
 * @param plain null while the optimised text has always fitted
 */
record FittedPlan(Plan chosen, Plan best, @Nullable Plan plain, TextLimits limits) implements Plan {
  static Plan of(Plan optimised, Supplier<Plan> plain, TextLimits limits) {
    if (limits.admit(optimised.sql())) {
      return new FittedPlan(optimised, optimised, null, limits);
    }
    Plan shorter = plain.get();
    return new FittedPlan(shorter, optimised, shorter, limits);
  }

  @Override
  public Optional<Plan> reuseFor(Tokens sameShape) {
    return best.reuseFor(sameShape)
        .flatMap(
            same ->
                limits.admit(same.sql())
                    ? Optional.of(same)
                    : Optional.ofNullable(plain).flatMap(model -> model.reuseFor(sameShape)))
        .map(fitting -> new FittedPlan(fitting, best, plain, limits));
  }

  @Override
  public String sql() {
    return chosen.sql();
  }

  @Override
  public List<Decision> decisions() {
    return chosen.decisions();
  }

  @Override
  public List<Edit> edits() {
    return chosen.edits();
  }

  @Override
  public Assumptions assumptions() {
    return chosen.assumptions();
  }

  @Override
  public List<Integer> parameters() {
    return chosen.parameters();
  }

  @Override
  public Optional<String> alternative() {
    return chosen.alternative();
  }
}
