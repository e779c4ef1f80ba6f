package dev.shardwise.rewriter.plan;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.scope.Relation;

/** What is said of a right side of which a node has, or may have, only a part. */
final class Doubts {
  private Doubts() {}

  /** The sentence says who reads only a part of it. */
  static Choice partial(Site site, Relation partial, String sentence) {
    boolean dictionary = partial instanceof Relation.Lookup lookup && !lookup.sources().isEmpty();
    return dictionary
        ? Choice.doubt(
            site,
            Rule.LOCAL_DICTIONARY,
            "Each node loads "
                + partial.label()
                + " from its own local table, and so holds only that shard's rows. Load it from the Distributed table.")
        : Choice.doubt(
            site, Rule.LOCAL_JOIN_NOT_COLOCATED, sentence + " Use the Distributed table.");
  }

  static Choice unseen(Site site, Relation unseen) {
    return Choice.doubt(
        site,
        Rule.UNKNOWN_TABLE,
        "It is not known which nodes have "
            + unseen.label()
            + ", or whether they hold the same rows, so this is left as it is. GRANT REMOTE ON *.* may show that. If the initiator has all its rows, write GLOBAL.");
  }
}
