package dev.shardwise.rewriter.plan;

import static dev.shardwise.rewriter.plan.ShardSkipping.SKIP;
import static dev.shardwise.rewriter.plan.ShardSkipping.bareNames;
import static dev.shardwise.rewriter.plan.ShardSkipping.isList;
import static dev.shardwise.rewriter.plan.ShardSkipping.pinnedNames;
import static dev.shardwise.rewriter.plan.ShardSkipping.pins;

import dev.shardwise.rewriter.scope.Block;
import dev.shardwise.rewriter.scope.ColumnRef;
import dev.shardwise.rewriter.scope.Input;
import dev.shardwise.rewriter.scope.Names;
import dev.shardwise.rewriter.scope.Relation;
import dev.shardwise.rewriter.syntax.Clauses;
import dev.shardwise.rewriter.syntax.Clauses.Feature;
import dev.shardwise.rewriter.syntax.Expr;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Under {@code optimize_skip_unused_shards} the server takes any column with the name of the first
 * table's sharding key for that key. This steers a SELECT that the shards run round the results.
 */
final class KeyNamesakes {
  private final ShardRun run;
  private final Context context;
  private final ShardSkipping skipping;

  KeyNamesakes(ShardRun run) {
    this.run = run;
    this.context = run.context;
    this.skipping = new ShardSkipping(run.planner);
  }

  List<Choice> cure() throws Obstacle {
    List<Choice> cures = new ArrayList<>();
    if (!skipping.isOn()) {
      return cures;
    }
    Settings settings = context.server.settings;
    Set<String> names = keyNames(run.chain.first());
    boolean padded = run.chain.steps().stream().anyMatch(Step::padsLeft);
    Setting unmerged = Setting.OPTIMIZE_DISTRIBUTED_GROUP_BY_SHARDING_KEY;
    if (settings.mayBeOn(unmerged) && mayLeaveGroupsUnmerged(names)) {
      cures.add(
          run.withSetting(
              unmerged,
              "0",
              SKIP + " would leave groups unmerged that are not known to lie on one shard each"));
    }
    Setting lists = Setting.OPTIMIZE_SKIP_UNUSED_SHARDS_REWRITE_IN;
    if (settings.mayBeOn(lists) && mayCutAnotherList(names, padded)) {
      cures.add(
          run.withSetting(
              lists,
              "0",
              SKIP + " would cut down an IN list that is no filter on the sharding key"));
    }
    if (padded && !context.server.newAnalyzer() && pins(run.chain.block(), names)) {
      cures.add(
          run.withSetting(SKIP, "0", SKIP + " would skip shards that return unmatched right rows"));
    }
    Block block = run.chain.block();
    if (!context.server.newAnalyzer()
        && !block.clauses().arrayJoins().isEmpty()
        && (block.select().where() != null || !context.isOutermost(block))) {
      cures.add(
          run.withSetting(
              SKIP,
              "0",
              SKIP
                  + " makes the old analyzer look for an array's element among the table's columns"));
    }
    return cures;
  }

  /** Whether the groups have columns with the key's names, but no key that their rows lie by. */
  private boolean mayLeaveGroupsUnmerged(Set<String> keyNames) {
    Block block = run.chain.block();
    Clauses clauses = block.clauses();
    List<Expr> items = block.select().items();
    List<List<Expr>> groupings = new ArrayList<>();
    for (List<Expr> written :
        List.of(block.select().groupBy(), clauses.limitBy(), clauses.distinctOn())) {
      boolean byPosition =
          written.stream().anyMatch(group -> !group.has(Expr.Name.class::isInstance));
      groupings.add(byPosition ? items : written);
    }
    if (clauses.has(Feature.DISTINCT) || clauses.has(Feature.GROUP_BY_ALL)) {
      groupings.add(items);
    }
    return !keyNames.isEmpty()
        && groupings.stream()
            .anyMatch(groups -> mayName(block, groups, keyNames) && !liesByKey(groups));
  }

  private static boolean mayName(Block block, List<Expr> groups, Set<String> keyNames) {
    Set<String> names = new HashSet<>();
    for (Expr group : groups) {
      if (group instanceof Expr.Star) {
        return true;
      }
      for (Expr member : group.withoutAlias().members()) {
        if (member instanceof Expr.Name name) {
          names.add(name.last());
          block.names().columnsBehind(name).forEach(column -> names.add(column.column().name()));
        }
      }
    }
    return names.containsAll(keyNames);
  }

  private boolean liesByKey(List<Expr> groups) {
    Names names = run.chain.block().names();
    List<@Nullable ColumnRef> columns =
        groups.stream().<@Nullable ColumnRef>map(names::column).toList();
    return run.keys().keys().stream()
        .anyMatch(key -> columns.containsAll(key.columns()) && !skipping.isMisplaced(key));
  }

  /** The server leaves in a list only what belongs on the shard, wherever the list stands. */
  private boolean mayCutAnotherList(Set<String> keyNames, boolean padded) {
    Block own = run.chain.block();
    Expr where = own.select().where();
    Predicate<Expr> isAnother =
        expr ->
            expr instanceof Expr.In in
                && isList(in)
                && bareNames(List.of(in.left())).anyMatch(keyNames::contains)
                && (padded
                    || where == null
                    || !where.span().contains(in.span())
                    || !isColumnOf(own, in.left(), run.chain.first()));
    if (!pins(own, keyNames)) {
      return false;
    }
    return own.names().computes(isAnother)
        || context.blocks.stream()
            .filter(
                inner ->
                    !inner.equals(own) && own.clauses().span().contains(inner.clauses().span()))
            .anyMatch(
                inner ->
                    inner
                        .select()
                        .has(
                            expr ->
                                isList(expr) && pinnedNames(expr).anyMatch(keyNames::contains)));
  }

  private static boolean isColumnOf(Block block, Expr expr, Input input) {
    ColumnRef column = block.names().column(expr);
    return column != null && column.input().equals(input);
  }

  private Set<String> keyNames(Input first) {
    Keys.Key<String> key = skipping.keyOf((Relation.Sharded) first.relation());
    return key == null ? Set.of() : Set.copyOf(key.columns());
  }
}
