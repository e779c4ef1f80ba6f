package dev.shardwise.driver.ledger;

/**
 * A part that is not known to be in place: it has not been read to its end, or has misplaced rows.
 *
 * @param read how many of its rows have been read, from the first
 */
public record OpenPart(Part part, long read, long misplaced) {
  public long unread() {
    return part.rows() - read;
  }
}
