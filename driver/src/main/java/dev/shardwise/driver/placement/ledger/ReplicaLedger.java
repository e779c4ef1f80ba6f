package dev.shardwise.driver.placement.ledger;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * The parts that one node had at its last listing, and what has been read of each.
 *
 * @param stamps names the way in which the parts were stamped
 * @param checks the newest first
 */
public record ReplicaLedger(Replica replica, String stamps, List<PartCheck> checks) {
  public static ReplicaLedger empty(Replica replica, String stamps) {
    return new ReplicaLedger(replica, stamps, List.of());
  }

  /** After a listing of all its parts. */
  public ReplicaLedger listed(List<Part> parts) {
    Map<Part, PartCheck> known = byPart();
    Ancestry ancestry = new Ancestry(replica, checks, Set.copyOf(parts));
    List<PartCheck> now = new ArrayList<>();
    for (Part part : parts.stream().sorted(Part.NEWEST_FIRST).toList()) {
      PartCheck before = known.get(part);
      now.add(
          before != null
              ? before.of(part)
              : ancestry.vouchesFor(part) ? PartCheck.placed(part) : PartCheck.unread(part));
    }
    return new ReplicaLedger(replica, stamps, List.copyOf(now));
  }

  /** With what another check of the same table found. Stamps of two kinds cannot be compared. */
  public ReplicaLedger learningFrom(ReplicaLedger other) {
    if (!other.replica.equals(replica) || other.equals(this)) {
      return this;
    }
    UnaryOperator<Part> comparable = part -> stamps.equals(other.stamps) ? part : part.stamped(0);
    List<PartCheck> theirs =
        other.map(check -> check.mayBeGone() ? PartCheck.unread(check.part()) : check).checks;
    Map<Part, PartCheck> found =
        new ReplicaLedger(
                replica,
                stamps,
                theirs.stream().map(check -> check.of(comparable.apply(check.part()))).toList())
            .listed(checks.stream().map(check -> comparable.apply(check.part())).toList())
            .byPart();
    return learning(part -> Objects.requireNonNull(found.get(comparable.apply(part))).of(part));
  }

  /** Takes each verdict that says more than its own. */
  ReplicaLedger learning(Function<Part, PartCheck> verdicts) {
    return map(
        own -> {
          PartCheck theirs = verdicts.apply(own.part());
          return theirs.read() > own.read() || (theirs.isPlaced() && own.misplaced() == 0)
              ? theirs
              : own;
        });
  }

  /** Without the verdicts that hold for one validation only. */
  public ReplicaLedger doubtingHiddenRows() {
    return map(check -> check.hidesRows() ? PartCheck.unread(check.part()) : check);
  }

  /** The newest unread rows, up to that many: whole parts, or a slice of one. */
  public Piece nextPiece(long rows, int mostParts) {
    List<PartCheck> unread = checks.stream().filter(check -> check.unread() > 0).toList();
    Piece whole = wholeParts(unread, rows, mostParts);
    if (unread.isEmpty() || !whole.parts().isEmpty()) {
      return whole;
    }
    PartCheck first = unread.get(0);
    return new Piece(List.of(first.part()), first.read(), first.read() + rows);
  }

  /** As many unread parts as fit whole within so many rows. */
  public Piece smallestParts(long rows, int mostParts) {
    return wholeParts(
        checks.stream()
            .filter(check -> check.read() == 0)
            .sorted(Comparator.comparingLong(PartCheck::unread))
            .toList(),
        rows,
        mostParts);
  }

  /**
   * After a piece has been read.
   *
   * @param counts by name, for each part of which a row came
   * @param countsDeleted whether the rows of a lightweight DELETE are among those. If not, the rows
   *     that a mutated part lacks are taken for deleted.
   */
  public ReplicaLedger read(Piece piece, Map<String, Piece.Count> counts, boolean countsDeleted) {
    Set<Part> parts = Set.copyOf(piece.parts());
    return map(
        before -> {
          Part part = before.part();
          if (!parts.contains(part)) {
            return before;
          }
          Piece.Count count = counts.getOrDefault(part.name(), new Piece.Count(0, 0));
          boolean hides =
              count.rows() < piece.rowsOf(part) && (countsDeleted || part.mutation() == 0);
          return new PartCheck(
              part,
              Math.min(part.rows(), piece.to()),
              before.misplaced() + count.misplaced(),
              before.hidesRows() || hides,
              count.rows() == 0);
        });
  }

  /** Whether every part has a verdict. */
  public boolean isSettled() {
    return checks.stream().allMatch(PartCheck::isSettled);
  }

  public long unreadRows() {
    return checks.stream().mapToLong(PartCheck::unread).sum();
  }

  /** The rows of the parts that each validation must read again. */
  public long rowsOfHidingParts() {
    return checks.stream()
        .filter(PartCheck::hidesRows)
        .mapToLong(check -> check.part().rows())
        .sum();
  }

  public boolean hasPlacedRows() {
    return checks.stream().anyMatch(PartCheck::looksPlaced);
  }

  /** The sum of the stamps, which a node can tell without listing its parts. */
  public long digest() {
    return checks.stream().mapToLong(check -> check.part().stamp()).sum();
  }

  public List<Part> parts() {
    return checks.stream().map(PartCheck::part).toList();
  }

  /** By the id of their partition. */
  public Map<String, Long> misplacedRows() {
    return checks.stream()
        .filter(check -> check.misplaced() > 0)
        .collect(
            Collectors.groupingBy(
                check -> check.part().partition(), Collectors.summingLong(PartCheck::misplaced)));
  }

  private static Piece wholeParts(List<PartCheck> inOrder, long rows, int mostParts) {
    List<Part> whole = new ArrayList<>();
    long left = rows;
    for (PartCheck next : inOrder) {
      if (next.read() > 0 || next.unread() > left || whole.size() == mostParts) {
        break;
      }
      whole.add(next.part());
      left -= next.unread();
    }
    return new Piece(whole, 0, rows);
  }

  private Map<Part, PartCheck> byPart() {
    return checks.stream().collect(Collectors.toMap(PartCheck::part, check -> check));
  }

  private ReplicaLedger map(UnaryOperator<PartCheck> change) {
    return new ReplicaLedger(replica, stamps, checks.stream().map(change).toList());
  }
}
