package dev.shardwise.rewriter.distribute;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.layout.Doubts;
import dev.shardwise.rewriter.layout.Shards;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Choice;
import dev.shardwise.rewriter.rel.Finding;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Site;
import dev.shardwise.rewriter.rel.Wrappers;
import java.util.List;

/** The joins that the initiator runs. They are right as they are. */
final class InitiatorJoins {
  private InitiatorJoins() {}

  /** A join that the initiator runs as it is written. */
  static Rel.Join kept(Planning planning, Shards below, Block block, int index, Reason because) {
    Rel.Join join = block.joins().get(index);
    Rel.Source right = block.source(index + 1);
    Rel.Source first = block.source(0);
    Rel.Join planned = join.withRight(Wrappers.gathered(planning.once(join.right())));
    if (!right.reads().unknown().isEmpty() || first.relation() instanceof Relation.Unknown) {
      return planned;
    }
    Finding finding = Finding.keep(join.site(), Phrase.INITIATOR_JOINS.of(because));
    if (first.reads().readsShards()) {
      finding =
          Doubts.onInitiator(join.site(), below, right, join.choice().global()).orElse(finding);
    }
    return planned.with(
        join.choice()
            .saying(
                List.of(
                    finding.priced(
                        planning.fanOuts().unchanged(List.of(first, right), below.count())))));
  }

  /** A join that the initiator runs, since that obstacle keeps the SELECT off the shards. */
  static Rel.Join gathered(Planning planning, Shards below, Rel.Join join, Obstacle obstacle) {
    Site site = join.site();
    Rel.Source right = Rel.sourceOf(join.right());
    Rel rows = planning.once(join.right());
    boolean global = join.choice().global();
    Reason follows = Phrase.JOIN_FOLLOWS.of(obstacle.site().subject());
    Finding finding =
        site.equals(obstacle.site())
            ? obstacle.gathering(Phrase.GATHERED)
            : right.reads().readsShards() && !global
                ? Finding.edit(site, Strategy.GATHER, Rule.DOUBLE_DISTRIBUTED, follows)
                : Finding.keep(site, follows).under(Strategy.GATHER);
    Finding.Price price =
        planning.fanOuts().onShards(right, global, Rel.sourceOf(rows), below.count());
    return join.withRight(Wrappers.gathered(rows))
        .with(Choice.of(false, List.of(finding.priced(price))));
  }
}
