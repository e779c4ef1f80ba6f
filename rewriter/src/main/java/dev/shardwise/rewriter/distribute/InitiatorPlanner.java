package dev.shardwise.rewriter.distribute;

import dev.shardwise.rewriter.Cost;
import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.Input;
import dev.shardwise.rewriter.bind.JoinStep;
import dev.shardwise.rewriter.bind.LookupCall;
import dev.shardwise.rewriter.bind.Membership;
import dev.shardwise.rewriter.bind.Naming;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.dialect.Fault.Step;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.relation.Chain;
import dev.shardwise.rewriter.relation.Envelope;
import dev.shardwise.rewriter.relation.Exchange;
import dev.shardwise.rewriter.relation.Finding;
import dev.shardwise.rewriter.relation.Node;
import dev.shardwise.rewriter.relation.Operator;
import dev.shardwise.rewriter.relation.Pipeline;
import dev.shardwise.rewriter.relation.Side;
import dev.shardwise.rewriter.relation.Site;
import dev.shardwise.rewriter.syntax.Select.Place;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plans one SELECT as the initiator runs it. */
final class InitiatorPlanner {
  private final Planning planning;
  private final Context context;
  private final BoundSelect select;
  private final @Nullable Chain chain;
  private final Shards below;
  private final Hazards hazards;

  InitiatorPlanner(Planning planning, BoundSelect select) {
    this.planning = planning;
    this.context = planning.context();
    this.select = select;
    this.chain = select.inputs().isEmpty() ? null : Chain.of(select);
    this.below = Shards.of(context, select.inputs().stream().map(Input::relation));
    this.hazards = new Hazards(context, select, chain == null ? null : chain.first());
  }

  /** For a SELECT whose first table is not sharded. */
  Verdict<Pipeline, Reason> asWritten() {
    Reason because = Phrase.FIRST_TABLE_NOT_SHARDED.of();
    List<Operator.Join> joins = new ArrayList<>();
    for (int index = 0; chain != null && index < chain.steps().size(); index++) {
      Operator.Join join = InitiatorJoins.kept(planning, below, chain, index, because);
      Reason fault = unwrappedFault(join.right());
      if (fault != null) {
        Reason reason = Phrase.MOVES_INTO_SUBQUERY.of(fault);
        Finding finding =
            Finding.edit(Site.of(join.step()), Strategy.KEEP, Rule.SERVER_HAZARD, reason)
                .wrongAsWritten(Hazards.isSilent(fault));
        join = join.with(join.right().in(Envelope.PLAIN).noting(finding));
      }
      joins.add(join);
    }
    return assemble(first(Exchange.NONE), joins, null);
  }

  /** Wraps the first table in a subquery, so that the SELECT runs once, on the initiator. */
  Verdict<Pipeline, Reason> gathered(Obstacle obstacle) {
    Reason against = againstGathering();
    if (against != null) {
      return Verdict.no(against);
    }
    Side first = Objects.requireNonNull(first(Exchange.GATHER)).in(Envelope.PLAIN);
    if (obstacle.site().equals(Site.of(first.input()))
        && obstacle.rule() != Rule.FINAL_ACROSS_SHARDS) {
      first = first.noting(obstacle.gathering(Phrase.READ_THROUGH_SUBQUERY));
    }
    List<Operator.Join> joins = new ArrayList<>();
    for (JoinStep step : select.joins()) {
      Operator.Join join = InitiatorJoins.gathered(planning, below, step, obstacle);
      joins.add(
          unwrappedFault(join.right()) == null ? join : join.with(join.right().in(Envelope.PLAIN)));
    }
    return assemble(first, joins, obstacle);
  }

  /**
   * The server refuses a correlated subquery anywhere in a statement that names a Distributed
   * table, but does not look inside {@code view()}.
   */
  Verdict<Pipeline, Reason> hidingTables() {
    boolean hides =
        select.inputs().stream().anyMatch(one -> one.relation() instanceof Relation.Sharded);
    Reason against = hides ? againstGathering() : null;
    if (against != null) {
      return Verdict.no(against);
    }
    Side first = first(Exchange.GATHER);
    List<Operator.Join> joins = new ArrayList<>();
    for (JoinStep step : select.joins()) {
      Node rows = planning.subplans().once(step.right().relation(), Site.of(step.right()));
      Side side = hidden(new Side(step.right(), rows, Exchange.GATHER));
      joins.add(new Operator.Join(step, side, Operator.Global.AS_WRITTEN, List.of()));
    }
    return assemble(first == null ? null : hidden(first), joins, null)
        .map(plan -> plan.withSemiJoins(plan.semiJoins().stream().map(this::hidden).toList()));
  }

  private Side hidden(Side side) {
    return side.input().relation() instanceof Relation.Sharded
        ? side.in(Envelope.PLAIN.with(Envelope.Option.AS_VIEW))
            .noting(hiding(Site.of(side.input())))
        : side;
  }

  private Operator.SemiJoin hidden(Operator.SemiJoin in) {
    Relation right = in.in().right();
    return right instanceof Relation.Sharded
        ? in.with(Operator.SemiJoin.Option.AS_VIEW)
            .noting(List.of(hiding(new Site(in.in().operand().span(), right.label()))))
        : in;
  }

