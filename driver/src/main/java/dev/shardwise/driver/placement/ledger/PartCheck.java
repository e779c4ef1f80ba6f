package dev.shardwise.driver.placement.ledger;

/**
 * What has been read of one part.
 *
 * @param read how many of its rows, from the first
 * @param hidesRows whether some of those did not come, as under a row policy. They may come the
 *     next time, so the verdict holds for one validation only.
 * @param mayBeGone whether none came. Only the next listing shows that it was not merged away.
 */
public record PartCheck(
    Part part, long read, long misplaced, boolean hidesRows, boolean mayBeGone) {
  static PartCheck unread(Part part) {
    return new PartCheck(part, 0, 0, false, false);
  }

  static PartCheck placed(Part part) {
    return new PartCheck(part, part.rows(), 0, false, false);
  }

  public long unread() {
    return part.rows() - read;
  }

  /** Whether it has a verdict. */
  public boolean isSettled() {
    return unread() == 0 && !mayBeGone;
  }

  /** Whether the rows that its reader could see are in place. */
  public boolean looksPlaced() {
    return isSettled() && misplaced == 0;
  }

  /** Whether all its rows are, for good. */
  boolean isPlaced() {
    return looksPlaced() && !hidesRows;
  }

  /** The same verdict, for a part that a listing has just shown. */
  PartCheck of(Part listed) {
    return new PartCheck(listed, read, misplaced, hidesRows, false);
  }
}
