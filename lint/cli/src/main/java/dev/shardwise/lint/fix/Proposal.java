package dev.shardwise.lint.fix;

import dev.shardwise.lint.source.Known;
import dev.shardwise.lint.source.Query;
import dev.shardwise.lint.source.Variant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What each variant of one query wants written, at the furthest reach that is still open. */
final class Proposal {
  private final Planning planning;
  private final List<Variant> variants;
  private final Map<Variant, List<Replacement>> wanted = new HashMap<>();
  private Reach reach;

  Proposal(Query query, Planning planning) {
    this.planning = planning;
    Optional<List<Variant>> all = query.everyVariant();
    this.variants = all.orElseGet(query::samples);
    Known known = query.known().least(all.isPresent() ? Known.EVERYTHING : Known.TABLES);
    for (Variant variant : variants) {
      known = known.least(variant.masks().known());
    }
    settleAt(Reach.allowedBy(known));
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
    while (reach != Reach.NONE && !tryToWrite(reach.restrict(planning))) {
      reach = reach.next();
    }
    if (reach == Reach.NONE) {
      wanted.clear();
    }
  }

  private boolean tryToWrite(Planning restricted) {
    wanted.clear();
    Plans plans = restricted.planEach(variants);
    plans
        .read()
        .forEach(
            (variant, plan) ->
                EditMapper.map(variant, plan).ifPresent(all -> wanted.put(variant, all)));
    if (plans.unread().isPresent() || wanted.size() < plans.read().size()) {
      return false;
    }
    // Two files cannot be replaced in one step.
    return fix().replacements().stream().map(r -> r.place().file()).distinct().count() <= 1;
  }
}
