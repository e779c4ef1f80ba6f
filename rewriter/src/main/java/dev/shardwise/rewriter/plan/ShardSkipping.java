package dev.shardwise.rewriter.plan;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.catalog.Placement;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.scope.Block;
import dev.shardwise.rewriter.scope.ColumnRef;
import dev.shardwise.rewriter.scope.Input;
import dev.shardwise.rewriter.scope.Names;
import dev.shardwise.rewriter.scope.Relation;
import dev.shardwise.rewriter.syntax.Clauses;
import dev.shardwise.rewriter.syntax.Clauses.Feature;
import dev.shardwise.rewriter.syntax.Expr;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Under {@code optimize_skip_unused_shards} the server believes that rows lie where the sharding
 * key says, and takes any column with the key's name for the key.
 */
record ShardSkipping(QueryPlanner planner) {
  private static final Setting SKIP = Setting.OPTIMIZE_SKIP_UNUSED_SHARDS;

  /** Whether this filter may be put on the read of that table without skipping any of its rows. */
  boolean mayFilter(Relation relation, Expr filter) {
    if (!isOn()) {
      return true;
    }
    for (Relation.Sharded sharded : context().reach(relation).sharded()) {
      Keys.Key<String> key = keyOf(sharded);
      boolean mayPin =
          key != null
              && filter.has(
                  expr ->
                      pinnedNames(expr)
                          .anyMatch(
                              name -> relation.query() != null || key.columns().contains(name)));
      if (mayPin && !isPlaced(key)) {
        return false;
      }
    }
    return true;
  }

  /** Steers a SELECT that the shards run round the server's mistakes about its key. */
  List<Choice> cure(ShardRun run) throws Obstacle {
    List<Choice> cures = new ArrayList<>();
    if (!isOn()) {
      return cures;
    }
    Settings settings = context().server.settings;
    Set<String> names = keyNames(run.chain.first());
    boolean padded = run.chain.steps().stream().anyMatch(Step::padsLeft);
    Setting unmerged = Setting.OPTIMIZE_DISTRIBUTED_GROUP_BY_SHARDING_KEY;
    if (settings.mayBeOn(unmerged) && mayLeaveGroupsUnmerged(run, names)) {
      cures.add(
          run.withSetting(
              unmerged,
              0,
              SKIP + " would leave groups unmerged that are not known to lie on one shard each"));
    }
    Setting lists = Setting.OPTIMIZE_SKIP_UNUSED_SHARDS_REWRITE_IN;
    if (settings.mayBeOn(lists) && mayCutAnotherList(run, names, padded)) {
      cures.add(
          run.withSetting(
              lists, 0, SKIP + " would cut down an IN list that is no filter on the sharding key"));
    }
    if (padded && !context().server.newAnalyzer() && pins(run.chain.block(), names)) {
      cures.add(
          run.withSetting(SKIP, 0, SKIP + " would skip shards that return unmatched right rows"));
    }
    Block block = run.chain.block();
    if (!context().server.newAnalyzer()
        && !block.clauses().arrayJoins().isEmpty()
        && block.select().where() != null) {
      cures.add(
          run.withSetting(
              SKIP,
              0,
              SKIP
                  + " makes the old analyzer look for an array's element among the table's columns"));
    }
    return cures;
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
        ? StatementSettings.cure(site, SKIP, 0, harm, context().changeThroughout(SKIP, 0))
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

  private static boolean pins(Block block, Set<String> names) {
    return block.names().computes(expr -> pinnedNames(expr).anyMatch(names::contains));
  }

  /** The names that this very expression may compare with constants. */
  private static Stream<String> pinnedNames(Expr expr) {
    boolean compares =
        expr instanceof Expr.Equality
            || isList(expr)
            || (expr instanceof Expr.Call call && call.name().matches("equals|has"));
    // Two qualified names are the columns of a join; a bare one may be an alias of a constant.
    boolean joins =
        expr.children().stream().allMatch(side -> side instanceof Expr.Name name && !name.simple());
    return compares && !joins ? bareNames(expr.children()) : Stream.empty();
  }

  private static boolean isList(Expr expr) {
    return expr instanceof Expr.In in && !(in.right().withoutAlias() instanceof Expr.Subquery);
  }

  private static Stream<String> bareNames(List<Expr> expressions) {
    return expressions.stream()
        .flatMap(expr -> expr.withoutAlias().members().stream())
        .filter(Expr.Name.class::isInstance)
        .map(name -> ((Expr.Name) name).last());
  }

  /** Whether the groups have columns with the key's names, but no key that their rows lie by. */
  private boolean mayLeaveGroupsUnmerged(ShardRun run, Set<String> keyNames) {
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
            .anyMatch(groups -> mayName(block, groups, keyNames) && !liesByKey(run, groups));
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

  private boolean liesByKey(ShardRun run, List<Expr> groups) {
    Names names = run.chain.block().names();
    List<@Nullable ColumnRef> columns =
        groups.stream().<@Nullable ColumnRef>map(names::column).toList();
    return run.keys().keys().stream()
        .anyMatch(key -> columns.containsAll(key.columns()) && !isMisplaced(key));
  }

  /** The server leaves in a list only what belongs on the shard, wherever the list stands. */
  private boolean mayCutAnotherList(ShardRun run, Set<String> keyNames, boolean padded) {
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
        || context().blocks.stream()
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
    Keys.Key<String> key = keyOf((Relation.Sharded) first.relation());
    return key == null ? Set.of() : Set.copyOf(key.columns());
  }

  private Keys.@Nullable Key<String> keyOf(Relation.Sharded sharded) {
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

  private boolean isMisplaced(Keys.Key<?> key) {
    return key.claims().stream()
        .anyMatch(
            claim ->
                !planner.colocation.isTrusted(claim)
                    && context().catalog.placement(claim.table()).verdict()
                        == Placement.Verdict.MISPLACED);
  }

  private boolean isOn() {
    return context().server.settings.mayBeOn(SKIP);
  }

  private Context context() {
    return planner.context;
  }
}
