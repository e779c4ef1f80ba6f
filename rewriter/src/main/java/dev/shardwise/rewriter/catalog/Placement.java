package dev.shardwise.rewriter.catalog;

/**
 * Whether a Distributed table's rows lie where its sharding key says.
 *
 * @param detail a clause for the user, such as "37 rows are on the wrong shard" or the grant that
 *     would help; may be empty
 */
public record Placement(Verdict verdict, String detail) {
  public static final Placement VERIFIED = new Placement(Verdict.VERIFIED, "");

  /** Only {@link #VERIFIED} allows colocation. */
  public enum Verdict {
    VERIFIED,
    MISPLACED,
    /** An empty table proves nothing. */
    EMPTY,
    /** The check is running. */
    PENDING,
    /** The check failed, ran out of budget, or there is no server to ask. */
    UNKNOWN
  }
}
