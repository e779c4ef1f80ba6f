package dev.shardwise.rewriter.distribute;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.dialect.Fault.Step;
import dev.shardwise.rewriter.hazard.Hazards;
import dev.shardwise.rewriter.hazard.Pushdown;
import dev.shardwise.rewriter.layout.Doubts;
import dev.shardwise.rewriter.layout.Shards;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Choice;
import dev.shardwise.rewriter.rel.Choice.Option;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.Finding;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.ReadSet;
import dev.shardwise.rewriter.rel.ReadSet.Fact;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Site;
import dev.shardwise.rewriter.rel.SubqueryRef;
import dev.shardwise.rewriter.rel.Wrappers;
import dev.shardwise.rewriter.syntax.Select.Place;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The INs of a SELECT that the initiator runs. They are not right as they are, since the server
 * pushes a filter down to the shards of any Distributed table below.
 */
final class InitiatorIns {
  /**
   * The plan for them.
   *
   * @param barrier whether the tables of FROM must let no filter through
   * @param liftsPrewhere whether PREWHERE must be applied on the initiator
   */
  record Planned(List<Expression.Subquery> ins, boolean barrier, boolean liftsPrewhere) {}

  private final Planning planning;
  private final Context context;
  private final Block block;
  private final Shards below;
  private final Hazards hazards;
  private final boolean correlated;
  private final boolean prewhereIsSharded;
  private final Shards reached;

  InitiatorIns(Planning planning, Block block, Shards below, Hazards hazards) {
    this.planning = planning;
    this.context = planning.context();
    this.block = block;
    this.below = below;
    this.hazards = hazards;
    this.correlated = context.isCorrelated(block);
    this.prewhereIsSharded =
        block.prewhereAt() >= 0 && block.source(block.prewhereAt()).reads().readsShards();
    // A filter reaches the tables of a correlated subquery too.
    this.reached =
        Shards.of(
            context,
            correlated
                ? block.allSources()
                : block.sources().stream()
                    .filter(table -> table.reads().filteredReads() > 0)
                    .toList());
  }

  /** With {@code keepsLookups}, no filter may reach the shards. */
  Planned plan(boolean keepsLookups) {
    Map<SubqueryRef, Reason> staying = new HashMap<>(0);
    // The same IN may stand in the select list and in GROUP BY, and must stay the same in both.
    boolean all =
        !Lists.any(block.ins(), in -> in.ref().showsInLabel())
            && Lists.any(
                block.ins(), in -> in.ref().isIn(Place.ITEM) && Pushdown.mayMove(block, in.ref()));
    boolean barrier = keepsLookups;
    boolean lifts =
        (correlated && prewhereHasSubquery())
            || (keepsLookups
                && block.lookups().stream().anyMatch(call -> call.isIn(Place.PREWHERE)));
    for (Expression.Subquery in : block.ins()) {
      Reason why =
          isPushed(in, all)
                  && Doubts.onInitiator(in.site(), reached, in.source(), in.isGlobal()).isEmpty()
              ? whyItMustStay(in)
              : movesWithItsSelect(in) ? hazards.of(Step.GLOBAL_IN, in) : null;
      if (why != null) {
        staying.put(in.ref(), why);
        lifts |= in.ref().isIn(Place.PREWHERE);
        barrier |= !mayPin(in) && !in.ref().isOnlyIn(Place.PREWHERE);
      }
    }
    List<Expression.Subquery> ins = new ArrayList<>(block.ins().size());
    for (Expression.Subquery in : block.ins()) {
      boolean blocked =
          !correlated
              && (in.ref().isIn(Place.PREWHERE)
                  ? lifts && (barrier || in.ref().isOnlyIn(Place.PREWHERE))
                  : barrier);
      Reason why = staying.get(in.ref());
      ins.add(
          why != null
              ? stays(in, why, (!blocked || passesBarrier(in)) && mayPin(in))
              : isPushed(in, all) && !blocked ? pushedDown(in) : applied(in));
    }
    return new Planned(ins, barrier, lifts && prewhereIsSharded);
  }

  private boolean movesWithItsSelect(Expression.Subquery in) {
    return reached.tables().isEmpty() && passesBarrier(in);
  }

  /** No LIMIT stops a filter on its way to a single shard. */
  private boolean passesBarrier(Expression.Subquery in) {
    return in.isGlobal()
        && !in.ref().isPinned()
        && Pushdown.mayMove(block, in.ref())
        && below.count() == 1;
  }

  private boolean prewhereHasSubquery() {
    return block.tables().stream()
        .map(Block::prewhereOf)
        .anyMatch(
            condition -> condition != null && condition.has(Expression.Subquery.class::isInstance));
  }

  private boolean isPushed(Expression.Subquery in, boolean all) {
    ReadSet reads = in.source().reads();
    return !reached.tables().isEmpty()
        && reads.unknown().isEmpty()
        && !in.ref().isPinned()
        && (all || Pushdown.mayMove(block, in.ref()))
        && (prewhereIsSharded || !in.ref().isOnlyIn(Place.PREWHERE))
        && !(in.ref().isExists() && context.server().runsExistsOnce())
        && !(correlated && reads.isCorrelated());
  }

