package dev.shardwise.driver.planning;

import dev.shardwise.driver.catalog.CatalogView;
import dev.shardwise.rewriter.Plan;
import dev.shardwise.rewriter.Rewriter;
import org.jspecify.annotations.Nullable;

/**
 * Finds another plan for a statement whose first will not do. None is cached, as each rests on what
 * this one execution has met. Used for one call.
 */
record Replanner(Backend backend, CatalogView catalog) {
  /** After a validation has failed, and the catalog has learned why. */
  Planned again(Planned planned, Planned.ByPlan basis) {
    return instead(planned, basis, plan(planned, basis.cached().context()));
  }

  /**
   * For when no definition can be validated: the plan that only adds GLOBAL, which holds whatever
   * the tables have become. Null if the statement needs more.
   */
  @Nullable Planned onlyGlobal(Planned planned, Planned.ByPlan basis) {
    CachedPlan plain = plan(planned, basis.cached().context().with(Fallback.PLAIN));
    boolean onlyGlobal =
        plain.plan().edits().stream()
            .allMatch(
                edit ->
                    edit.start() == edit.end()
                        && edit.replacement(planned.original()).strip().equals("GLOBAL"));
    return onlyGlobal || plain.outcome().wrong() ? instead(planned, basis, plain) : null;
  }

  /**
   * The plan by that fallback, if it is another text and as safe; else null.
   *
   * @param failedByUs whether an optimisation may be the cause, and not only a stale catalog
   */
  @Nullable Planned after(
      Planned planned, Planned.ByPlan basis, Planned.Rejection rejection, boolean failedByUs) {
    CachedPlan failed = basis.cached();
    CachedPlan second = plan(planned, failed.context().with(rejection.fallback()));
    boolean asSafe = second.outcome().safe() || (failedByUs && !failed.outcome().safe());
    if (!asSafe || second.plan().sql().equals(failed.plan().sql())) {
      return null;
    }
    backend.statistics().countRetry();
    backend.log().retried(planned.original(), rejection.error());
    return planned.instead(second, rejection, basis.replaces());
  }

  private Planned instead(Planned planned, Planned.ByPlan basis, CachedPlan next) {
    boolean differs = !next.plan().sql().equals(basis.cached().plan().sql());
    if (differs) {
      backend.statistics().countRetry();
      backend.log().unproven(planned.original());
    }
    return planned.instead(next, basis.rejected(), differs || basis.replaces());
  }

  private CachedPlan plan(Planned planned, PlanInputs context) {
    Answers.Recorder recorder = new Answers.Recorder(catalog, -1);
    Plan plan =
        new Rewriter(context.options()).plan(planned.original(), recorder, context.session());
    return new CachedPlan(plan, Outcome.of(plan), context, recorder.answers());
  }
}
