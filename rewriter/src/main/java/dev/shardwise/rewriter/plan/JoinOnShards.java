package dev.shardwise.rewriter.plan;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.rewriter.edit.Change;
import dev.shardwise.rewriter.scope.ColumnRef;
import dev.shardwise.rewriter.scope.Input;
import dev.shardwise.rewriter.scope.Relation;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.syntax.Join;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;

/**
 * Chooses for one JOIN that the shards run: keep, colocate or broadcast, whichever is first right.
 */
final class JoinOnShards {

  private final ShardRun run;
  private final Context context;
  private final Chain chain;
  private final int index;
  private final Step step;
  private final Input right;
  private final boolean global;
  private final OnShards choices;
  private final Shards.Sight sight;
  private final ShardFaults faults;
  private final OldAnalyzerFaults oldFaults;

  JoinOnShards(ShardRun run, int index) {
    this.run = run;
    this.context = run.context;
    this.chain = run.chain;
    this.index = index;
    this.step = chain.steps().get(index);
    this.right = step.right();
    this.global = step.written().head().global();
    this.choices = new OnShards(run, step.site(), right.relation(), global);
    this.sight = choices.sight;
    this.faults = new ShardFaults(context, chain.block());
    this.oldFaults = new OldAnalyzerFaults(context, chain.block());
  }

  /** Returns where the joined rows lie. */
  Keys<ColumnRef> plan(Keys<ColumnRef> left, Outcome outcome) throws Obstacle {
    if (sight.unknown() != null) {
      return step.padsLeft() ? Keys.none("a table is not in the catalog") : left;
    }
    if (choices.isUnseen()) {
      outcome.add(choices.unseen());
      return step.padsLeft() ? Keys.none("nothing is known of an earlier join") : left;
    }
    run.requireShardsAllowed(choices.site, sight);
    boolean everywhere = sight.isEverywhere();
    if (everywhere && !mayRepeatRightSide()) {
      throw new Obstacle(
          choices.site, global ? Rule.UNSAFE_GLOBAL_JOIN : Rule.PER_SHARD_JOIN, repeats());
    }
    if (everywhere && global && context.reach(right.relation()).recursion()) {
      outcome.add(choices.recursionWithoutGlobal(JoinSpelling.withoutGlobal(step)));
    } else if (global && mayStayGlobal()) {
      keepGlobal(left, outcome);
    } else if (everywhere) {
      if (oldFaults.losesCtes(right)) {
        throw new Obstacle(choices.site, Rule.SERVER_HAZARD, OldAnalyzerFaults.LOSES_CTES);
      }
      outcome.add(
          global && !ignoresGlobal()
              ? choices.wholeWithoutGlobal(JoinSpelling.withoutGlobal(step))
              : choices.whole());
      outcome.addAll(SentAsText.choices(context, choices.site, right));
    } else {
      return colocateOrBroadcast(left, outcome);
    }
    return afterBroadcast(left);
  }

  private Keys<ColumnRef> colocateOrBroadcast(Keys<ColumnRef> left, Outcome outcome)
      throws Obstacle {
    Relation partial = sight.partial();
    LocalReading.Local<ColumnRef> local = null;
    try {
      if (context.hint == Hint.BROADCAST && partial == null && mayRepeatRightSide()) {
        throw new Refusal("a comment asks for a broadcast");
      }
      String fault = partial == null ? oldFaults.ofLocalSubquery(right) : null;
      if (fault != null) {
        throw new Refusal(fault);
      }
      local = run.planner.localReading(run.shards).of(chain.block(), right);
      String proof = run.planner.colocation.prove(left, local.keys(), matches());
      outcome.add(choices.colocated(local, proof, rule(), JoinSpelling.withoutGlobal(step)));
      if (!local.changes().isEmpty()) {
        outcome.add(new Narrowing(run, index + 1, Strategy.COLOCATE).optional());
      }
      return afterColocation(left, local.keys());
    } catch (Refusal refusal) {
      if (partial == null) {
        broadcast(refusal.because(), outcome);
        return afterBroadcast(left);
      }
      boolean asWritten = local != null && local.changes().isEmpty();
      Outcome inside = local != null && asWritten ? local.inside() : new Outcome();
      outcome.add(
          choices.notColocated(
              partial,
              refusal.because(),
              inside,
              !global && (asWritten || !sight.needsInitiator())));
      return step.padsLeft() ? Keys.none("an earlier join is not colocated") : left;
    }
  }

