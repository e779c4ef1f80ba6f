package dev.shardwise.driver.placement.ledger;

import java.util.List;

/** What one query reads on one node: the rows of these parts in a range of offsets. */
public record Piece(List<Part> parts, long from, long to) {
  /** What came of a part. */
  public record Count(long rows, long misplaced) {}

  public long rows() {
    return parts.stream().mapToLong(this::rowsOf).sum();
  }

  long rowsOf(Part part) {
    return Math.min(part.rows(), to) - from;
  }
}
