package dev.shardwise.rewriter.relation;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.bind.JoinStep;
import dev.shardwise.rewriter.bind.Membership;
import dev.shardwise.rewriter.bind.Output;
import dev.shardwise.rewriter.bind.Scalar;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One stage of a SELECT. */
public sealed interface Operator {
  /** Where its rows lie when each shard applies it to its own, if that gives the right rows. */
  Distribution apply(Distribution rows);

  /** Whether the keyword GLOBAL must stand. */
  enum Global {
    AS_WRITTEN,
    WITH,
    WITHOUT
  }

  /**
   * A join.
   *
   * @param on for a CROSS JOIN that must become an inner one, the equalities of WHERE for its ON
   * @param proof for a join that is colocated
   */
  record Join(
      JoinStep step,
      Side right,
      Global global,
      List<Scalar> on,
      @Nullable Proof proof,
      List<Finding> findings)
      implements Operator {

    public Join(JoinStep step, Side right, Global global, List<Finding> findings) {
      this(step, right, global, List.of(), null, findings);
    }

    public Join with(Side other) {
      return new Join(step, other, global, on, proof, findings);
    }

    public Join saying(List<Finding> others) {
      return new Join(step, right, global, on, proof, others);
    }

    public Join noting(List<Finding> more) {
      return new Join(
          step, right, global, on, proof, Stream.concat(findings.stream(), more.stream()).toList());
    }

    @Override
    public Distribution apply(Distribution left) {
      Distribution kept = unlessPadded(left, step.padsLeft());
      return keepsRightRowsInPlace()
          ? kept.and(unlessPadded(right.distribution(), step.padsRight()))
          : kept;
    }

    private static Distribution unlessPadded(Distribution rows, boolean padded) {
      return padded ? Distribution.none(Phrase.KEY_ON_OPTIONAL_SIDE.of()) : rows;
    }

    /** A row that is broadcast ends up on any shard that it matches on. */
    private boolean keepsRightRowsInPlace() {
      return proof != null;
    }
  }

  /**
   * An IN or EXISTS.
   *
   * @param proof for one that is colocated
   */
  record SemiJoin(
      Membership in,
      Node right,
      Global global,
      Set<Option> options,
      @Nullable Proof proof,
      List<Finding> findings)
      implements Operator {

    /** What else is done to it. */
    public enum Option {
      /** A condition beside it keeps it on the initiator. */
      PINNED,
      /** Its subquery returns each row once. */
      DISTINCT,
      /** The columns of its subquery get labels that differ. */
      RELABELLED,
      /** Its table is read through {@code view()}. */
      AS_VIEW,
      /** The initiator was to apply it, and the server takes it to the shards. */
      PUSHED_DOWN
    }

    public SemiJoin(Membership in, Node right, Global global, List<Finding> findings) {
      this(in, right, global, Set.of(), null, findings);
    }

    public boolean isGlobal() {
      return global == Global.AS_WRITTEN ? in.isGlobal() : global == Global.WITH;
    }

    public SemiJoin with(Option option) {
      Set<Option> more = EnumSet.of(option);
      more.addAll(options);
      return new SemiJoin(in, right, global, more, proof, findings);
    }

    /** With this finding in place of one that says that it is right as written. */
    public SemiJoin instead(Finding finding) {
      Stream<Finding> others = findings.stream().filter(one -> one.rule() != Rule.RIGHT_AS_WRITTEN);
      return new SemiJoin(
          in, right, global, options, proof, Stream.concat(others, Stream.of(finding)).toList());
    }

    public SemiJoin noting(List<Finding> more) {
      return new SemiJoin(
          in,
          right,
          global,
          options,
          proof,
          Stream.concat(findings.stream(), more.stream()).toList());
    }

    @Override
    public Distribution apply(Distribution rows) {
      return rows;
    }
  }

  /** WHERE. A key column that it pins need not be grouped by or returned. */
  record Filter(Pins pins) implements Operator {
    @Override
    public Distribution apply(Distribution rows) {
      List<Distribution.Key> keys = new ArrayList<>(rows.keys());
      for (Distribution.Key key : rows.keys()) {
        List<Slot> slots = key.slots().stream().map(this::pin).toList();
        if (key.slots().stream()
            .anyMatch(slot -> slot instanceof Slot.Of && pins.valueOf(slot) != null)) {
          keys.add(new Distribution.Key(key.claims(), slots));
        }
      }
      return new Distribution(keys, rows.lost());
    }

    private Slot pin(Slot slot) {
      Scalar.Literal value = pins.valueOf(slot);
      return value == null ? slot : new Slot.Pinned(value);
    }
  }

  /** GROUP BY, LIMIT BY or DISTINCT ON. Each group must lie on one shard. */
  record Aggregate(String clause, List<Scalar> groups, Reason subject) implements Operator {
    @Override
    public Distribution apply(Distribution rows) {
      Supplier<Reason> lost = () -> Phrase.GROUPS_LACK_KEY.of(clause, subject);
      // Without groups, a shard that has no rows still returns one.
      return groups.isEmpty()
          ? Distribution.none(lost.get())
          : rows.map(slot -> groupsBy(slot) ? slot : null, lost);
    }

    private boolean groupsBy(Slot slot) {
      return Slots.isAmong(slot, groups);
    }
  }

  /** A window function. Each partition must lie on one shard. */
  record Window(List<Scalar> partition) implements Operator {
    @Override
    public Distribution apply(Distribution rows) {
      return rows.map(slot -> partitionsBy(slot) ? slot : null, Phrase.WINDOW_LACKS_KEY::of);
    }

    private boolean partitionsBy(Slot slot) {
      return Slots.isAmong(slot, partition);
    }
  }

  /** A LIMIT, or anything else that needs all the rows in one place. */
  record Whole(Reason because) implements Operator {
    @Override
    public Distribution apply(Distribution rows) {
      return Distribution.none(because);
    }
  }

  /** The select list. DISTINCT needs no rule: a key that is in the result is in its groups. */
  record Project(List<Output> outputs, Reason subject) implements Operator {
    @Override
    public Distribution apply(Distribution rows) {
      return rows.map(this::position, () -> Phrase.KEY_NOT_RETURNED.of(subject));
    }

    private @Nullable Slot position(Slot slot) {
      for (int at = 0; at < outputs.size() && slot instanceof Slot.Of of; at++) {
        if (of.column().equals(outputs.get(at).column())) {
          return new Slot.Position(at);
        }
      }
      return null;
    }
  }
}
