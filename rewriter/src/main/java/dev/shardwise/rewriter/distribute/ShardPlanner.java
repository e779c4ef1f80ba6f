package dev.shardwise.rewriter.distribute;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.Membership;
import dev.shardwise.rewriter.bind.Naming;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.bind.Scalar;
import dev.shardwise.rewriter.dialect.Fault.Step;
import dev.shardwise.rewriter.dialect.Trait;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.relation.Chain;
import dev.shardwise.rewriter.relation.Distribution;
import dev.shardwise.rewriter.relation.Exchange;
import dev.shardwise.rewriter.relation.Operator;
import dev.shardwise.rewriter.relation.Pipeline;
import dev.shardwise.rewriter.relation.Side;
import dev.shardwise.rewriter.relation.Site;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plans one SELECT as each shard runs it: the joins in turn, and then the INs. */
final class ShardPlanner {
  private ShardPlanner() {}

  /**
   * For a SELECT that the initiator starts, and whose first table is sharded or is to be read shard
   * by shard.
   */
  static Verdict<Pipeline, Obstacle> start(Planning planning, Chain chain) {
    Context context = planning.context();
    Hazards hazards = Hazards.of(context, chain);
    Relation table = chain.first().relation();
    Shards shards = Shards.of(context, Stream.of(table));
    Obstacle obstacle = ofTheSelect(planning, chain, hazards, shards);
    if (obstacle != null) {
      return Verdict.no(obstacle);
    }
    OnShards run = new OnShards(planning, shards, chain, hazards, false);
    if (!(table instanceof Relation.Sharded)) {
      return new SubqueryOnShards(run)
          .first()
          .fold(
              first -> plan(run, first),
              why -> Verdict.no(new Obstacle(Site.of(chain.first()), Rule.COLOCATE_SUBQUERY, why)));
    }
    Side first =
        new Side(
            chain.first(), planning.subplans().once(table, Site.of(chain.first())), Exchange.NONE);
    return plan(run, first)
        .then(
            plan -> context.hasInOrJoin() ? new ShardSettings(run, plan).cure() : Verdict.yes(plan))
        .then(plan -> new InsertSelect(run, plan).check());
  }

  /** What keeps it off the shards, whatever becomes of its INs and JOINs; or null. */
  private static @Nullable Obstacle ofTheSelect(
      Planning planning, Chain chain, Hazards hazards, Shards shards) {
    Context context = planning.context();
    BoundSelect select = chain.select();
    Site site = Site.of(chain.first());
    Obstacle versions = planning.finals().obstacle(select);
    if (versions != null) {
      return versions;
    }
    // Without an IN or JOIN, a fault that ends in an error is left to show itself.
    boolean joins = select.text().own() ? context.hasInOrJoin() : select.hasInOrJoin();
    Reason fault =
        Stream.of(
                hazards.of(Step.RUN_ON_SHARDS),
                hazards.of(Step.REPRINT, Trait.IN_SENT_SUBQUERY, false),
                select.isOutermost() ? null : hazards.of(Step.TAKE_OUTER_FILTER))
            .filter(one -> one != null && (joins || Hazards.isSilent(one)))
            .max(Comparator.comparing(Hazards::isSilent))
            .orElse(null);
    if (fault != null) {
      return new Obstacle(site, Rule.SERVER_HAZARD, fault, Hazards.isSilent(fault));
    }
    // With a join, the shards need the table even for a call that the initiator computes.
    Reason lookup =
        shards
            .lookups()
            .needOfInitiator(
                select.lookups().stream()
                    .filter(call -> context.hasInOrJoin() || call.isBeforeMerge())
                    .toList());
    return lookup == null ? null : new Obstacle(site, Rule.INITIATOR_ONLY_TABLE, lookup, true);
  }