  private Finding hiding(Site site) {
    Reason reason = Phrase.HIDDEN_IN_VIEW.of();
    return Finding.edit(site, Strategy.GATHER, Rule.CORRELATED_SUBQUERY, reason)
        .priced(new Finding.Price(Cost.N, Cost.N, below.count()));
  }

  private @Nullable Side first(Exchange exchange) {
    if (chain == null) {
      return null;
    }
    Input input = chain.first();
    return new Side(input, planning.subplans().once(input.relation(), Site.of(input)), exchange);
  }

  private @Nullable Reason unwrappedFault(Side side) {
    return side.input().relation() instanceof Relation.Sharded
        ? hazards.of(Step.JOIN_ON_INITIATOR_UNWRAPPED, side.input(), side.exchange())
        : null;
  }

  private Verdict<Pipeline, Reason> assemble(
      @Nullable Side first, List<Operator.Join> joins, @Nullable Obstacle obstacle) {
    Reason staying = whyLookupsStay();
    InitiatorIns.Planned ins =
        select.memberships().isEmpty() && select.subqueries().isEmpty() && staying == null
            ? new InitiatorIns.Planned(List.of(), false, false)
            : new InitiatorIns(planning, select, below, hazards).plan(staying != null);
    Pipeline plan =
        new Pipeline(
            select,
            chain,
            false,
            first == null ? null : shielded(first, ins),
            joins.stream().map(join -> join.with(shielded(join.right(), ins))).toList(),
            ins.semiJoins().stream()
                .map(in -> obstacle == null ? in : blaming(in, obstacle))
                .toList(),
            planning.subplans().scalarsOf(select),
            Naming.UNCHANGED,
            List.of(),
            staying == null
                ? List.of()
                : List.of(
                    Finding.edit(
                            Site.of(select, "SELECT"),
                            Strategy.GATHER,
                            Rule.INITIATOR_ONLY_TABLE,
                            Phrase.LOOKUP_KEPT_ON_INITIATOR.of(staying))
                        .wrongAsWritten(true)));
    return Envelopes.complete(context, plan);
  }

  /** The server pushes a look-up down with the filter that has it, here or in a SELECT above. */
  private @Nullable Reason whyLookupsStay() {
    // A filter reaches the tables of a correlated subquery too.
    List<LookupCall> calls =
        (select.isCorrelated() ? context.selects().stream() : Stream.of(select))
            .flatMap(owner -> owner.lookups().stream())
            .filter(InitiatorPlanner::mayFilter)
            .toList();
    return calls.isEmpty()
            || select.inputs().stream()
                .allMatch(input -> input.relation().reach().filteredReads() == 0)
        ? null
        : below.lookups().needOfInitiator(calls);
  }

  private static boolean mayFilter(LookupCall call) {
    return !call.select().isOutermost()
        || Stream.of(Place.ON, Place.PREWHERE, Place.WHERE, Place.HAVING, Place.QUALIFY)
            .anyMatch(call::isIn);
  }

  private Side shielded(Side written, InitiatorIns.Planned ins) {
    Side side = planning.finals().merging(select, written);
    Input input = side.input();
    if (ins.liftsPrewhere() && input.equals(select.prewhere().table())) {
      return side.in(side.envelopeOrPlain().with(Envelope.Option.LIFTS_PREWHERE));
    }
    return ins.barrier() && input.relation().reach().filteredReads() > 0
        ? side.in(side.envelopeOrPlain().with(Envelope.Option.BARRIER))
        : side;
  }

  /** The IN that keeps the SELECT off the shards says so, in place of saying that it is right. */
  private Operator.SemiJoin blaming(Operator.SemiJoin in, Obstacle obstacle) {
    Membership written = in.in();
    if (!Site.of(written).equals(obstacle.site())) {
      return in;
    }
    Finding.Price price =
        planning.prices().onShards(written.right(), written.isGlobal(), in.right(), below.count());
    return in.instead(obstacle.gathering(Phrase.GATHERED).priced(price));
  }

  /** On the initiator, a table that the author meant each shard to read would lose rows. */
  private @Nullable Reason againstGathering() {
    if (context.server().leavesShardsUnmerged()) {
      return Phrase.RESULT_PER_SHARD.of();
    }
    Table split = below.lookups().split(select.lookups());
    if (split != null) {
      return Phrase.INITIATOR_HAS_OWN_ROWS.of(split.name());
    }
    // GLOBAL says that the initiator's rows are the ones that count.
    return Stream.concat(
            select.joins().stream().map(step -> lossOf(step.right().relation(), step.isGlobal())),
            select.memberships().stream().map(in -> lossOf(in.right(), in.isGlobal())))
        .flatMap(Optional::stream)
        .findFirst()
        .orElse(null);
  }

  private Optional<Reason> lossOf(Relation right, boolean global) {
    Shards.Sight sight = below.sight(right);
    Phrase phrase =
        sight.partial() != null
            ? Phrase.INITIATOR_HAS_OWN_ROWS
            : Phrase.INITIATOR_MAY_HAVE_OWN_ROWS;
    return Optional.ofNullable(sight.doubtful())
        .filter(table -> !global || !table.equals(sight.unseen()))
        .map(table -> phrase.of(table.label()));
  }
}
