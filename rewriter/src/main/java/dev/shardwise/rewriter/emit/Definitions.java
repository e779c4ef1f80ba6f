package dev.shardwise.rewriter.emit;

import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.Naming;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.bind.Scalar;
import dev.shardwise.rewriter.bind.WithItem;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Subplan;
import dev.shardwise.rewriter.text.OwnNames;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What the whole plan does with the text that several places share: the items of WITH. */
final class Definitions {
  /** One SELECT's use of an alias of WITH. */
  record Use(Block user, Scalar value) {
    BoundSelect select() {
      return Objects.requireNonNull(user.written());
    }
  }

  private final Map<WithItem, List<Subplan>> ctes = new HashMap<>();
  private final Map<WithItem, List<Use>> aliases = new HashMap<>();
  private final IdentityHashMap<Scalar, Naming.Spelling> names = new IdentityHashMap<>(0);

  Definitions(@Nullable Subplan root) {
    for (Block block : root == null ? List.<Block>of() : root.allBlocks()) {
      BoundSelect select = block.written();
      if (select == null) {
        continue;
      }
      names.putAll(block.root().origin().naming().names());
      block.tablesAndSets().forEach(this::note);
      for (Scalar scalar : select.scalars()) {
        if (scalar instanceof Scalar.Alias alias && alias.item() != null) {
          // A SELECT comes before those inside it, so the one with the WITH is first.
          List<Use> uses = aliases.computeIfAbsent(alias.item(), unused -> new ArrayList<>(1));
          if (uses.isEmpty() || !uses.get(uses.size() - 1).select().equals(select)) {
            uses.add(new Use(block, alias.value()));
          }
        }
      }
    }
  }

  private void note(Rel.Source source) {
    if (source.relation() instanceof Relation.Cte cte && source instanceof Rel.Derived rows) {
      Subplan plan = rows.subplan();
      List<Subplan> plans = ctes.computeIfAbsent(cte.definition(), unused -> new ArrayList<>(1));
      if (!plans.contains(plan)) {
        plans.add(plan);
        plans.sort(Comparator.comparing(Definitions::rank));
      }
    }
  }

  private static int rank(Subplan plan) {
    return switch (plan.runner()) {
      case INITIATOR -> 0;
      case UNPLANNED -> 1;
      case EACH_SHARD -> 2;
    };
  }

  /**
   * The plan that the CTE itself gets, and then one for each copy of it. Empty if it is not read.
   */
  List<Subplan> versions(WithItem cte) {
    List<Subplan> plans = ctes.getOrDefault(cte, List.of());
    return IntStream.range(0, plans.size())
        .filter(at -> at == 0 || needsCopy(plans.get(at), plans.get(0)))
        .mapToObj(plans::get)
        .toList();
  }

  private static boolean needsCopy(Subplan plan, Subplan original) {
    return plan.runner() == Subplan.Runner.EACH_SHARD
        && (plan.summary().edits() || original.summary().edits());
  }

  /** The name of the copy that has this plan, or null if the CTE itself serves. */
  @Nullable String copyName(WithItem cte, Subplan plan) {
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
