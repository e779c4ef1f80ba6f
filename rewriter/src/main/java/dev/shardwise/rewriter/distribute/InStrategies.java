package dev.shardwise.rewriter.distribute;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.bind.Membership;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.bind.Scalar;
import dev.shardwise.rewriter.dialect.Fault.Step;
import dev.shardwise.rewriter.dialect.Setting;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.relation.Distribution;
import dev.shardwise.rewriter.relation.Finding;
import dev.shardwise.rewriter.relation.Node;
import dev.shardwise.rewriter.relation.Operator;
import dev.shardwise.rewriter.relation.Pins;
import dev.shardwise.rewriter.relation.Site;
import dev.shardwise.rewriter.relation.Slot;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Chooses for one IN of a SELECT that the shards run: the first strategy that is right. */
final class InStrategies {
  private final OnShards run;
  private final Context context;
  private final Membership in;
  private final RightSide right;
  private final Shards.Sight sight;
  private final Distribution left;

  InStrategies(OnShards run, Membership in, Distribution left) {
    this.run = run;
    this.context = run.context();
    this.in = in;
    this.right =
        new RightSide(
            run.planning(), run.shards(), Site.of(in), in.right(), in.isGlobal() || runsOnce());
    this.sight = right.sight();
    this.left = left;
  }

  Verdict<Operator.SemiJoin, Obstacle> choose() {
    if (sight.unknown() != null) {
      return asWritten(right.unplanned(), List.of());
    }
    if (runsOnce()) {
      Reason reason = Phrase.EXISTS_RUNS_ONCE.of();
      return asWritten(right.once(), List.of(Finding.keep(right.site(), reason)));
    }
    if (right.isUnseen()) {
      return asWritten(right.unplanned(), right.unseen());
    }
    Obstacle forbidden = right.forbidden(run.nested());
    if (forbidden != null) {
      return Verdict.no(forbidden);
    }
    if (in.isGlobal() && sight.isEverywhere() && right.isRecursion()) {
      return Verdict.yes(
          new Operator.SemiJoin(
              in, right.unplanned(), Operator.Global.WITHOUT, right.wholeWithoutGlobal()));
    }
    if (in.isGlobal()) {
      return withoutGlobal()
          .map(Verdict::<Operator.SemiJoin, Obstacle>yes)
          .orElseGet(this::keptGlobal);
    }
    if (wouldBecomeJoin() && sight.partial() == null) {
      return broadcast(Phrase.IN_BECOMES_JOIN.of());
    }
    Reason fault = sight.partial() == null ? run.hazards().of(Step.IN_ON_SHARDS, in) : null;
    if (fault != null) {
      return broadcast(fault);
    }
    if (sight.isEverywhere()) {
      return asWritten(right.unplanned(), right.whole());
    }
    Relation partial = sight.partial();
    return colocated(sight.rule())
        .fold(
            Verdict::yes,
            why -> partial == null ? broadcast(why) : Verdict.yes(ofLocalTable(partial, why)));
  }

  /** For a text that is never rewritten, and whose right side each node has a part of. */
  Operator.SemiJoin asStored(Relation partial) {
    return colocated(sight.rule()).fold(semiJoin -> semiJoin, why -> ofLocalTable(partial, why));
  }

  private boolean runsOnce() {
    return in.isExists() && context.server().runsExistsOnce();
  }

  /** Only GLOBAL then keeps the server from making a join of it. */
  private boolean wouldBecomeJoin() {
    return !in.isExists()
        && context.server().turnsInsIntoJoins()
        && !context.settings().mayChange(Setting.REWRITE_IN_TO_JOIN);
  }

  private Verdict<Operator.SemiJoin, Obstacle> asWritten(Node rows, List<Finding> findings) {
    return Verdict.yes(new Operator.SemiJoin(in, rows, Operator.Global.AS_WRITTEN, findings));
  }

  private Verdict<Operator.SemiJoin, Reason> colocated(Rule rule) {
    Reason against =
        context.hint() == Hint.BROADCAST && sight.partial() == null
            ? Phrase.COMMENT_ASKS_FOR_BROADCAST.of()
            : againstLocalTable();
    return against != null
        ? Verdict.no(against)
        : run.localReading()
            .of(in)
            .then(
                local ->
                    run.planning()
                        .colocation()
                        .prove(left, local.distribution(), this::matches)
                        .map(
                            proof ->
                                new Operator.SemiJoin(
                                    in,
                                    local,
                                    in.isGlobal()
                                        ? Operator.Global.WITHOUT
                                        : Operator.Global.AS_WRITTEN,
                                    Set.of(),
                                    proof,
                                    right.colocated(local, proof, rule, in.isGlobal()))));
  }

