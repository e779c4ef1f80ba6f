package dev.shardwise.rewriter.distribute;

import dev.shardwise.rewriter.Rule;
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
import dev.shardwise.rewriter.rel.Partitioning;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Requirement;
import dev.shardwise.rewriter.rel.Site;
import dev.shardwise.rewriter.spelling.Spelling;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plans one SELECT as each shard runs it: the joins in turn, and then the INs. */
final class ShardPlanner {
  private ShardPlanner() {}

  /**
   * For a SELECT that the initiator starts, and whose first table is sharded or is to be read shard
   * by shard.
   */
  static Result<Block, Obstacle> start(Planning planning, Block block) {
    Context context = planning.context();
    Rel.Source table = block.source(0);
    OnShards run =
        new OnShards(
            planning, Shards.of(context, table), block, new Hazards(context, block), false);
    Obstacle obstacle = ofTheSelect(run);
    if (obstacle != null) {
      return Result.no(obstacle);
    }
    Result<Block, Obstacle> planned =
        table instanceof Rel.Scan scan && scan.shuffle() == null
            ? plan(run, planning.once(block.tables().get(0)))
                .then(
                    plan ->
                        context.hasInOrJoin()
                            ? new ShardSettings(run, plan).cure()
                            : Result.yes(plan))
            : new SubqueryOnShards(run)
                .first()
                .fold(
                    first -> plan(run, first),
                    why -> Result.no(new Obstacle(table.site(), Rule.COLOCATE_SUBQUERY, why)));
    return planned
        .then(plan -> new InsertSelect(run, plan).check())
        .map(plan -> withGather(run, plan));
  }

  /**
   * The server brings the rows together for the first operator that needs other rows, or else at
   * the end.
   */
  private static Block withGather(OnShards run, Block plan) {
    Rel.Stage needsAll =
        !run.runsEveryJoin()
            ? plan.joins().get(1)
            : plan.stages().stream()
                .filter(
                    stage ->
                        stage instanceof Rel.Project
                            || stage instanceof Rel.Sort
                            || Requirement.isMadeBy(stage))
                .findFirst()
                .orElseThrow();
    return plan.inserting(needsAll, input -> new Rel.Exchange(Rel.Exchange.Movement.GATHER, input));
  }

  /** What keeps it off the shards, whatever becomes of its INs and JOINs; or null. */
  private static @Nullable Obstacle ofTheSelect(OnShards run) {
    Context context = run.context();
    Block block = run.block();
    Hazards hazards = run.hazards();
    Obstacle versions = run.planning().finals().obstacle(block);
    if (versions != null) {
      return versions;
    }
    // Without an IN or JOIN, a fault that ends in an error is left to show itself.
    boolean joins = block.isOwnText() ? context.hasInOrJoin() : block.hasInOrJoin();
    Reason fault =
        Stream.of(
                hazards.of(Step.RUN_ON_SHARDS),
                hazards.of(Step.REPRINT),
                block.isOutermost() ? null : hazards.of(Step.TAKE_OUTER_FILTER))
            .filter(one -> one != null && (joins || Hazards.isSilent(one)))
            .max(Comparator.comparing(Hazards::isSilent))
            .orElse(null);
    if (fault != null) {
      return new Obstacle(
          block.source(0).site(), Rule.SERVER_HAZARD, fault, Hazards.isSilent(fault));
    }
    // With a join, the shards need the table even for a call that the initiator computes.
    Reason lookup =
        block.lookups().isEmpty()
            ? null
            : run.shards()
                .lookups()
                .needOfInitiator(
                    block.lookups().stream()
                        .filter(call -> context.hasInOrJoin() || call.isBeforeMerge())
                        .toList());
    return lookup == null
        ? null
        : new Obstacle(block.source(0).site(), Rule.INITIATOR_ONLY_TABLE, lookup, true);
  }

