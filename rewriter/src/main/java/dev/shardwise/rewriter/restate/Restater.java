package dev.shardwise.rewriter.restate;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.cost.Estimates;
import dev.shardwise.rewriter.distribute.Sizes;
import dev.shardwise.rewriter.edit.Change;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.relation.Site;
import java.util.List;

/** A rule that turns one SELECT into another with the same rows, labels and types. */
public interface Restater {
  /** The changes, and why they are sound. */
  record Restatement(Site site, Reason why, List<Change> changes) {}

  Rule rule();

  /** Empty where the rule does not apply. */
  List<Restatement> apply(BoundSelect select, Sizes sizes, Estimates estimates);
}
