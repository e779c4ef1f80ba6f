package dev.shardwise.rewriter.distribute;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.rel.Finding;
import dev.shardwise.rewriter.rel.Site;

/**
 * An IN or JOIN cannot run on the shards, so the whole SELECT must be gathered.
 *
 * @param wrongAsWritten whether the shards would give a wrong answer, and not just fail or be slow
 */
record Obstacle(Site site, Rule rule, Reason because, boolean wrongAsWritten) {

  Obstacle(Site site, Rule rule, Reason because) {
    this(site, rule, because, false);
  }

  /** The edit that gets round it. */
  Finding gathering(Phrase phrase) {
    return Finding.edit(site, Strategy.GATHER, rule, phrase.of(because))
        .wrongAsWritten(wrongAsWritten);
  }
}
