package dev.shardwise.rewriter.distribute;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.context.Hint;
import dev.shardwise.rewriter.context.Result;
import dev.shardwise.rewriter.dialect.Fault.Step;
import dev.shardwise.rewriter.dialect.Setting;
import dev.shardwise.rewriter.hazard.Hazards;
import dev.shardwise.rewriter.hazard.Pushdown;
import dev.shardwise.rewriter.layout.LostMatches;
import dev.shardwise.rewriter.layout.Shards;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Choice;
import dev.shardwise.rewriter.rel.Choice.Option;
import dev.shardwise.rewriter.rel.ColumnId;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.Finding;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Partitioning;
import dev.shardwise.rewriter.rel.Pins;
import dev.shardwise.rewriter.rel.Rel;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** Chooses for one IN of a SELECT that the shards run: the first strategy that is right. */
final class InStrategies {
  private final OnShards run;
  private final Context context;
  private final Expression.Subquery in;
  private final RightSide right;
  private final Shards.Visibility visibility;
  private final Partitioning left;

  InStrategies(OnShards run, Expression.Subquery in, Partitioning left) {
    this.run = run;
    this.context = run.context();
    this.in = in;
    this.right =
        new RightSide(
            run.planning(), run.shards(), in.site(), in.source(), in.isGlobal() || runsOnce());
    this.visibility = right.visibility();
    this.left = left;
  }

  Result<Expression.Subquery, Obstacle> choose() {
    if (visibility.unknown() != null) {
      return asWritten(in.rows(), List.of());
    }
    if (runsOnce()) {
      return asWritten(
          run.planning().once(in.rows()),
          List.of(Finding.keep(right.site(), Phrase.EXISTS_RUNS_ONCE.of())));
    }
    if (right.isUnseen()) {
      return asWritten(in.rows(), right.unseen());
    }
    Obstacle forbidden = right.forbidden(run.nested());
    if (forbidden != null) {
      return Result.no(forbidden);
    }
    if (in.isGlobal() && visibility.isEverywhere() && right.isRecursion()) {
      return Result.yes(in.with(Choice.of(false, right.wholeWithoutGlobal())));
    }
    if (in.isGlobal()) {
      return withoutGlobal()
          .map(Result::<Expression.Subquery, Obstacle>yes)
          .orElseGet(this::keptGlobal);
    }
    Relation partial = visibility.partial();
    Reason against =
        partial != null
            ? null
            : wouldBecomeJoin()
                ? Phrase.IN_BECOMES_JOIN.of()
                : run.hazards().of(Step.IN_ON_SHARDS, in);
    if (against != null) {
      return broadcast(against);
    }
    if (visibility.isEverywhere()) {
      return asWritten(in.rows(), right.whole());
    }
    return colocated(visibility.rule())
        .fold(
            Result::yes,
            why -> partial == null ? broadcast(why) : Result.yes(ofLocalTable(partial, why)));
  }

  /** For a text that is never rewritten, and whose right side each node has a part of. */
  Expression.Subquery asStored(Relation partial) {
    return colocated(visibility.rule()).fold(planned -> planned, why -> ofLocalTable(partial, why));
  }

  private boolean runsOnce() {
    return in.ref().isExists() && context.server().runsExistsOnce();
  }

  /** Only GLOBAL then keeps the server from making a join of it. */
  private boolean wouldBecomeJoin() {
    return !in.ref().isExists()
        && context.server().turnsInsIntoJoins()
        && !context.settings().mayChange(Setting.REWRITE_IN_TO_JOIN);
  }

  private Result<Expression.Subquery, Obstacle> asWritten(Rel rows, List<Finding> findings) {
    return Result.yes(in.with(rows, Choice.of(in.isGlobal(), findings)));
  }

  private Result<Expression.Subquery, Reason> colocated(Rule rule) {
    Reason against =
        context.hint() == Hint.BROADCAST && visibility.partial() == null
            ? Phrase.COMMENT_ASKS_FOR_BROADCAST.of()
            : againstLocalTable();
    if (against != null) {
      return Result.no(against);
    }
    Result<Expression.Subquery, Reason> inPlace = colocated(in, rule);
    return inPlace.value().isPresent()
            || !in.choice().has(Option.MAY_SHUFFLE)
            || visibility.partial() != null
        ? inPlace
        : run.shuffles()
            .ofIn(run.block(), in, left)
            .map(asked -> colocated(asked, rule))
            .filter(planned -> planned.value().isPresent())
            .findFirst()
            .orElse(inPlace);
  }

  private Result<Expression.Subquery, Reason> colocated(Expression.Subquery asked, Rule rule) {
    return run.localReading()
        .of(asked)
        .then(
            local ->
                run.planning()
                    .colocator()
                    .prove(left, Partitioning.of(local), matches(local))
                    .map(
                        colocation ->
                            in.with(
                                local,
                                right.colocated(
                                    run.shuffledFirst(), local, colocation, rule, in.isGlobal()))));
  }

