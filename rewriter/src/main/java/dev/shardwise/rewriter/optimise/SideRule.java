package dev.shardwise.rewriter.optimise;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.rel.Block;
import java.util.Optional;

/** Makes one side of a join smaller before it is joined. */
interface SideRule {
  /**
   * What the rule makes of the SELECT.
   *
   * @param why that is right
   */
  record Narrowed(Block plan, Reason why) {}

  Rule id();

  /** Empty where the rule does not apply. */
  Optional<Narrowed> apply(JoinSide side);
}