  /** For a SELECT inside a subquery that each shard runs over its own rows. */
  static Verdict<Pipeline, Reason> nested(Planning planning, Shards shards, BoundSelect select) {
    if (select.inputs().isEmpty()) {
      return Verdict.no(Phrase.ROW_ON_EVERY_SHARD.of());
    }
    for (Scalar.Subquery scalar :
        planning.server().runsScalarsFirst() ? List.<Scalar.Subquery>of() : select.subqueries()) {
      Shards.Sight sight = shards.sight(new Relation.Subquery(scalar.query(), false));
      if (sight.needsInitiator() || sight.partial() != null) {
        return Verdict.no(Phrase.SCALAR_ON_EVERY_SHARD.of());
      }
    }
    Chain chain = Chain.of(select);
    OnShards run =
        new OnShards(planning, shards, chain, Hazards.of(planning.context(), chain), true);
    Obstacle versions = planning.finals().obstacle(select);
    Reason fault = versions != null ? versions.because() : run.hazards().of(Step.READ_LOCAL_FIRST);
    fault =
        fault == null && wouldMoveLookup(select, shards) ? Phrase.LOOKUP_WOULD_MOVE.of() : fault;
    return fault != null
        ? Verdict.no(fault)
        : run.localReading()
            .of(select, chain.first())
            .then(
                first ->
                    !first.distribution().isKnown() && RightSide.replacesTables(first.rows())
                        ? Verdict.no(first.distribution().lost())
                        : plan(run, first)
                            .fold(
                                Verdict::yes,
                                obstacle ->
                                    Verdict.no(
                                        Phrase.INNER_OBSTACLE.of(obstacle.site().subject()))));
  }

  /** As it is written, only a SELECT from a sharded table computes on the shards, row by row. */
  private static boolean wouldMoveLookup(BoundSelect select, Shards shards) {
    Relation first = select.inputs().get(0).relation();
    return !select.lookups().isEmpty()
        && first.reach().readsShards()
        && (!(first instanceof Relation.Sharded)
            || select.merges()
            || shards.lookups().needOfInitiator(select.lookups()) != null);
  }

  private static Verdict<Pipeline, Obstacle> plan(OnShards run, Side first) {
    Chain chain = run.chain();
    BoundSelect select = run.select();
    Distribution rows = first.distribution();
    List<Operator.Join> joins = new ArrayList<>(chain.steps().size());
    for (int index = 0; index < chain.steps().size(); index++) {
      Verdict<Operator.Join, Obstacle> verdict =
          index == 0 || run.runsEveryJoin()
              ? new JoinStrategies(run, index, rows).choose()
              : Verdict.yes(
                  InitiatorJoins.kept(
                      run.planning(),
                      run.shards(),
                      chain,
                      index,
                      Phrase.ONLY_FIRST_JOIN_ON_SHARDS.of()));
      if (verdict instanceof Verdict.No<Operator.Join, Obstacle> no) {
        return Verdict.no(no.against());
      }
      Operator.Join join = verdict.result().orElseThrow();
      joins.add(join);
      rows = join.apply(rows);
    }
    List<Operator.SemiJoin> semiJoins = new ArrayList<>(select.memberships().size());
    for (Membership in : select.memberships()) {
      Verdict<Operator.SemiJoin, Obstacle> verdict = new InStrategies(run, in, rows).choose();
      if (verdict instanceof Verdict.No<Operator.SemiJoin, Obstacle> no) {
        return Verdict.no(no.against());
      }
      verdict.result().ifPresent(semiJoins::add);
    }
    Pipeline plan =
        new Pipeline(
            select,
            chain,
            true,
            first,
            joins,
            semiJoins,
            run.planning().subplans().scalarsOf(select),
            Naming.UNCHANGED,
            List.of(),
            List.of());
    return Envelopes.complete(run.context(), plan)
        .fold(
            Verdict::yes,
            why -> Verdict.no(new Obstacle(Site.of(chain.first()), Rule.DOUBLE_DISTRIBUTED, why)));
  }
}
