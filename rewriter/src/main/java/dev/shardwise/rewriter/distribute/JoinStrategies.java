package dev.shardwise.rewriter.distribute;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.bind.ColumnId;
import dev.shardwise.rewriter.bind.Input;
import dev.shardwise.rewriter.bind.JoinStep;
import dev.shardwise.rewriter.bind.JoinStep.Equality;
import dev.shardwise.rewriter.bind.Naming;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.bind.Scalar;
import dev.shardwise.rewriter.bind.Standing;
import dev.shardwise.rewriter.dialect.Fault.Step;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.relation.Chain;
import dev.shardwise.rewriter.relation.Distribution;
import dev.shardwise.rewriter.relation.Envelope;
import dev.shardwise.rewriter.relation.Exchange;
import dev.shardwise.rewriter.relation.Finding;
import dev.shardwise.rewriter.relation.Operator;
import dev.shardwise.rewriter.relation.Side;
import dev.shardwise.rewriter.relation.Site;
import dev.shardwise.rewriter.relation.Slot;
import dev.shardwise.rewriter.syntax.Join;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Chooses for one JOIN that the shards run: the first strategy that is right. */
final class JoinStrategies {
  /** From the best to the worst. What none of them can do is gathered. */
  private enum JoinStrategy {
    /** The author's GLOBAL stays. */
    AS_GLOBAL,
    /** Every shard has all of the right side. */
    REPLICATED,
    COLOCATED,
    BROADCAST
  }

  private final OnShards run;
  private final Chain chain;
  private final int index;
  private final JoinStep step;
  private final Input input;
  private final RightSide right;
  private final Shards.Sight sight;
  private final Distribution left;

  JoinStrategies(OnShards run, int index, Distribution left) {
    this.run = run;
    this.chain = run.chain();
    this.index = index;
    this.step = chain.steps().get(index);
    this.input = step.right();
    this.right =
        new RightSide(
            run.planning(), run.shards(), Site.of(step), input.relation(), step.isGlobal());
    this.sight = right.sight();
    this.left = left;
  }

  Verdict<Operator.Join, Obstacle> choose() {
    if (sight.unknown() != null || right.isUnseen()) {
      return Verdict.yes(asWritten(sight.unknown() != null ? List.of() : right.unseen()));
    }
    Obstacle forbidden = right.forbidden(run.nested());
    if (forbidden != null) {
      return Verdict.no(forbidden);
    }
    JoinStrategy best =
        step.isGlobal() && mayStayGlobal()
            ? JoinStrategy.AS_GLOBAL
            : sight.isEverywhere() ? JoinStrategy.REPLICATED : JoinStrategy.COLOCATED;
    return by(best, Distribution.UNKNOWN.lost());
  }

  private Verdict<Operator.Join, Obstacle> by(JoinStrategy strategy, Reason notColocated) {
    return switch (strategy) {
      case AS_GLOBAL -> Verdict.yes(withoutGlobal().orElseGet(this::keptGlobal));
      case REPLICATED -> replicated();
      case COLOCATED ->
          colocated(rule())
              .fold(
                  Verdict::yes,
                  why ->
                      sight.partial() == null
                          ? by(JoinStrategy.BROADCAST, why)
                          : Verdict.yes(
                              ofLocalTable(
                                  sight.partial(),
                                  why,
                                  step.isGlobal()
                                      ? evidence().whenOneNodeReads(sight.partial())
                                      : evidence().against(chain, index, sight.partial(), why))));
      case BROADCAST -> broadcast(notColocated);
    };
  }

  /** For a text that is never rewritten, and whose right side each node has a part of. */
  Operator.Join asStored(Relation partial) {
    return colocated(rule())
        .fold(
            join -> join,
            why -> ofLocalTable(partial, why, evidence().against(chain, index, partial, why)));
  }

  private LostMatches evidence() {
    return new LostMatches(run.shards());
  }

  private Operator.Join asWritten(List<Finding> findings) {
    Side side = new Side(input, right.unplanned(), Exchange.NONE);
    return new Operator.Join(step, side, Operator.Global.AS_WRITTEN, findings);
  }

