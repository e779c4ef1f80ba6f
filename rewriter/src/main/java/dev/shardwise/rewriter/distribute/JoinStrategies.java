package dev.shardwise.rewriter.distribute;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.bind.JoinType;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.context.Hint;
import dev.shardwise.rewriter.context.Limits;
import dev.shardwise.rewriter.context.Result;
import dev.shardwise.rewriter.context.Sizes;
import dev.shardwise.rewriter.dialect.Fault.Step;
import dev.shardwise.rewriter.hazard.Hazards;
import dev.shardwise.rewriter.layout.LostMatches;
import dev.shardwise.rewriter.layout.Shards;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Choice;
import dev.shardwise.rewriter.rel.Choice.Option;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.Finding;
import dev.shardwise.rewriter.rel.JoinKeys;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Partitioning;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Wrappers;
import dev.shardwise.rewriter.spelling.EditForm;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Chooses for one JOIN that the shards run. It requires its right side to be replicated, or to be
 * partitioned as its left is. Otherwise that is broadcast; and where that is wrong, both are
 * gathered.
 */
final class JoinStrategies {
  private final OnShards run;
  private final Block block;
  private final int index;
  private final Rel.Join join;
  private final Rel.Source source;
  private final boolean global;
  private final RightSide right;
  private final Shards.Visibility visibility;
  private final Partitioning left;

  JoinStrategies(OnShards run, int index, Partitioning left) {
    this.run = run;
    this.block = run.block();
    this.index = index;
    this.join = block.joins().get(index);
    this.source = block.source(index + 1);
    this.global = join.choice().global();
    this.right = new RightSide(run.planning(), run.shards(), join.site(), source, global);
    this.visibility = right.visibility();
    this.left = left;
  }

  Result<Rel.Join, Obstacle> choose() {
    if (visibility.unknown() != null || right.isUnseen()) {
      return Result.yes(asWritten(visibility.unknown() != null ? List.of() : right.unseen()));
    }
    Obstacle forbidden = right.forbidden(run.nested());
    if (forbidden != null) {
      return Result.no(forbidden);
    }
    if (global && mayStayGlobal()) {
      return Result.yes(withoutGlobal().orElseGet(this::keptGlobal));
    }
    if (visibility.isEverywhere()) {
      return replicated();
    }
    Relation partial = visibility.partial();
    return colocated(rule())
        .fold(
            Result::yes,
            why ->
                partial == null
                    ? broadcast(why)
                    : Result.yes(
                        ofLocalTable(
                            partial,
                            why,
                            global
                                ? evidence().whenOneNodeReads(partial)
                                : evidence().against(block, index, partial, why))));
  }

  /** For a text that is never rewritten, and whose right side each node has a part of. */
  Rel.Join asStored(Relation partial) {
    return colocated(rule())
        .fold(
            planned -> planned,
            why -> ofLocalTable(partial, why, evidence().against(block, index, partial, why)));
  }

  private LostMatches evidence() {
    return new LostMatches(run.shards());
  }

  private Rel.Join asWritten(List<Finding> findings) {
    return join.with(Choice.of(global, findings));
  }

  private Result<Rel.Join, Obstacle> replicated() {
    if (!mayRepeatRightSide()) {
      return Result.no(
          new Obstacle(
              right.site(),
              global ? Rule.UNSAFE_GLOBAL_JOIN : Rule.PER_SHARD_JOIN,
              repeats(),
              true));
    }
    Reason fault = run.hazards().of(Step.JOIN_SUBQUERY_ON_SHARDS, index + 1, Block.Access.IN_PLACE);
    if (fault != null) {
      return Result.no(new Obstacle(right.site(), Rule.SERVER_HAZARD, fault));
    }
    boolean drops = global && (!ignoresGlobal() || right.isRecursion());
    Rel.Join planned =
        drops ? join.with(Choice.of(false, right.wholeWithoutGlobal())) : asWritten(right.whole());
    return Result.yes(
        source instanceof Rel.Scan scan
            ? planned.withRight(
                Rel.withSource(join.right(), scan.reading(null, Partitioning.REPLICATED)))
            : planned);
  }

  /** As the rows lie, or else with the right ones shuffled, if that has been asked for. */
  private Result<Rel.Join, Reason> colocated(Rule rule) {
    Result<Rel.Join, Reason> inPlace = colocated(block, rule);
    return inPlace.value().isPresent()
            || !join.choice().has(Option.MAY_SHUFFLE)
            || visibility.partial() != null
        ? inPlace
        : run.shuffles()
            .ofJoin(block, index + 1, left)
            .map(asked -> colocated(asked, rule))
            .filter(planned -> planned.value().isPresent())
            .findFirst()
            .orElse(inPlace);
  }

  private Result<Rel.Join, Reason> colocated(Block asked, Rule rule) {
    if (visibility.partial() == null) {
      if (run.context().hint() == Hint.BROADCAST && mayRepeatRightSide()) {
        return Result.no(Phrase.COMMENT_ASKS_FOR_BROADCAST.of());
      }
      boolean isTable = asked.source(index + 1) instanceof Rel.Scan scan && scan.shuffle() == null;
      Reason fault =
          run.hazards()
              .of(
                  isTable ? Step.JOIN_LOCAL_TABLE : Step.JOIN_SUBQUERY_ON_SHARDS,
                  index + 1,
                  Block.Access.LOCAL);
      if (fault != null) {
        return Result.no(fault);
      }
    }
    return run.localReading()
        .of(asked, index + 1)
        .then(
            local ->
                run.planning()
                    .colocator()
                    .prove(left, Partitioning.of(local), matches())
                    .map(
                        colocation ->
                            join.withRight(local)
                                .with(
                                    right.colocated(
                                        run.shuffledFirst(), local, colocation, rule, global))));
  }

