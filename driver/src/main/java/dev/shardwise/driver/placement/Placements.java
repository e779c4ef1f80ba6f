package dev.shardwise.driver.placement;

import dev.shardwise.rewriter.catalog.Cluster;
import dev.shardwise.rewriter.catalog.Placement;
import org.jspecify.annotations.Nullable;

/** Verdicts, with their words. */
public final class Placements {
  public static final Placement PENDING = new Placement(Placement.Verdict.PENDING, "");
  static final Placement EMPTY = new Placement(Placement.Verdict.EMPTY, "");
  static final String MAY_HAVE_MISSED_ROWS =
      "the check may have missed rows, and this user may not change settings";

  private Placements() {}

  public static Placement unknown(String detail) {
    return new Placement(Placement.Verdict.UNKNOWN, detail);
  }

  /** {@code where} follows "on the wrong shard". */
  static Placement misplaced(long rows, String where, @Nullable Cluster cluster) {
    String detail = (rows == 1 ? "1 row is" : rows + " rows are") + " on the wrong shard" + where;
    return new Placement(
        Placement.Verdict.MISPLACED,
        cluster != null
            ? detail
            : detail
                + ", if the shards have equal weights; GRANT SELECT ON system.clusters would show the weights");
  }
}