  /** The author wrote a local table, or a subquery over one. */
  private Expression.Subquery ofLocalTable(Relation partial, Reason because) {
    Optional<Rel.Source> local =
        run.localReading().of(in).value().filter(rows -> !RightSide.replacesTables(rows));
    Rel rows = local.orElse(in.source());
    Reason evidence = new LostMatches(run.shards()).against(run.block(), in, partial, because);
    return in.with(
        rows,
        Choice.of(
            in.isGlobal(),
            right.notColocated(
                partial,
                because,
                rows,
                local.isPresent() || !visibility.needsInitiator(),
                evidence)));
  }

  private Result<Expression.Subquery, Obstacle> broadcast(Reason notColocated) {
    Obstacle obstacle = againstBroadcast();
    if (in.source().relation() instanceof Relation.Lookup lookup && lookup.isSet()) {
      obstacle =
          new Obstacle(
              right.site(),
              visibility.rule(),
              Phrase.SET_CANNOT_BE_SENT.of(
                  Objects.requireNonNullElse(visibility.absent(), notColocated)));
    } else if (obstacle == null && in.ref().showsInLabel()) {
      obstacle =
          new Obstacle(
              right.site(), visibility.rule(), Phrase.GLOBAL_CHANGES_LABEL.of(notColocated));
    }
    if (obstacle != null) {
      return Result.no(obstacle);
    }
    Rel rows = run.planning().once(in.rows());
    return Result.yes(
        in.with(RightSide.broadcastOf(rows), Choice.of(true, right.broadcast(notColocated, rows))));
  }

  /** Whether it is written in its SELECT, and not in a SQL function. */
  private boolean isInOwnSelect() {
    return in.ref().isWrittenIn(run.block());
  }

  private @Nullable Obstacle againstBroadcast() {
    Obstacle obstacle = right.againstBroadcast(visibility.rule(), run.nested());
    Reason fault = obstacle == null ? run.hazards().of(Step.GLOBAL_IN, in) : null;
    return fault == null
        ? obstacle
        : new Obstacle(
            right.site(), visibility.rule(), fault, in.isGlobal() && Hazards.isSilent(fault));
  }

  /** GLOBAL is part of a label that shows the IN. */
  private Optional<Expression.Subquery> withoutGlobal() {
    boolean may =
        right.mayDropGlobal(run.block())
            && isInOwnSelect()
            && !in.ref().showsInLabel()
            && !context.server().turnsInsIntoJoins()
            && run.hazards().of(Step.IN_ON_SHARDS, in) == null;
    return may
        ? colocated(Rule.GLOBAL_COULD_COLOCATE)
            .value()
            .filter(local -> RightSide.isProven(local.choice(), local.rows()))
        : Optional.empty();
  }

  private Result<Expression.Subquery, Obstacle> keptGlobal() {
    Obstacle obstacle = againstBroadcast();
    if (obstacle != null) {
      return Result.no(obstacle);
    }
    Rel rows = run.planning().once(in.rows());
    return Result.yes(
        in.with(
            RightSide.broadcastOf(rows),
            right.alreadyGlobal(
                rows,
                () ->
                    againstLocalTable() != null
                        ? Optional.empty()
                        : run.localReading()
                            .of(in)
                            .then(
                                local ->
                                    run.planning()
                                        .colocator()
                                        .proveFromWhatIsKnown(
                                            left, Partitioning.of(local), matches(local)))
                            .value())));
  }

  private BiPredicate<Expression, Expression> matches(Rel.Source local) {
    return (key, other) -> {
      int at = local.outputs().indexOf(other);
      if (at < 0) {
        // A row that WHERE drops may get any answer.
        List<Expression> filters =
            run.block().joinKeys().filtersCommuteFrom(0) ? run.block().where() : List.of();
        return !isNullable() && new Pins(filters).agree(key, new Pins(List.of()), other);
      }
      if (at >= in.left().size() || !Lists.same(key, in.left().get(at).bare())) {
        return false;
      }
      if (run.shuffledFirst().isEmpty() && Block.shuffledIn(local).isEmpty()) {
        return key instanceof ColumnId column && !column.type().isNullable();
      }
      // A shuffle deals out NULLs too, but the IN may cast one key to the type of another.
      return Lists.any(ShuffleKeys.ofIn(run.block(), in), match -> Lists.same(match.left(), key));
    };
  }

  /** NULL IN an empty set need not be what NULL IN a full one is. */
  private boolean isNullable() {
    return in.left().stream()
        .map(Expression::column)
        .anyMatch(
            column ->
                column == null
                    || column.type().isNullable()
                    || run.block().joinKeys().position(column) < 0);
  }

  /** A local table is right only for an IN that is applied to each row on that row's shard. */
  private @Nullable Reason againstLocalTable() {
    if (!in.ref().comparesRowByRow()) {
      return Phrase.NEEDS_ALL_RIGHT_ROWS.of();
    }
    if (!run.runsEveryJoin()) {
      return Phrase.APPLIED_AFTER_JOINS.of();
    }
    if (in.ref().showsInLabel()
        && (!(in.source().relation() instanceof Relation.Subquery) || !isInOwnSelect())
        && visibility.partial() == null) {
      return Phrase.LABEL_NAMES_RIGHT_SIDE.of();
    }
    return run.nested() || Pushdown.isBeforeMerge(run.block(), in.ref())
        ? null
        : Phrase.APPLIED_AFTER_MERGE.of();
  }
}
