package dev.shardwise.rewriter.distribute;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.rewriter.bind.JoinStep;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.relation.Chain;
import dev.shardwise.rewriter.relation.Exchange;
import dev.shardwise.rewriter.relation.Finding;
import dev.shardwise.rewriter.relation.Node;
import dev.shardwise.rewriter.relation.Operator;
import dev.shardwise.rewriter.relation.Side;
import dev.shardwise.rewriter.relation.Site;
import java.util.List;
import java.util.stream.Stream;

/** The joins that the initiator runs. They are right as they are. */
final class InitiatorJoins {
  private InitiatorJoins() {}

  /** A join that the initiator runs as it is written. */
  static Operator.Join kept(
      Planning planning, Shards below, Chain chain, int index, Reason because) {
    JoinStep step = chain.steps().get(index);
    Site site = Site.of(step);
    Relation right = step.right().relation();
    Relation first = chain.first().relation();
    Side side =
        new Side(
            step.right(), planning.subplans().once(right, Site.of(step.right())), Exchange.NONE);
    if (!right.reach().unknown().isEmpty() || first instanceof Relation.Unknown) {
      return new Operator.Join(step, side, Operator.Global.AS_WRITTEN, List.of());
    }
    Finding finding = Finding.keep(site, Phrase.INITIATOR_JOINS.of(because));
    if (first.reach().readsShards()) {
      finding = Doubts.onInitiator(site, below, right, step.isGlobal()).orElse(finding);
    }
    Finding.Price price = planning.prices().unchanged(Stream.of(first, right), below.count());
    return new Operator.Join(
        step, side, Operator.Global.AS_WRITTEN, List.of(finding.priced(price)));
  }

  /** A join that the initiator runs, since that obstacle keeps the SELECT off the shards. */
  static Operator.Join gathered(Planning planning, Shards below, JoinStep step, Obstacle obstacle) {
    Site site = Site.of(step);
    Relation right = step.right().relation();
    Node rows = planning.subplans().once(right, Site.of(step.right()));
    Reason follows = Phrase.JOIN_FOLLOWS.of(obstacle.site().subject());
    Finding finding =
        site.equals(obstacle.site())
            ? obstacle.gathering(Phrase.GATHERED)
            : right.reach().readsShards() && !step.isGlobal()
                ? Finding.edit(site, Strategy.GATHER, Rule.DOUBLE_DISTRIBUTED, follows)
                : Finding.keep(site, follows).under(Strategy.GATHER);
    Finding.Price price = planning.prices().onShards(right, step.isGlobal(), rows, below.count());
    return new Operator.Join(
        step,
        new Side(step.right(), rows, Exchange.GATHER),
        Operator.Global.WITHOUT,
        List.of(finding.priced(price)));
  }
}
