package dev.shardwise.driver.planning;

import dev.shardwise.driver.catalog.CatalogView;
import dev.shardwise.rewriter.Plan;
import dev.shardwise.rewriter.Rewriter;
import dev.shardwise.rewriter.catalog.TableName;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds another plan for a statement whose first will not do. None is cached, as each rests on what
 * this one execution has met. Used for one call.
 */
record Replanner(Backend backend, CatalogView catalog) {

  /** The plan itself if the tables that it assumes are in place now, else one that does without. */
  Planned confirmed(Planned planned, Planned.ByPlan basis) {
    CachedPlan plan = basis.cached();
    Set<TableName> checked = new HashSet<>();
    boolean replanned = false;
    // A new plan may colocate tables that the one before did not.
    while (!checked.containsAll(plan.plan().tablesToCheckFirst())) {
      Set<TableName> tables = new HashSet<>(plan.plan().tablesToCheckFirst());
      tables.removeAll(checked);
      checked.addAll(tables);
      if (!catalog.confirm(tables)) {
        plan = plan(planned, plan.context(), basis.rejected() == null);
        replanned = true;
      }
    }
    return replanned ? afterFailedProof(planned, basis, plan) : planned;
  }

  /**
   * A guard also throws for right rows that are too many for it, or in a table that was made anew.
   * So the tables are checked, and the first time those that are in place stay colocated.
   */
  Planned afterGuard(Planned planned, Planned.ByPlan basis) {
    if (basis.failedProofs() == 0) {
      catalog.readAgain(basis.cached().answers().databases());
      catalog.checkAfterGuard(basis.cached().plan().provenTables());
    } else {
      catalog.withdrawProofs();
    }
    return afterFailedProof(planned, basis, plan(planned, basis.cached().context(), true));
  }

  /**
   * The plan without optimisations, if it is another text and as safe; else null.
   *
   * @param failedByUs whether an optimisation or a guard may be the cause, and not only a stale
   *     catalog. The plan then has no guard either.
   */
  @Nullable Planned plain(
      Planned planned, Planned.ByPlan basis, SQLException error, boolean failedByUs) {
    CachedPlan failed = basis.cached();
    CachedPlan second = plan(planned, failed.context().withoutOptimisations(), !failedByUs);
    boolean asSafe = second.outcome().safe() || (failedByUs && !failed.outcome().safe());
    if (!asSafe || second.plan().sql().equals(failed.plan().sql())) {
      return null;
    }
    backend.statistics().countRetry();
    backend.log().retried(planned.original(), error);
    return planned.instead(second, error, basis.failedProofs());
  }

  private Planned afterFailedProof(Planned planned, Planned.ByPlan basis, CachedPlan next) {
    backend.statistics().countRetry();
    backend.log().unproven(planned.original());
    return planned.instead(next, basis.rejected(), basis.failedProofs() + 1);
  }

  private CachedPlan plan(Planned planned, Context context, boolean guards) {
    Answers.Recorder recorder = new Answers.Recorder(catalog, -1);
    Plan plan =
        new Rewriter(context.options())
            .plan(
                planned.original(),
                guards ? recorder : recorder.withoutGuards(),
                context.session());
    return new CachedPlan(plan, Outcome.of(plan), context, recorder.answers());
  }
}
