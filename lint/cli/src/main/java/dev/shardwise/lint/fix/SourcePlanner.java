package dev.shardwise.lint.fix;

import dev.shardwise.lint.source.Query;
import dev.shardwise.lint.source.Variant;
import dev.shardwise.rewriter.Decision;
import dev.shardwise.rewriter.Options;
import dev.shardwise.rewriter.Plan;
import dev.shardwise.rewriter.Rule;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Keeps the fixes of one query as free of a database as the query is, and right wherever rows lie.
 *
 * <p>{@code JOIN score} must not become {@code JOIN prod.score_l}, since it runs in staging too.
 * Nor {@code JOIN score_l}: the old analyzer, and any inside {@code view()}, looks for that in the
 * shard's default database.
 */
public final class SourcePlanner {
  private final Query query;
  private final IdentityHashMap<Plan, SourcePlan> known = new IdentityHashMap<>();

  public SourcePlanner(Query query) {
    this.query = query;
  }

  /** {@code plan} is what that planning has made of the variant. */
  public SourcePlan of(Variant variant, Plan plan, Planning planning) {
    if (plan.edits().stream().allMatch(GlobalOnlyPlan::isGlobal) && !variant.filled().hasValues()) {
      return new SourcePlan.AsPlanned(plan);
    }
    return known.computeIfAbsent(plan, unused -> choose(variant, plan, planning));
  }

  private SourcePlan choose(Variant variant, Plan plan, Planning planning) {
    if (!plan.rewritten()) {
      return new SourcePlan.AsPlanned(plan);
    }
    Predicate<Plan> asSafe = other -> doubts(plan).containsAll(doubts(other));
    if (leavesDatabaseOpen(variant, planning)) {
      Planning anywhere = forAnyDatabase(planning);
      return new SourcePlan.Instead(
          withoutLeaks(variant, anywhere)
              .or(() -> withoutLeaks(variant, anywhere.withoutOptimisations()))
              .filter(asSafe),
          SourcePlan.Cause.OPEN_DATABASE);
    }
    Plan unchecked =
        new Planning(
                new UncheckedCatalog(planning.catalog()), planning.session(), planning.options())
            .plan(variant.sql());
    return unchecked.sql().equals(plan.sql())
        ? new SourcePlan.AsPlanned(plan)
        : new SourcePlan.Instead(Optional.of(unchecked).filter(asSafe), SourcePlan.Cause.PLACEMENT);
  }

  private boolean leavesDatabaseOpen(Variant variant, Planning planning) {
    return variant.filled().hasValues()
        || (!query.followsUse() && CurrentDatabaseProbe.isUsedBy(variant.sql(), planning));
  }

  private static Planning forAnyDatabase(Planning planning) {
    return new Planning(
        new AnyDatabaseCatalog(planning.catalog()),
        planning.session(),
        planning
            .options()
            .withColocate(Options.Colocate.OFF)
            .withTrusted(Set.of())
            .withPlacedAlike(List.of()));
  }

  private static Optional<Plan> withoutLeaks(Variant variant, Planning planning) {
    String database = planning.session().database();
    Plan plan = planning.plan(variant.sql());
    if (!DatabaseLeaks.areIn(variant, plan, database)) {
      return Optional.of(plan);
    }
    // For the old analyzer, the driver qualifies the tables of a subquery even as it adds GLOBAL.
    return GlobalOnlyPlan.of(plan, variant.sql(), database)
        .filter(global -> !DatabaseLeaks.areIn(variant, global, database))
        .filter(
            global -> {
              Plan again = planning.withoutOptimisations().plan(global.sql());
              return !again.rewritten() && again.safe() && !plan.optimised();
            });
  }

  /** A local table that the author has named is in doubt whatever is written around it. */
  private static Set<Map.Entry<Integer, Rule>> doubts(Plan plan) {
    return plan.decisions().stream()
        .filter(decision -> !decision.safe() && decision.rule() != Rule.LOCAL_JOIN_NOT_COLOCATED)
        .map((Decision decision) -> Map.entry(decision.start(), decision.rule()))
        .collect(Collectors.toSet());
  }
}
