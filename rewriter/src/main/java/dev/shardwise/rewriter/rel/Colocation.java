package dev.shardwise.rewriter.rel;

import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import java.util.List;

/**
 * Rows that match are on one shard, as long as these tables are placed as they claim.
 *
 * @param assumes every placement that it rests on
 * @param checked whether each was checked, and none taken on trust
 */
public record Colocation(Sharding left, Sharding right, List<Sharding> assumes, boolean checked) {
  public Reason reason() {
    return (checked ? Phrase.PLACED_ALIKE_AS_CHECKED : Phrase.PLACED_ALIKE_ON_TRUST)
        .of(left, right);
  }
}