  private Verdict<Operator.Join, Obstacle> replicated() {
    if (!mayRepeatRightSide()) {
      Rule rule = step.isGlobal() ? Rule.UNSAFE_GLOBAL_JOIN : Rule.PER_SHARD_JOIN;
      return Verdict.no(new Obstacle(right.site(), rule, repeats(), true));
    }
    Reason fault = run.hazards().of(Step.JOIN_SUBQUERY_ON_SHARDS, input, Exchange.NONE);
    if (fault != null) {
      return Verdict.no(new Obstacle(right.site(), Rule.SERVER_HAZARD, fault));
    }
    boolean drops = step.isGlobal() && (!ignoresGlobal() || right.isRecursion());
    Side side = new Side(input, right.unplanned(), Exchange.NONE);
    return Verdict.yes(
        drops
            ? new Operator.Join(step, side, Operator.Global.WITHOUT, right.wholeWithoutGlobal())
            : asWritten(right.whole()));
  }

  private Verdict<Operator.Join, Reason> colocated(Rule rule) {
    if (sight.partial() == null) {
      if (run.context().hint() == Hint.BROADCAST && mayRepeatRightSide()) {
        return Verdict.no(Phrase.COMMENT_ASKS_FOR_BROADCAST.of());
      }

      Step taken =
          input.relation().query() == null ? Step.JOIN_LOCAL_TABLE : Step.JOIN_SUBQUERY_ON_SHARDS;
      Reason fault = run.hazards().of(taken, input, Exchange.LOCAL);
      if (fault != null) {
        return Verdict.no(fault);
      }
    }
    return run.localReading()
        .of(run.select(), input)
        .then(this::keepingNames)
        .then(
            side ->
                run.planning()
                    .colocation()
                    .prove(left, side.distribution(), matches())
                    .map(
                        proof ->
                            new Operator.Join(
                                step,
                                side,
                                Operator.Global.WITHOUT,
                                List.of(),
                                proof,
                                right.colocated(side.rows(), proof, rule, step.isGlobal()))));
  }

  /** The author wrote a local table, or a subquery over one. */
  private Operator.Join ofLocalTable(Relation partial, Reason because, @Nullable Reason evidence) {
    Side side =
        run.localReading()
            .of(run.select(), input)
            .result()
            .filter(local -> !RightSide.replacesTables(local.rows()))
            .orElse(null);
    boolean canRun = !step.isGlobal() && (side != null || !sight.needsInitiator());
    side = side != null ? side : new Side(input, right.unplanned(), Exchange.NONE);
    return new Operator.Join(
        step,
        side,
        Operator.Global.AS_WRITTEN,
        right.notColocated(partial, because, side.rows(), canRun, evidence));
  }

  private Verdict<Operator.Join, Obstacle> broadcast(Reason notColocated) {
    Reason against = mayRepeatRightSide() ? globalFault() : repeats();
    if (against != null) {
      Reason both = Phrase.NOR_COLOCATED.of(against, notColocated);
      return Verdict.no(
          new Obstacle(
              right.site(),
              rule(),
              both,
              !mayRepeatRightSide() || (step.isGlobal() && Hazards.isSilent(against))));
    }
    Obstacle obstacle = right.againstBroadcast(rule(), run.nested());
    if (obstacle != null) {
      return Verdict.no(obstacle);
    }
    Side sent = new Side(input, right.once(), Exchange.BROADCAST);
    return keepingNames(mustWrap() ? sent.in(Envelope.PLAIN) : sent)
        .then(
            side ->
                conditionsForGlobal()
                    .map(
                        on ->
                            new Operator.Join(
                                step,
                                side,
                                Operator.Global.WITH,
                                on,
                                null,
                                right.broadcast(notColocated, side.rows()))))
        .fold(Verdict::yes, why -> Verdict.no(new Obstacle(right.site(), rule(), why)));
  }

  private Optional<Operator.Join> withoutGlobal() {
    return right.mayDropGlobal(run.select())
        ? colocated(Rule.GLOBAL_COULD_COLOCATE)
            .result()
            .filter(join -> RightSide.isProven(join.proof(), join.right().rows()))
        : Optional.empty();
  }

