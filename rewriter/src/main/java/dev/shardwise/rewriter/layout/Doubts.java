package dev.shardwise.rewriter.layout;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.rel.Finding;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Site;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What is said of a right side of which a node has, or may have, only a part. */
public final class Doubts {
  private Doubts() {}

  /**
   * The sentence says who reads only a part of it.
   *
   * @param evidence that rows are lost by that, or null
   */
  public static Finding partial(
      Site site, Shards shards, Relation partial, Reason sentence, @Nullable Reason evidence) {
    boolean dictionary = partial instanceof Relation.Lookup lookup && !lookup.sources().isEmpty();
    Reason problem = dictionary ? Phrase.DICTIONARY_OF_ONE_SHARD.of(partial.label()) : sentence;
    problem = evidence == null ? problem : Phrase.ROWS_ARE_LOST.of(problem, evidence);
    Phrase cure =
        dictionary
            ? Phrase.LOAD_FROM_DISTRIBUTED_TABLE
            : shards.context().statement().kind().runsOnEachNode()
                ? Phrase.PLACE_THEM_ALIKE
                : partial instanceof Relation.Plain plain && !plain.distributed().isEmpty()
                    ? Phrase.USE_DISTRIBUTED_TABLE
                    : Phrase.FILL_EVERY_NODE;
    return Finding.doubt(
            site,
            dictionary ? Rule.LOCAL_DICTIONARY : Rule.LOCAL_JOIN_NOT_COLOCATED,
            cure.of(problem))
        .wrongAsWritten(evidence != null);
  }

  public static Finding unseen(Site site, Relation unseen) {
    return Finding.doubt(site, Rule.UNKNOWN_TABLE, Phrase.PRESENCE_UNKNOWN.of(unseen.label()));
  }

  /** Of a right side that the initiator reads for itself. */
  public static Optional<Finding> onInitiator(
      Site site, Shards shards, Rel.Source right, boolean global) {
    Shards.Visibility visibility = shards.visibility(right);
    Relation partial = visibility.partial();
    if (partial != null) {
      return Optional.of(
          partial(
              site,
              shards,
              partial,
              Phrase.INITIATOR_SEES_OWN_ROWS.of(partial.label()),
              new LostMatches(shards).whenOneNodeReads(partial)));
    }
    return Optional.ofNullable(visibility.unseen())
        .filter(unseen -> !global && shards.canBeAsked())
        .map(unseen -> unseen(site, unseen));
  }
}