  private void broadcast(String notColocated, Outcome outcome) throws Obstacle {
    Rule rule = rule();
    if (!mayRepeatRightSide()) {
      throw new Obstacle(
          choices.site, rule, repeats() + ". It is not colocated, because " + notColocated);
    }
    run.requireBroadcast(choices.site, rule, right.relation());
    String fault = faults.ofGlobalJoin(right);
    if (fault != null) {
      throw new Obstacle(
          choices.site, rule, fault + ". It is not colocated, because " + notColocated);
    }
    try {
      Narrowing narrowing = new Narrowing(run, index + 1, Strategy.BROADCAST);
      boolean mustWrap = Prewhere.reads(chain.block(), right) || needsSubqueryForOldAnalyzer();
      Narrowing.Wrapped wrapped =
          mustWrap
              ? narrowing.required(false)
              : new Narrowing.Wrapped(List.of(), narrowing.optional());
      List<Change> changes = new ArrayList<>(wrapped.changes());
      if (chain.reordered()) {
        run.broadcast.add(right);
      } else {
        changes.addAll(JoinSpelling.withGlobal(context, chain, index));
      }
      outcome.add(
          choices.broadcast(
              notColocated,
              changes,
              new Outcome().add(run.planner.once(right)).add(wrapped.optimisations())));
      outcome.addAll(new Sizes(context).checkBroadcast(choices.site, narrowing.estimate()));
    } catch (Refusal refusal) {
      throw new Obstacle(choices.site, rule, refusal.because());
    }
  }

  /** What is wrong with the join as it is written. */
  private Rule rule() {
    return global && (!mayRepeatRightSide() || faults.ofGlobalJoin(right) != null)
        ? Rule.UNSAFE_GLOBAL_JOIN
        : sight.rule();
  }

  private void keepGlobal(Keys<ColumnRef> left, Outcome outcome) {
    outcome.add(choices.alreadyGlobal(run.planner.once(right)));
    Narrowing narrowing = new Narrowing(run, index + 1, Strategy.BROADCAST);
    if (right.relation() instanceof Relation.Sharded) {
      outcome.add(narrowing.optional());
    }
    outcome.addAll(new Sizes(context).checkBroadcast(choices.site, narrowing.estimate()));
    outcome.addAll(new JoinOrder(run.planner, chain).adviseOn(index));
    if (choices.mayAdviseColocation()) {
      try {
        Keys<ColumnRef> keys = run.planner.localReading(run.shards).of(chain.block(), right).keys();
        outcome.add(
            choices.couldColocate(
                run.planner.colocation.proveFromWhatIsKnown(left, keys, matches())));
      } catch (Refusal refusal) {
        // GLOBAL is then the best there is.
      }
    }
  }

  /** The new analyzer ignores GLOBAL on a CROSS JOIN, and cannot apply PREWHERE to what it sent. */
  private boolean mayStayGlobal() {

    boolean oldAndNested = run.nested && !context.server.newAnalyzer();
    return mayRepeatRightSide()
        && !ignoresGlobal()
        && !oldAndNested
        && new Limits(context).againstSending(right.relation()) == null
        && !needsSubqueryForOldAnalyzer()
        && faults.ofGlobalJoin(right) == null
        && !Prewhere.reads(chain.block(), right)
        && !context.reach(right.relation()).recursion();
  }

  private boolean ignoresGlobal() {
    return step.kind() == Join.Kind.CROSS && context.server.newAnalyzer();
  }

  private boolean needsSubqueryForOldAnalyzer() {
    return !context.server.newAnalyzer()
        && (right.source().target() instanceof Expr.Call || Renaming.isBareCte(right));
  }

  /** Whether every shard may join its own left rows with all the right rows. */
  private boolean mayRepeatRightSide() {
    return step.treatsLeftRowsAlone()
        || run.shards.count() == 1
        || !context.guards(Safeguard.JOIN_KIND_BROADCASTS);
  }

  private String repeats() {
    return "a shard sees only its own left rows, so the "
        + step.words()
        + " JOIN would "
        + (step.padsLeft()
            ? "return right rows that another shard returns or matches too"
            : "choose its rows once on every shard");
  }

  private BiPredicate<ColumnRef, ColumnRef> matches() {
    List<Chain.Pair> pairs = chain.pairs(index);
    return (left, other) ->
        pairs.stream().anyMatch(pair -> pair.left().equals(left) && pair.right().equals(other));
  }

  private Keys<ColumnRef> afterColocation(Keys<ColumnRef> left, Keys<ColumnRef> rightKeys) {
    boolean guarded = context.guards(Safeguard.OPTIONAL_SIDE_UNPLACED);
    Keys<ColumnRef> padded =
        Keys.none("a key on the optional side of an outer join may be a default value");
    return (guarded && step.padsLeft() ? padded : left)
        .and(guarded && step.padsRight() ? padded : rightKeys);
  }

  /** A right row is now on any shard that it matched on. */
  private Keys<ColumnRef> afterBroadcast(Keys<ColumnRef> left) {
    return context.guards(Safeguard.BROADCAST_SIDE_UNPLACED)
        ? left
        : left.and(ShardRun.keysOf(run.planner, right));
  }
}
