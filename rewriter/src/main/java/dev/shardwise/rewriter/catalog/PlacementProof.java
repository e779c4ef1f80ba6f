package dev.shardwise.rewriter.catalog;

import java.util.List;

/**
 * How a statement can make sure that rows which came after the last check of a table are in place.
 *
 * @param placement what the last check found
 * @param test an expression over a row of the local table that throws unless the row is in place,
 *     and is 0 otherwise
 * @param unchecked a condition that picks the rows that no check has found in place; empty when it
 *     would be too long for a statement
 * @param partitionColumns those of the partition key, when some partitions are in place and others
 *     are not, or not yet checked; otherwise empty
 * @param checksEveryReplica whether a check made just before the statement could stand in for the
 *     test
 * @param keyMayChange whether a mutation may change the columns of the sharding key
 * @param arrivals about how many rows arrive between two checks
 */
public record PlacementProof(
    Placement placement,
    String test,
    String unchecked,
    List<String> partitionColumns,
    boolean checksEveryReplica,
    boolean keyMayChange,
    long arrivals) {

  public PlacementProof {
    partitionColumns = List.copyOf(partitionColumns);
  }

  /** For a table that has no proof. The verdict says why, and is not {@code VERIFIED}. */
  public static PlacementProof none(Placement placement) {
    return new PlacementProof(placement, "", "", List.of(), false, false, 0);
  }

  /** For a statement that is to have no guard in its text. */
  public PlacementProof withoutGuard() {
    return new PlacementProof(
        placement, test, "", partitionColumns, checksEveryReplica, keyMayChange, arrivals);
  }

  /** Whether every row was in place at the last check. */
  public boolean isWhole() {
    return placement.verdict() == Placement.Verdict.VERIFIED;
  }
}
