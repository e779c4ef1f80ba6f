package dev.shardwise.rewriter.catalog;

import java.util.List;

/**
 * What a validation could show of a table's placement.
 *
 * @param placement what the last check found
 * @param partitionColumns those of the partition key, when some partitions are in place and others
 *     are not, or not yet checked; otherwise empty
 * @param keyMayChange whether a mutation may change the columns of the sharding key
 * @param arrivals about how many new rows a validation has to read
 */
public record PlacementProof(
    Placement placement, List<String> partitionColumns, boolean keyMayChange, long arrivals) {
  public PlacementProof {
    partitionColumns = List.copyOf(partitionColumns);
  }

  /** For a table that cannot be validated. The verdict says why, and is not {@code VERIFIED}. */
  public static PlacementProof none(Placement placement) {
    return new PlacementProof(placement, List.of(), false, 0);
  }

  /** Whether every row was in place at the last check. */
  public boolean isWhole() {
    return placement.verdict() == Placement.Verdict.VERIFIED;
  }
}
