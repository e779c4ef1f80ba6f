package dev.shardwise.rewriter.distribute;

import dev.shardwise.rewriter.PartialQueries;
import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.rewriter.bind.LookupCall;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.context.Result;
import dev.shardwise.rewriter.dialect.Fault.Step;
import dev.shardwise.rewriter.hazard.Hazards;
import dev.shardwise.rewriter.layout.Shards;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Choice;
import dev.shardwise.rewriter.rel.Choice.Option;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.Finding;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Wrappers;
import dev.shardwise.rewriter.syntax.Select.Place;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plans one SELECT as the initiator runs it. */
final class InitiatorPlanner {
  private final Planning planning;
  private final Context context;
  private final Block block;
  private final Shards below;
  private final Hazards hazards;

  InitiatorPlanner(Planning planning, Block block) {
    this.planning = planning;
    this.context = planning.context();
    this.block = block;
    this.below = Shards.of(context, block.sources());
    this.hazards = new Hazards(context, block);
  }

  /** For a SELECT whose first table is not sharded. */
  Result<Block, Reason> asWritten() {
    List<Rel.Join> joins = new ArrayList<>();
    for (int index = 0; index < block.joins().size(); index++) {
      Reason because =
          block.source(0).ref() == null
              ? Phrase.FIRST_TABLE_IS_NARROWED.of(block.source(0).label())
              : Phrase.FIRST_TABLE_NOT_SHARDED.of();
      Rel.Join join = InitiatorJoins.kept(planning, below, block, index, because);
      Reason fault = unwrappedFault(index + 1, Block.Access.IN_PLACE);
      joins.add(
          fault == null
              ? join
              : join.withRight(
                  Rel.noting(
                      Wrappers.around(join.right()),
                      Finding.edit(
                              join.site(),
                              Strategy.KEEP,
                              Rule.SERVER_HAZARD,
                              Phrase.MOVES_INTO_SUBQUERY.of(fault))
                          .wrongAsWritten(Hazards.isSilent(fault)))));
    }
    return assemble(first(), joins, Choice.NONE, UnaryOperator.identity());
  }

  /** Wraps the first table in a subquery, so that the SELECT runs once, on the initiator. */
  Result<Block, Reason> gathered(Obstacle obstacle) {
    Reason against = againstGathering();
    if (against != null) {
      return Result.no(against);
    }
    Rel first = Wrappers.around(first());
    if (obstacle.site().equals(block.source(0).site())
        && obstacle.rule() != Rule.FINAL_ACROSS_SHARDS) {
      first = Rel.noting(first, obstacle.gathering(Phrase.READ_THROUGH_SUBQUERY));
    }
    List<Rel.Join> joins = new ArrayList<>();
    for (Rel.Join written : block.joins()) {
      Rel.Join join = InitiatorJoins.gathered(planning, below, written, obstacle);
      joins.add(
          unwrappedFault(joins.size() + 1, Block.Access.GATHER) == null
              ? join
              : join.withRight(Wrappers.around(join.right())));
    }
    return assemble(first, joins, Choice.NONE.with(Option.GATHERED), in -> blaming(in, obstacle));
  }

  /**
   * The server refuses a correlated subquery anywhere in a statement that names a Distributed
   * table, but does not look inside {@code view()}.
   */
  Result<Block, Reason> hidingTables() {
    Reason against =
        Lists.any(block.sources(), Rel.Source::isShardedTable) ? againstGathering() : null;
    return against != null
        ? Result.no(against)
        : assemble(
            block.tables().isEmpty() ? first() : hidden(first()),
            Lists.map(block.joins(), join -> join.withRight(hidden(planning.once(join.right())))),
            Choice.NONE.with(Option.GATHERED),
            in -> in.with(hidden(in.rows()), in.choice()));
  }

  private Rel hidden(Rel table) {
    Rel.Source source = Rel.sourceOf(table);
    return !source.isShardedTable()
        ? table
        : Rel.noting(
            Wrappers.around(table, Option.AS_VIEW),
            Finding.edit(
                    source.subject().nameSite(),
                    Strategy.GATHER,
                    Rule.CORRELATED_SUBQUERY,
                    Phrase.HIDDEN_IN_VIEW.of())
                .priced(new Finding.Price(PartialQueries.N, PartialQueries.N, below.count())));
  }

  private Rel first() {
    return block.tables().isEmpty() ? new Rel.OneRow() : planning.once(block.tables().get(0));
  }

  private @Nullable Reason unwrappedFault(int position, Block.Access access) {
    return block.source(position).isShardedTable()
        ? hazards.of(Step.JOIN_ON_INITIATOR_UNWRAPPED, position, access)
        : null;
  }

