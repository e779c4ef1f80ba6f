package dev.shardwise.rewriter.plan;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.scope.ColumnRef;
import dev.shardwise.rewriter.scope.Input;
import dev.shardwise.rewriter.scope.Membership;
import dev.shardwise.rewriter.scope.Relation;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** One SELECT as each shard runs it: the joins in turn, and then the INs. */
final class ShardRun {
  final QueryPlanner planner;
  final Context context;
  final Shards shards;
  final Chain chain;

  /** Whether the SELECT is itself a subquery that each shard runs whole. */
  final boolean nested;

  final boolean labelsShow;

  /** The tables that a reordered FROM must join with GLOBAL. */
  final Set<Input> broadcast = new HashSet<>();

  /** Whether a join or IN has each shard read a table that is not sharded. */
  boolean readsOwnTables;

  private final Outcome outcome = new Outcome();
  private Keys<ColumnRef> keys;

  private ShardRun(
      QueryPlanner planner,
      Shards shards,
      Chain chain,
      Keys<ColumnRef> keys,
      boolean nested,
      boolean labelsShow) {
    this.planner = planner;
    this.context = planner.context;
    this.shards = shards;
    this.chain = chain;
    this.keys = keys;
    this.nested = nested;
    this.labelsShow = labelsShow;
  }

  /** Plans a SELECT whose first table is sharded. */
  static ShardRun start(QueryPlanner planner, Chain chain, boolean labelsShow) throws Obstacle {
    new ShardFaults(planner.context, chain.block()).requireNone(chain.first());
    Relation.Sharded first = (Relation.Sharded) chain.first().relation();
    Shards shards = new Shards(planner.context, List.of(first));
    ShardRun run =
        new ShardRun(planner, shards, chain, keysOf(planner, chain.first()), false, labelsShow);
    run.outcome.fanOut();
    run.plan();
    if (planner.context.hasInOrJoin) {
      run.outcome.addAll(new KeyNamesakes(run).cure()).addAll(ParallelReplicas.cure(run));
    }
    run.outcome.addAll(InsertSelect.choices(run));
    return run;
  }

  /** Plans a SELECT inside a subquery that each shard runs on its own rows. */
  static ShardRun nested(QueryPlanner planner, Shards shards, Chain chain, Keys<ColumnRef> keys)
      throws Obstacle {
    return new ShardRun(planner, shards, chain, keys, true, true).plan();
  }

  /** The key that a sharded table of FROM claims. */
  static Keys<ColumnRef> keysOf(QueryPlanner planner, Input input) {
    Table distributed =
        input.relation() instanceof Relation.Sharded sharded ? sharded.distributed() : null;
    String unknown = input.relation().label() + " has no sharding key that Shardwise can see";
    return distributed == null
        ? Keys.none(unknown)
        : planner.colocation.keysOf(distributed).map(input::ref, unknown);
  }

  private ShardRun plan() throws Obstacle {
    for (int index = 0; index < chain.steps().size(); index++) {
      if (index == 0 || runsEveryJoin()) {
        keys = new JoinOnShards(this, index).plan(keys, outcome);
      } else {
        outcome.add(
            new InitiatorRun(planner, chain.block(), labelsShow)
                .join(chain, index, "the old analyzer runs only the first join on the shards"));
      }
    }
    for (Membership membership : chain.block().memberships()) {
      new InOnShards(this, membership).plan(keys, outcome);
    }
    return this;
  }

  boolean runsEveryJoin() {
    return nested
        || context.server.newAnalyzer()
        || chain.steps().size() < 2
        || !context.guards(Safeguard.OLD_ANALYZER_FIRST_JOIN);
  }

  /** What must hold of the SELECT, whatever the IN or JOIN, for the initiator to send a side. */
  void requireBroadcast(Site site, Rule rule, Relation right) throws Obstacle {
    if (nested && !context.server.newAnalyzer()) {
      throw new Obstacle(
          site, rule, "the old analyzer refuses GLOBAL inside a subquery that the shards run");
    }
    String limit = new Limits(context).againstSending(right);
    if (limit != null) {
      throw new Obstacle(site, Rule.UNSAFE_SETTING, limit);
    }
    if (context.reach(right).recursion()) {
      throw new Obstacle(
          site, rule, "GLOBAL would send the first step of the recursive CTE at every step");
    }
  }

  /** Throws where a comment or a table filter keeps this IN or JOIN off the shards. */
  void requireShardsAllowed(Site site, Shards.Sight sight) throws Obstacle {
    if (context.hint == Hint.GATHER && sight.needsInitiator() && !nested) {
      throw new Obstacle(site, sight.rule(), "a comment asks for it");
    }
    if (StatementSettings.filtersByBareName(context)) {
      throw new Obstacle(site, Rule.UNSAFE_SETTING, StatementSettings.BARE_FILTER);
    }
  }

  void noteOwnTables(Relation right) {
    readsOwnTables |= !context.reach(right).onOwnNode().isEmpty();
  }

  /**
   * Switches a setting off for this SELECT. For a user who may not, the SELECT is gathered.
   *
   * @param harm a clause that says what the setting does to it
   */
  Choice withSetting(Setting setting, String value, String harm) throws Obstacle {
    Site site = Site.of(chain.first());
    if (!context.server.settings.mayChange(setting)) {
      throw new Obstacle(site, Rule.UNSAFE_SETTING, harm);
    }
    return StatementSettings.cure(
        site, setting, value, harm, context.server.settings.change(chain.block(), setting, value));
  }

  Outcome outcome() {
    return outcome;
  }

  /** Where the rows lie after the last join. */
  Keys<ColumnRef> keys() {
    return keys;
  }

  Outcome reorderedBy(JoinOrder.Reordered order) {
    return outcome.add(order.choice(broadcast));
  }
}
