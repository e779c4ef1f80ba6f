package dev.shardwise.rewriter.rel;

import dev.shardwise.rewriter.Strategy;
import dev.shardwise.rewriter.rel.Choice.Option;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/**
 * What the plan of an operator and all below it come to.
 *
 * @param fanOuts how many queries go to every shard
 * @param edits whether the text must change for it to be right
 * @param rewrites whether it changes at all, if only for speed
 * @param needsInitiator whether anything is shuffled, broadcast or gathered
 */
public record Summary(
    int fanOuts, boolean edits, boolean rewrites, boolean safe, boolean needsInitiator) {
  static final Summary NOTHING = reading(0);
  private static final Summary EDIT = new Summary(0, true, true, true, false);

  private static Summary reading(int fanOuts) {
    return new Summary(fanOuts, false, false, true, false);
  }

  public static Summary of(Rel.Source source) {
    if (source instanceof Rel.Scan scan) {
      return (scan.fansOut() ? reading(1) : scan.local() == null ? NOTHING : EDIT)
          .plus(scan.findings());
    }
    Rel.Derived derived = (Rel.Derived) source;
    Summary inside = derived.subplan().summary();
    return (derived.isClosedView() ? reading(inside.fanOuts) : inside).plus(derived.findings());
  }

  public static Summary of(Block block) {
    Summary sum = NOTHING;
    for (Rel.Source source : block.sources()) {
      sum = sum.plus(of(source));
    }
    Set<Rel> reductions = Collections.newSetFromMap(new IdentityHashMap<>(0));
    for (Expression.Subquery subquery : block.subqueries()) {
      // The server computes one set of keys once, for both sides of a join.
      sum =
          !subquery.choice().has(Option.REDUCTION) || reductions.add(subquery.source())
              ? sum.plus(of(subquery.source()))
              : sum;
    }
    for (Choice choice : block.choices()) {
      sum = sum.plus(choice.findings());
    }
    return sum;
  }

  Summary plus(Summary other) {
    return new Summary(
        (int) Math.min(Integer.MAX_VALUE - 1L, (long) fanOuts + other.fanOuts),
        edits || other.edits,
        rewrites || other.rewrites,
        safe && other.safe,
        needsInitiator || other.needsInitiator);
  }

  Summary plus(List<Finding> findings) {
    Summary sum = this;
    for (Finding finding : findings) {
      Strategy strategy = finding.strategy();
      boolean edit = finding.effect() == Finding.Effect.EDIT;
      sum =
          sum.plus(
              new Summary(
                  0,
                  edit && !finding.rule().optional(),
                  edit,
                  finding.isSafe(),
                  strategy != Strategy.KEEP && strategy != Strategy.COLOCATE));
    }
    return sum;
  }
}
