package dev.shardwise.rewriter.emit;

import dev.shardwise.rewriter.bind.Naming;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.bind.Scalar;
import dev.shardwise.rewriter.bind.WithItem;
import dev.shardwise.rewriter.relation.Node;
import dev.shardwise.rewriter.relation.Pipeline;
import dev.shardwise.rewriter.relation.Plans;
import dev.shardwise.rewriter.relation.QueryPlan;
import dev.shardwise.rewriter.text.OwnNames;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What the whole plan does with the text that several places share: the items of WITH. */
final class Definitions {
  /** One SELECT's use of an alias of WITH. */
  record Use(Pipeline user, Scalar value) {}

  private final Map<WithItem, List<QueryPlan>> ctes = new HashMap<>();
  private final Map<WithItem, List<Use>> aliases = new HashMap<>();
  private final IdentityHashMap<Scalar, Naming.Spelling> names = new IdentityHashMap<>(0);

  Definitions(@Nullable QueryPlan root) {
    for (Pipeline pipeline : root == null ? List.<Pipeline>of() : Plans.pipelines(root)) {
      names.putAll(pipeline.naming().names());
      pipeline.sides().forEach(side -> note(side.input().relation(), side.rows()));
      pipeline.semiJoins().forEach(in -> note(in.in().right(), in.right()));
      for (Scalar scalar : pipeline.select().scalars()) {
        if (scalar instanceof Scalar.Alias alias && alias.item() != null) {
          // A SELECT comes before those inside it, so the one with the WITH is first.
          List<Use> uses = aliases.computeIfAbsent(alias.item(), unused -> new ArrayList<>(1));
          if (uses.isEmpty()
              || !uses.get(uses.size() - 1).user().select().equals(pipeline.select())) {
            uses.add(new Use(pipeline, alias.value()));
          }
        }
      }
    }
  }

  private void note(Relation relation, Node rows) {
    if (relation instanceof Relation.Cte cte && rows instanceof QueryPlan plan) {
      List<QueryPlan> plans = ctes.computeIfAbsent(cte.definition(), unused -> new ArrayList<>(1));
      if (!plans.contains(plan)) {
        plans.add(plan);
        plans.sort(Comparator.comparing(Definitions::rank));
      }
    }
  }

  private static int rank(QueryPlan plan) {
    return switch (plan.runner()) {
      case INITIATOR -> 0;
      case UNPLANNED -> 1;
      case EACH_SHARD -> 2;
    };
  }

  /**
   * The plan that the CTE itself gets, and then one for each copy of it. Empty if it is not read.
   */
  List<QueryPlan> versions(WithItem cte) {
    List<QueryPlan> plans = ctes.getOrDefault(cte, List.of());
    return IntStream.range(0, plans.size())
        .filter(at -> at == 0 || needsCopy(plans.get(at), plans.get(0)))
        .mapToObj(plans::get)
        .toList();
  }

  private static boolean needsCopy(QueryPlan plan, QueryPlan original) {
    return plan.runner() == QueryPlan.Runner.EACH_SHARD
        && (plan.summary().edits() || original.summary().edits());
  }

  /** The name of the copy that has this plan, or null if the CTE itself serves. */
  @Nullable String copyName(WithItem cte, Node plan) {
    int version = versions(cte).indexOf(plan);
    return version <= 0 ? null : OwnNames.PREFIX + cte.name() + "_" + version;
  }

  /** The use whose changes the alias itself gets. Any other that differs gets a copy. */
  @Nullable Use firstUse(WithItem alias) {
    return uses(alias).isEmpty() ? null : uses(alias).get(0);
  }

  /** One for each plan of a SELECT that uses it. */
  List<Use> uses(WithItem alias) {
    return aliases.getOrDefault(alias, List.of());
  }

  /** How a name is spelled anew, by the SELECT that resolves it; or null. */
  Naming.@Nullable Spelling spelling(Scalar.Reference name) {
    return names.get(name);
  }
}