  /** A pin leaves the other filters free to move, but changes the IN's text and needs rand(). */
  private boolean mayPin(Expression.Subquery in) {
    return !in.ref().showsInLabel()
        && !context.server().cachesOnlyDeterministicQueries()
        && hazards.of(Step.PIN_IN, in) == null;
  }

  private @Nullable Reason whyItMustStay(Expression.Subquery in) {
    Shards.Visibility visibility = reached.visibility(in.source());
    ReadSet reads = in.source().reads();
    boolean sent = in.isGlobal() || visibility.needsInitiator();
    if (reads.has(Fact.RECURSION)) {
      return Phrase.RECURSION_UNSEEN.of();
    }
    if (visibility.needsInitiator()
        && in.source().relation() instanceof Relation.Lookup lookup
        && lookup.isSet()) {
      return Phrase.SET_TABLE_ABSENT.of();
    }
    if (context.server().filtersByBareName()) {
      return Phrase.FILTER_BY_BARE_NAME.of();
    }
    Reason setting = ShardSettings.replicaHarm(context, !sent && !reads.onOwnNode().isEmpty());
    setting = setting == null && sent ? planning.limits().againstSending(in.source()) : setting;
    if (setting != null) {
      return setting;
    }
    if (correlated && (sent || reads.has(Fact.NESTS))) {
      return (sent ? Phrase.CORRELATION_READS_TWICE : Phrase.CORRELATION_UNPARSED).of();
    }
    if (sent && !in.isGlobal() && in.ref().showsInLabel()) {
      return Phrase.PUSHED_GLOBAL_CHANGES_LABEL.of();
    }
    Reason fault = sent ? hazards.of(Step.GLOBAL_IN, in) : null;
    return fault != null ? fault : hazards.of(sent ? Step.PUSH_GLOBAL_IN : Step.PUSH_PLAIN_IN, in);
  }

  private Expression.Subquery stays(Expression.Subquery in, Reason why, boolean pinned) {
    Rule rule =
        in.isGlobal()
            ? Rule.UNSAFE_GLOBAL_JOIN
            : reached.visibility(in.source()).fansOut()
                ? Rule.HIDDEN_FAN_OUT
                : Rule.INITIATOR_ONLY_TABLE;
    Rel rows = Wrappers.gathered(planning.once(in.rows()));
    List<Finding> findings =
        List.of(
            priced(
                in,
                rows,
                Finding.edit(in.site(), Strategy.GATHER, rule, Phrase.KEPT_ON_INITIATOR.of(why))
                    .wrongAsWritten(in.isGlobal() && Hazards.isSilent(why))));
    return in.with(
        rows,
        pinned
            ? Choice.of(false, findings).with(Option.PINNED)
            : Choice.of(in.isGlobal(), findings));
  }

  private Expression.Subquery pushedDown(Expression.Subquery in) {
    Site site = in.site();
    Rel.Source right = in.source();
    Shards.Visibility visibility = reached.visibility(right);
    Rel rows = planning.once(right);
    Optional<Finding> doubt = Doubts.onInitiator(site, reached, right, in.isGlobal());
    boolean sends = doubt.isEmpty() && !in.isGlobal() && visibility.needsInitiator();
    Finding finding;
    if (doubt.isPresent()) {
      finding = doubt.get();
    } else if (in.isGlobal()) {
      finding = Finding.keep(site, Phrase.GLOBAL_AS_WRITTEN.of());
    } else if (!sends) {
      finding =
          visibility.unseen() == null
              ? Finding.keep(site, Phrase.EVERY_SHARD_READS_IT.of(right.label()))
              : Doubts.unseen(site, visibility.unseen());
    } else if (visibility.fansOut()) {
      finding =
          Finding.edit(
              site,
              Strategy.BROADCAST,
              Rule.HIDDEN_FAN_OUT,
              Phrase.PUSHED_IN_FANS_OUT.of(right.label()));
    } else {
      finding =
          Finding.edit(
              site,
              Strategy.BROADCAST,
              Rule.INITIATOR_ONLY_TABLE,
              Phrase.PUSHED_IN_IS_ABSENT.of(
                  Objects.requireNonNull(visibility.absent()), right.label()));
    }
    boolean global = sends || in.isGlobal();
    return in.with(
        global ? RightSide.broadcastOf(rows) : rows,
        Choice.of(global, List.of(priced(in, rows, finding)))
            .noting(planning.limits().repeatedReads(site, right, reached.count()))
            .with(Option.PUSHED_DOWN));
  }

  private Expression.Subquery applied(Expression.Subquery in) {
    Finding finding =
        Finding.keep(in.site(), Phrase.APPLIED_ON_INITIATOR.of())
            .priced(
                planning
                    .fanOuts()
                    .unchanged(Lists.plus(block.sources(), in.source()), below.count()));
    return in.with(
        Wrappers.gathered(planning.once(in.rows())),
        Choice.of(
            in.isGlobal(), in.source().reads().unknown().isEmpty() ? List.of(finding) : List.of()));
  }

  private Finding priced(Expression.Subquery in, Rel rows, Finding finding) {
    return finding.priced(
        planning
            .fanOuts()
            .onShards(in.source(), in.isGlobal(), Rel.sourceOf(rows), reached.count()));
  }
}