  /** The author wrote a local table, or a subquery over one. */
  private Rel.Join ofLocalTable(Relation partial, Reason because, @Nullable Reason evidence) {
    Optional<Rel> local =
        run.localReading()
            .of(block, index + 1)
            .value()
            .filter(table -> !RightSide.replacesTables(Rel.sourceOf(table)));
    boolean canRun = !global && (local.isPresent() || !visibility.needsInitiator());
    Rel rows = local.orElse(join.right());
    return asWritten(right.notColocated(partial, because, rows, canRun, evidence)).withRight(rows);
  }

  private Result<Rel.Join, Obstacle> broadcast(Reason notColocated) {
    Reason against = mayRepeatRightSide() ? globalFault() : repeats();
    if (against != null) {
      return Result.no(
          new Obstacle(
              right.site(),
              rule(),
              Phrase.NOR_COLOCATED.of(against, notColocated),
              !mayRepeatRightSide() || (global && Hazards.isSilent(against))));
    }
    Obstacle obstacle = right.againstBroadcast(rule(), run.nested());
    Rel.Join keyed = obstacle == null && join.type().isCross() ? asInnerJoin() : join;
    if (obstacle != null || keyed == null) {
      return Result.no(
          obstacle != null
              ? obstacle
              : new Obstacle(right.site(), rule(), Phrase.CROSS_JOIN_NOT_GLOBAL.of()));
    }
    Rel rows = run.planning().once(join.right());
    return Result.yes(
        keyed
            .withRight(RightSide.broadcastOf(mustWrap() ? Wrappers.around(rows) : rows))
            .with(Choice.of(true, right.broadcast(notColocated, rows))));
  }

  private Optional<Rel.Join> withoutGlobal() {
    return right.mayDropGlobal(block)
        ? colocated(Rule.GLOBAL_COULD_COLOCATE)
            .value()
            .filter(local -> RightSide.isProven(local.choice(), local.right()))
        : Optional.empty();
  }

  private Rel.Join keptGlobal() {
    Rel rows = run.planning().once(join.right());
    return join.withRight(RightSide.broadcastOf(rows))
        .with(
            right.alreadyGlobal(
                rows,
                () ->
                    run.localReading()
                        .of(block, index + 1)
                        .then(
                            local ->
                                run.planning()
                                    .colocator()
                                    .proveFromWhatIsKnown(left, Partitioning.of(local), matches()))
                        .value()));
  }

  /**
   * A comma cannot take GLOBAL, and CROSS JOIN ignores it. WHERE stays, so ON may repeat any part.
   */
  private Rel.@Nullable Join asInnerJoin() {
    Context context = run.context();
    List<Expression> on =
        block.joinKeys().conditionsForOn(index).stream()
            .filter(new EditForm(context, block)::mayMoveToOn)
            .toList();
    boolean mayJoinOnConstant =
        on.isEmpty()
            && context.server().joinsOnConstant()
            && run.planning()
                    .limits()
                    .inTheWay(Limits.Of.JOIN, () -> new Sizes(context).rows(source))
                == null
            && !whereRelatesSides();
    return !on.isEmpty() || mayJoinOnConstant ? join.on(JoinType.INNER, on) : null;
  }

  /**
   * On the initiator the server makes a join key of such an equality; after ON 1 = 1 it may not.
   */
  private boolean whereRelatesSides() {
    return Lists.any(
        block.where(),
        filter ->
            filter.has(
                part -> {
                  List<Integer> tables =
                      part.is("equals")
                          ? Lists.map(part.columns(), block.joinKeys()::position)
                          : List.of();
                  return tables.contains(index + 1)
                      && tables.stream().anyMatch(at -> at >= 0 && at <= index);
                }));
  }

  /** What is wrong with the join as it is written. */
  private Rule rule() {
    return global && (!mayRepeatRightSide() || globalFault() != null)
        ? Rule.UNSAFE_GLOBAL_JOIN
        : visibility.rule();
  }

  private boolean mayStayGlobal() {
    return mayRepeatRightSide()
        && !ignoresGlobal()
        && right.againstBroadcast(visibility.rule(), run.nested()) == null
        && !mustWrap()
        && globalFault() == null;
  }

  private @Nullable Reason globalFault() {
    return run.hazards().of(Step.JOIN_GLOBAL, index + 1, Block.Access.BROADCAST);
  }

  private boolean mustWrap() {
    return run.hazards().of(Step.JOIN_GLOBAL_UNWRAPPED, index + 1, Block.Access.BROADCAST) != null;
  }

  private boolean ignoresGlobal() {
    return join.type().isCross() && run.context().server().ignoresGlobalOnCrossJoin();
  }

  /** Whether every shard may join its own left rows with all the right rows. */
  private boolean mayRepeatRightSide() {
    return join.type().treatsLeftRowsAlone() || run.shards().areOneNode();
  }

  private Reason repeats() {
    return (join.type().padsLeft() ? Phrase.REPEATS_RIGHT_ROWS : Phrase.CHOOSES_ON_EVERY_SHARD)
        .of(join.type());
  }

  private BiPredicate<Expression, Expression> matches() {
    JoinKeys keys = block.joinKeys();
    List<JoinKeys.Match> pairs = keys.matches(index);
    return (one, other) ->
        pairs.stream()
                .anyMatch(pair -> Lists.same(pair.left(), one) && Lists.same(pair.right(), other))
            || (!join.type().isPaste()
                && keys.leftPins(index).agree(one, keys.rightPins(index), other));
  }
}