  private Operator.Join keptGlobal() {
    Side side = new Side(input, right.once(), Exchange.BROADCAST);
    List<Finding> findings = new ArrayList<>(right.alreadyGlobal(side.rows()));
    if (right.mayAdviseColocation()) {
      run.localReading()
          .of(run.select(), input)
          .then(
              local ->
                  run.planning()
                      .colocation()
                      .proveFromWhatIsKnown(left, local.distribution(), matches()))
          .result()
          .ifPresent(proof -> findings.add(right.couldColocate(proof)));
    }
    return new Operator.Join(step, side, Operator.Global.AS_WRITTEN, findings);
  }

  private Verdict<Side, Reason> keepingNames(Side side) {
    Standing standing = side.standing();
    return standing == null
            || Naming.of(run.select(), run.select().inputs(), Map.of(input, standing), false)
                != null
        ? Verdict.yes(side)
        : Verdict.no(Envelopes.namesWouldChange(List.of(input)));
  }

  /**
   * A comma cannot take GLOBAL, and CROSS JOIN ignores it. WHERE stays, so ON may repeat any part.
   */
  private Verdict<List<Scalar>, Reason> conditionsForGlobal() {
    if (step.kind() != Join.Kind.CROSS) {
      return Verdict.yes(List.of());
    }
    List<Scalar> on = chain.conditionsForOn(index);
    Context context = run.context();
    boolean mayJoinOnConstant =
        on.isEmpty()
            && context.server().joinsOnConstant()
            && run.planning()
                    .limits()
                    .inTheWay(Limits.Of.JOIN, () -> new Sizes(context).rows(input.relation()))
                == null
            && !whereRelatesSides();
    return !on.isEmpty() || mayJoinOnConstant
        ? Verdict.yes(on)
        : Verdict.no(Phrase.CROSS_JOIN_NOT_GLOBAL.of());
  }

  /**
   * On the initiator the server makes a join key of such an equality; after ON 1 = 1 it may not.
   */
  private boolean whereRelatesSides() {
    return run.select().filters().stream()
        .anyMatch(
            filter ->
                filter.has(
                    part ->
                        part.is("equals")
                            && part.has(name -> isColumnAt(name, at -> at == index + 1))
                            && part.has(name -> isColumnAt(name, at -> at <= index))));
  }

  private boolean isColumnAt(Scalar name, Predicate<Integer> position) {
    ColumnId column = name.column();
    return column != null && position.test(chain.position(column.input()));
  }

  /** What is wrong with the join as it is written. */
  private Rule rule() {
    return step.isGlobal() && (!mayRepeatRightSide() || globalFault() != null)
        ? Rule.UNSAFE_GLOBAL_JOIN
        : sight.rule();
  }

  private boolean mayStayGlobal() {
    return mayRepeatRightSide()
        && !ignoresGlobal()
        && right.againstBroadcast(sight.rule(), run.nested()) == null
        && !mustWrap()
        && globalFault() == null;
  }

  private @Nullable Reason globalFault() {
    return run.hazards().of(Step.JOIN_GLOBAL, input, Exchange.BROADCAST);
  }

  private boolean mustWrap() {
    return run.hazards().of(Step.JOIN_GLOBAL_UNWRAPPED, input, Exchange.BROADCAST) != null;
  }

  private boolean ignoresGlobal() {
    return step.kind() == Join.Kind.CROSS && run.context().server().ignoresGlobalOnCrossJoin();
  }

  /** Whether every shard may join its own left rows with all the right rows. */
  private boolean mayRepeatRightSide() {
    return step.treatsLeftRowsAlone() || run.shards().areOneNode();
  }

  private Reason repeats() {
    return (step.padsLeft() ? Phrase.REPEATS_RIGHT_ROWS : Phrase.CHOOSES_ON_EVERY_SHARD)
        .of(step.words());
  }

  private BiPredicate<Slot, Slot> matches() {
    List<Equality> pairs = chain.equalities(index);
    return (one, other) ->
        (one instanceof Slot.Of leftKey
                && other instanceof Slot.Of rightKey
                && pairs.stream()
                    .anyMatch(
                        pair ->
                            pair.left().equals(leftKey.column())
                                && pair.right().equals(rightKey.column())))
            || (step.strictness() != Join.Strictness.PASTE
                && chain.leftPins(index).agree(one, chain.rightPins(index), other));
  }
}