  private Result<Block, Reason> assemble(
      Rel first, List<Rel.Join> joins, Choice choice, UnaryOperator<Expression.Subquery> eachIn) {
    Reason staying = whyLookupsStay();
    InitiatorIns.Planned ins =
        block.subqueries().isEmpty() && staying == null
            ? new InitiatorIns.Planned(List.of(), false, false)
            : new InitiatorIns(planning, block, below, hazards).plan(staying != null);
    if (ins.liftsPrewhere()
        && block.source(block.prewhereAt()) instanceof Rel.Scan scan
        && (scan.isFinal() || planning.finals().obstacle(block) != null)) {
      return Result.no(Phrase.PREWHERE_BEFORE_FINAL.of());
    }
    return planning.assemble(
        block,
        block.tables().isEmpty() ? first : shielded(first, ins),
        Lists.map(joins, join -> join.withRight(shielded(join.right(), ins))),
        Lists.map(ins.ins(), eachIn),
        staying == null
            ? choice
            : choice.saying(
                List.of(
                    Finding.edit(
                            block.site(),
                            Strategy.GATHER,
                            Rule.INITIATOR_ONLY_TABLE,
                            Phrase.LOOKUP_KEPT_ON_INITIATOR.of(staying))
                        .wrongAsWritten(true))));
  }

  /** The server pushes a look-up down with the filter that has it, here or in a SELECT above. */
  private @Nullable Reason whyLookupsStay() {
    // A filter reaches the tables of a correlated subquery too.
    List<LookupCall> calls =
        (block.correlations().isEmpty() ? block.lookups() : context.bound().lookups())
            .stream().filter(InitiatorPlanner::mayFilter).toList();
    return calls.isEmpty()
            || block.sources().stream().allMatch(source -> source.reads().filteredReads() == 0)
        ? null
        : below.lookups().needOfInitiator(calls);
  }

  private static boolean mayFilter(LookupCall call) {
    return !call.select().isOutermost()
        || Stream.of(Place.ON, Place.PREWHERE, Place.WHERE, Place.HAVING, Place.QUALIFY)
            .anyMatch(call::isIn);
  }

  private Rel shielded(Rel written, InitiatorIns.Planned ins) {
    Rel table = planning.finals().merging(written);
    Rel.Source source = Rel.sourceOf(table);
    Expression prewhere = Block.prewhereOf(table);
    if (ins.liftsPrewhere() && prewhere != null) {
      Rel.Project inner = (Rel.Project) Wrappers.behindBarrier(source);
      List<Rel.Project> wrappers = Block.wrappers(table);
      return Wrappers.star(
          new Rel.Filter(
              wrappers.isEmpty() ? inner : inner.with(wrappers.get(0).choice()),
              Rel.Filter.Clause.PREWHERE,
              List.of(prewhere)));
    }
    return ins.barrier() && source.reads().filteredReads() > 0
        ? Wrappers.behindBarrier(table)
        : table;
  }

  /** The IN that keeps the SELECT off the shards says so, in place of saying that it is right. */
  private Expression.Subquery blaming(Expression.Subquery in, Obstacle obstacle) {
    if (!in.site().equals(obstacle.site())) {
      return in;
    }
    Rel.Source written =
        block.ins().stream()
            .filter(one -> one.ref().equals(in.ref()))
            .findFirst()
            .orElseThrow()
            .source();
    return in.with(
        in.choice()
            .instead(
                obstacle
                    .gathering(Phrase.GATHERED)
                    .priced(
                        planning
                            .fanOuts()
                            .onShards(
                                written,
                                in.ref().isGlobalAsWritten(),
                                in.source(),
                                below.count()))));
  }

  /** On the initiator, a table that the author meant each shard to read would lose rows. */
  private @Nullable Reason againstGathering() {
    if (context.server().leavesShardsUnmerged()) {
      return Phrase.RESULT_PER_SHARD.of();
    }
    Table split = below.lookups().split(block.lookups());
    if (split != null) {
      return Phrase.INITIATOR_HAS_OWN_ROWS.of(split.name());
    }
    // GLOBAL says that the initiator's rows are the ones that count.
    return Stream.concat(
            block.joins().stream()
                .map(join -> lossOf(Rel.sourceOf(join.right()), join.choice().global())),
            block.ins().stream().map(in -> lossOf(in.source(), in.isGlobal())))
        .flatMap(Optional::stream)
        .findFirst()
        .orElse(null);
  }

  private Optional<Reason> lossOf(Rel.Source right, boolean global) {
    Shards.Visibility visibility = below.visibility(right);
    Phrase phrase =
        visibility.partial() != null
            ? Phrase.INITIATOR_HAS_OWN_ROWS
            : Phrase.INITIATOR_MAY_HAVE_OWN_ROWS;
    return Optional.ofNullable(visibility.doubtful())
        .filter(table -> !global || !table.equals(visibility.unseen()))
        .map(table -> phrase.of(table.label()));
  }
}
