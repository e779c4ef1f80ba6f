package dev.shardwise.rewriter.plan;

import dev.shardwise.rewriter.Rule;

/** An IN or JOIN cannot run on the shards, so the whole SELECT must be gathered. */
final class Obstacle extends Exception {
  private static final long serialVersionUID = 1;

  final transient Site site;
  final Rule rule;

  /** The message is a clause that can follow "because". */
  Obstacle(Site site, Rule rule, String because) {
    super(because, null, false, false);
    this.site = site;
    this.rule = rule;
  }

  String because() {
    return String.valueOf(getMessage());
  }
}
