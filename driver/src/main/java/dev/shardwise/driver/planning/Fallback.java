package dev.shardwise.driver.planning;

import dev.shardwise.rewriter.Options;

/** How to plan a read whose first plan has failed, in the order in which that is tried. */
enum Fallback {
  LEAST_MEMORY,
  PLAIN;

  Options of(Options chosen) {
    return this == PLAIN ? chosen.withoutOptimisations() : chosen.savingMemory();
  }
}
