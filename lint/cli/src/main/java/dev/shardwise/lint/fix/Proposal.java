package dev.shardwise.lint.fix;

import dev.shardwise.lint.source.Known;
import dev.shardwise.lint.source.Query;
import dev.shardwise.lint.source.Variant;
import dev.shardwise.rewriter.Decision;
import dev.shardwise.rewriter.Plan;
import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Severity;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** What each variant of one query wants written, at the furthest reach that is still open. */
public final class Proposal {
  private final Planning planning;
  private final SourcePlanner sourcePlanner;
  private final List<Variant> variants;
  private final Map<Variant, List<Replacement>> wanted = new HashMap<>();
  private Reach reach;

  /** {@code checked} are this planning's plans for the query's samples. */
  public Proposal(
      Query query,
      Planning planning,
      SourcePlanner sourcePlanner,
      Query.Samples samples,
      Plans checked) {
    this.planning = planning;
    this.sourcePlanner = sourcePlanner;
    Optional<List<Variant>> all =
        samples.complete() ? Optional.of(samples.variants()) : query.everyVariant();
    this.variants = all.orElse(samples.variants());
    Known known = query.known().least(all.isPresent() ? Known.EVERYTHING : Known.TABLES);
    for (Variant variant : variants) {
      known = known.least(variant.masks().known());
    }
    reach = Reach.allowedBy(known);
    // Planning is most of a run's time, so plans that are at hand are not made again.
    if (reach != Reach.OPTIMISED || !samples.complete()) {
      settleAt(reach);
    } else if (!tryToWrite(checked)) {
      retreat();
    }
  }

  /** The variants that can be read, each with what it wants; none, once the fix is given up. */
  Map<Variant, List<Replacement>> wanted() {
    return wanted;
  }

  Fix fix() {
    return new Fix(
        reach,
        wanted.values().stream()
            .flatMap(List::stream)
            .distinct()
            .sorted(Replacement.IN_ORDER)
            .toList());
  }

  void retreat() {
    settleAt(reach.next());
  }

  private void settleAt(Reach furthest) {
    reach = furthest;
    while (reach != Reach.NONE && !tryToWrite(reach.restrict(planning).planEach(variants))) {
      reach = reach.next();
    }
    if (reach == Reach.NONE) {
      wanted.clear();
    }
  }

  private boolean tryToWrite(Plans plans) {
    wanted.clear();

    Planning restricted = reach.restrict(planning);
    Map<Variant, Plan> written = new HashMap<>();
    plans
        .read()
        .forEach(
            (variant, plan) ->
                sourcePlanner
                    .of(variant, plan, restricted)
                    .plan()
                    .ifPresent(one -> written.put(variant, one)));
    written.forEach(
        (variant, plan) ->
            EditMapper.map(variant, plan).ifPresent(all -> wanted.put(variant, all)));
    if (plans.unread().isPresent() || wanted.size() < plans.read().size()) {
      return false;
    }
    if (reach == Reach.OPTIMISED && written.values().stream().anyMatch(this::bringsNewWarning)) {
      return false;
    }
    // Two files cannot be replaced in one step.
    return fix().replacements().stream().map(r -> r.place().file()).distinct().count() <= 1;
  }

  /** An optimisation can be right for a reason that its text, read afresh, does not show. */
  private boolean bringsNewWarning(Plan plan) {
    if (plan.decisions().stream().noneMatch(d -> d.rule().optional() && !d.edits().isEmpty())) {
      return false;
    }
    Set<Rule> before = plan.decisions().stream().map(Decision::rule).collect(Collectors.toSet());
    return planning.plan(plan.sql()).decisions().stream()
        .map(Decision::rule)
        .anyMatch(
            rule -> rule.severity().compareTo(Severity.WARNING) >= 0 && !before.contains(rule));
  }
}