  /** For a SELECT inside a subquery that each shard runs over its own rows. */
  static Result<Block, Reason> nested(Planning planning, Shards shards, Block block) {
    if (block.tables().isEmpty()) {
      return Result.no(Phrase.ROW_ON_EVERY_SHARD.of());
    }
    for (Expression.Subquery scalar :
        planning.server().runsScalarsFirst()
            ? List.<Expression.Subquery>of()
            : block.subqueries()) {
      Shards.Visibility seen = scalar.ref().isScalar() ? shards.visibility(scalar.source()) : null;
      if (seen != null && (seen.needsInitiator() || seen.partial() != null)) {
        return Result.no(Phrase.SCALAR_ON_EVERY_SHARD.of());
      }
    }
    OnShards run =
        new OnShards(planning, shards, block, new Hazards(planning.context(), block), true);
    Obstacle versions = planning.finals().obstacle(block);
    Reason fault = versions != null ? versions.because() : run.hazards().of(Step.READ_LOCAL_FIRST);
    fault = fault == null ? run.hazards().of(Step.REPRINT) : fault;
    fault = fault == null && wouldMoveLookup(block, shards) ? Phrase.LOOKUP_WOULD_MOVE.of() : fault;
    return fault != null
        ? Result.no(fault)
        : run.localReading()
            .of(block, 0)
            .then(
                first -> {
                  Partitioning rows = Partitioning.of(first);
                  return !rows.hasKey() && RightSide.replacesTables(Rel.sourceOf(first))
                      ? Result.no(rows.lost())
                      : plan(run, first)
                          .fold(
                              Result::yes,
                              obstacle ->
                                  Result.no(
                                      Objects.requireNonNullElse(
                                          Spelling.blamedBy(obstacle.because()),
                                          Phrase.INNER_OBSTACLE.of(obstacle.site().subject()))));
                });
  }

  /** As it is written, only a SELECT from a sharded table computes on the shards, row by row. */
  private static boolean wouldMoveLookup(Block block, Shards shards) {
    Rel.Source first = block.source(0);
    return !block.lookups().isEmpty()
        && first.reads().readsShards()
        && (!first.isShardedTable()
            || block.merges()
            || shards.lookups().needOfInitiator(block.lookups()) != null);
  }

  private static Result<Block, Obstacle> plan(OnShards select, Rel first) {
    OnShards run = select.startingWith(first);
    Block block = run.block();
    Partitioning rows = Partitioning.of(first);
    List<Rel.Join> joins = new ArrayList<>(block.joins().size());
    for (int index = 0; index < block.joins().size(); index++) {
      Result<Rel.Join, Obstacle> chosen =
          index == 0 || run.runsEveryJoin()
              ? new JoinStrategies(run, index, rows).choose()
              : Result.yes(
                  InitiatorJoins.kept(
                      run.planning(),
                      run.shards(),
                      block,
                      index,
                      Phrase.ONLY_FIRST_JOIN_ON_SHARDS.of()));
      if (chosen instanceof Result.No<Rel.Join, Obstacle> no) {
        return Result.no(no.reason());
      }
      joins.add(chosen.value().orElseThrow());
      rows = rows.after(joins.get(index));
    }
    List<Expression.Subquery> ins = new ArrayList<>(block.ins().size());
    for (Expression.Subquery in : block.ins()) {
      Result<Expression.Subquery, Obstacle> chosen = new InStrategies(run, in, rows).choose();
      if (chosen instanceof Result.No<Expression.Subquery, Obstacle> no) {
        return Result.no(no.reason());
      }
      ins.add(chosen.value().orElseThrow());
    }
    return run.planning()
        .assemble(block, first, joins, ins, Choice.NONE.with(Option.ON_SHARDS))
        .fold(
            Result::yes,
            why ->
                Result.no(
                    new Obstacle(
                        firstEdit(joins).orElse(block.source(0).site()),
                        Rule.DOUBLE_DISTRIBUTED,
                        why)));
  }

  private static Optional<Site> firstEdit(List<Rel.Join> joins) {
    return joins.stream().filter(join -> join.choice().edits()).map(Rel.Join::site).findFirst();
  }
}