  /** The author wrote a local table, or a subquery over one. */
  private Operator.SemiJoin ofLocalTable(Relation partial, Reason because) {
    Optional<Node> local =
        run.localReading().of(in).result().filter(rows -> !RightSide.replacesTables(rows));
    Node rows = local.orElseGet(right::unplanned);
    Reason evidence = new LostMatches(run.shards()).against(run.chain(), in, partial, because);
    return new Operator.SemiJoin(
        in,
        rows,
        Operator.Global.AS_WRITTEN,
        right.notColocated(
            partial, because, rows, local.isPresent() || !sight.needsInitiator(), evidence));
  }

  private Verdict<Operator.SemiJoin, Obstacle> broadcast(Reason notColocated) {
    Obstacle obstacle = againstBroadcast();
    if (in.right() instanceof Relation.Lookup lookup && lookup.isSet()) {
      Reason absent = Objects.requireNonNullElse(sight.absent(), notColocated);
      obstacle = new Obstacle(right.site(), sight.rule(), Phrase.SET_CANNOT_BE_SENT.of(absent));
    } else if (obstacle == null && showsInLabel()) {
      Reason reason = Phrase.GLOBAL_CHANGES_LABEL.of(notColocated);
      obstacle = new Obstacle(right.site(), sight.rule(), reason);
    }
    if (obstacle != null) {
      return Verdict.no(obstacle);
    }
    Node rows = right.once();
    return Verdict.yes(
        new Operator.SemiJoin(in, rows, Operator.Global.WITH, right.broadcast(notColocated, rows)));
  }

  private boolean showsInLabel() {
    return run.select().showsInLabel(in);
  }

  private @Nullable Obstacle againstBroadcast() {
    Obstacle obstacle = right.againstBroadcast(sight.rule(), run.nested());
    Reason fault = obstacle == null ? run.hazards().of(Step.GLOBAL_IN, in) : null;
    return fault == null
        ? obstacle
        : new Obstacle(right.site(), sight.rule(), fault, in.isGlobal() && Hazards.isSilent(fault));
  }

  /** GLOBAL is part of a label that shows the IN. */
  private Optional<Operator.SemiJoin> withoutGlobal() {
    boolean may =
        right.mayDropGlobal(run.select())
            && in.text().own()
            && !showsInLabel()
            && !context.server().turnsInsIntoJoins()
            && run.hazards().of(Step.IN_ON_SHARDS, in) == null;
    return may
        ? colocated(Rule.GLOBAL_COULD_COLOCATE)
            .result()
            .filter(local -> RightSide.isProven(local.proof(), local.right()))
        : Optional.empty();
  }

  private Verdict<Operator.SemiJoin, Obstacle> keptGlobal() {
    Obstacle obstacle = againstBroadcast();
    if (obstacle != null) {
      return Verdict.no(obstacle);
    }
    Node rows = right.once();
    List<Finding> findings = new ArrayList<>(right.alreadyGlobal(rows));
    if (right.mayAdviseColocation() && againstLocalTable() == null) {
      run.localReading()
          .of(in)
          .then(
              local ->
                  run.planning()
                      .colocation()
                      .proveFromWhatIsKnown(left, local.distribution(), this::matches))
          .result()
          .ifPresent(proof -> findings.add(right.couldColocate(proof)));
    }
    return asWritten(rows, findings);
  }

  private boolean matches(Slot key, Slot other) {
    if (!(other instanceof Slot.Position at)) {
      // A row that WHERE drops may get any answer.
      List<Scalar> filters = run.chain().filtersCommuteFrom(0) ? run.select().filters() : List.of();
      return !isNullable() && new Pins(filters).agree(key, new Pins(List.of()), other);
    }
    return key instanceof Slot.Of of
        && at.index() < in.left().size()
        && of.column().equals(in.left().get(at.index()).column())
        && !of.column().type().isNullable();
  }

  /** NULL IN an empty set need not be what NULL IN a full one is. */
  private boolean isNullable() {
    return in.left().stream()
        .anyMatch(member -> member.column() == null || member.column().type().isNullable());
  }

  /** A local table is right only for an IN that is applied to each row on that row's shard. */
  private @Nullable Reason againstLocalTable() {
    if (!in.comparesRowByRow()) {
      return Phrase.NEEDS_ALL_RIGHT_ROWS.of();
    }
    if (!run.runsEveryJoin()) {
      return Phrase.APPLIED_AFTER_JOINS.of();
    }
    if (showsInLabel()
        && (!(in.right() instanceof Relation.Subquery) || !in.text().equals(run.select().text()))
        && sight.partial() == null) {
      return Phrase.LABEL_NAMES_RIGHT_SIDE.of();
    }
    return run.nested() || Pushdown.isBeforeMerge(run.select(), in)
        ? null
        : Phrase.APPLIED_AFTER_MERGE.of();
  }
}
