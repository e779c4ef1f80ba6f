package dev.shardwise.rewriter.optimise;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.relation.Envelope;
import java.util.Optional;

/** Makes one side of a join smaller before it is joined. */
interface SideRule {
  /**
   * What the rule makes of a side.
   *
   * @param why that is right
   */
  record Narrowed(Envelope envelope, Reason why) {}

  Rule rule();

  /** Adds to the envelope that the side has so far; empty where the rule does not apply. */
  Optional<Narrowed> apply(Candidate side, Envelope envelope);
}
