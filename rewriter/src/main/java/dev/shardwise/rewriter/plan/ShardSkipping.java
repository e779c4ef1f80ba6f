package dev.shardwise.rewriter.plan;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.catalog.Placement;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.scope.Block;
import dev.shardwise.rewriter.scope.Input;
import dev.shardwise.rewriter.scope.Relation;
import dev.shardwise.rewriter.syntax.Expr;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Under {@code optimize_skip_unused_shards} the server believes that rows lie where the sharding
 * key says, and does not ask the shards on which a filter leaves none.
 */
record ShardSkipping(QueryPlanner planner) {
  static final Setting SKIP = Setting.OPTIMIZE_SKIP_UNUSED_SHARDS;

  /** Whether this filter may be put on the read of that table without skipping any of its rows. */
  boolean mayFilter(Relation relation, Expr filter) {
    if (!isOn()) {
      return true;
    }
    for (Relation.Sharded sharded : context().reach(relation).sharded()) {
      Keys.Key<String> key = keyOf(sharded);
      if (key != null && mayPin(filter, relation, key) && !isPlaced(key)) {
        return false;
      }
    }
    return true;
  }

  /** A subquery or view may give the key any name. */
  private static boolean mayPin(Expr filter, Relation relation, Keys.Key<String> key) {
    return filter.has(
        expr ->
            pinnedNames(expr)
                .anyMatch(name -> relation.query() != null || key.columns().contains(name)));
  }

  /**
   * The user's own filters skip shards wrongly where rows are misplaced. The setting is their word
   * that none are, which stands until a check says otherwise.
   */
  void checkPlacement(Outcome outcome) {
    Context context = context();
    if (!context.hasInOrJoin || !isOn()) {
      return;
    }
    for (Block block : context.blocks) {
      for (Input input : block.inputs()) {
        for (Relation.Sharded sharded : context.reach(input.relation()).sharded()) {
          Keys.Key<String> key = keyOf(sharded);
          if (key != null && isPinnedAnywhere(key) && isMisplaced(key)) {
            outcome.add(stopSkipping(Site.of(input), sharded));
            return;
          }
        }
      }
    }
  }

  private Choice stopSkipping(Site site, Relation.Sharded misplaced) {
    Settings settings = context().server.settings;
    String harm = SKIP + " would skip shards that hold misplaced rows of " + misplaced.label();
    return settings.mayChange(SKIP) && !settings.mayBeOn(Setting.FORCE_OPTIMIZE_SKIP_UNUSED_SHARDS)
        ? StatementSettings.cure(site, SKIP, "0", harm, context().changeThroughout(SKIP, "0"))
        : Choice.doubt(site, Rule.UNSAFE_SETTING, "Rows may be lost, because " + harm + ".");
  }

  /** A filter reaches the key through aliases and through the equalities of joins. */
  private boolean isPinnedAnywhere(Keys.Key<String> key) {
    Set<String> names = new HashSet<>(key.columns());
    int known = 0;
    while (known < names.size()) {
      known = names.size();
      for (Block block : context().blocks) {
        block.select().forEachExpr((place, root) -> root.walk(expr -> addEquals(expr, names)));
      }
    }
    return context().blocks.stream().anyMatch(block -> pins(block, names));
  }

  private static void addEquals(Expr expr, Set<String> names) {
    if (expr instanceof Expr.Aliased || expr instanceof Expr.Equality) {
      List<String> alike = new ArrayList<>(bareNames(expr.children()).toList());
      if (expr instanceof Expr.Aliased aliased) {
        alike.add(aliased.alias());
      }
      if (!Collections.disjoint(alike, names)) {
        names.addAll(alike);
      }
    }
  }

  static boolean pins(Block block, Set<String> names) {
    return block.names().computes(expr -> pinnedNames(expr).anyMatch(names::contains));
  }

  /** The names that this very expression may compare with constants. */
  static Stream<String> pinnedNames(Expr expr) {
    boolean compares =
        expr instanceof Expr.Equality
            || isList(expr)
            || (expr instanceof Expr.Call call && call.name().matches("equals|has"));
    // Two qualified names are the columns of a join; a bare one may be an alias of a constant.
    boolean joins =
        expr.children().stream().allMatch(side -> side instanceof Expr.Name name && !name.simple());
    return compares && !joins ? bareNames(expr.children()) : Stream.empty();
  }

  static boolean isList(Expr expr) {
    return expr instanceof Expr.In in && !(in.right().withoutAlias() instanceof Expr.Subquery);
  }

  static Stream<String> bareNames(List<Expr> expressions) {
    return expressions.stream()
        .flatMap(expr -> expr.withoutAlias().members().stream())
        .filter(Expr.Name.class::isInstance)
        .map(name -> ((Expr.Name) name).last());
  }

  Keys.@Nullable Key<String> keyOf(Relation.Sharded sharded) {
    Table table = sharded.distributed();
    return table == null
        ? null
        : planner.colocation.keysOf(table).keys().stream().findFirst().orElse(null);
  }

  private boolean isPlaced(Keys.Key<?> key) {
    try {
      planner.colocation.requirePlaced(key);
      return true;
    } catch (Refusal refusal) {
      return false;
    }
  }

  boolean isMisplaced(Keys.Key<?> key) {
    return key.claims().stream()
        .anyMatch(
            claim ->
                !planner.colocation.isTrusted(claim)
                    && context().catalog.placement(claim.table()).verdict()
                        == Placement.Verdict.MISPLACED);
  }

  boolean isOn() {
    return context().server.settings.mayBeOn(SKIP);
  }

  private Context context() {
    return planner.context;
  }
}
