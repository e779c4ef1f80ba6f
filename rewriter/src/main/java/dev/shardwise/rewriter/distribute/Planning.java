package dev.shardwise.rewriter.distribute;

import dev.shardwise.rewriter.dialect.Server;

/** What the parts of the planner share while they plan one statement. */
record Planning(
    Context context,
    Colocation colocation,
    Finals finals,
    Limits limits,
    Prices prices,
    Subplans subplans) {
  Server server() {
    return context.server();
  }
}
