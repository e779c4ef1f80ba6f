package dev.shardwise.driver.ledger;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * What is known of the parts on one node. Each part that it has been shown is covered or open.
 *
 * @param top the highest block number that it has been shown
 * @param placed by partition, in order and not overlapping
 * @param open the newest first
 */
public record ReplicaLedger(
    Replica replica, long top, SortedMap<String, List<Blocks>> placed, List<OpenPart> open) {

  private static final int MOST_PARTS_IN_A_PIECE = 200;

  public static ReplicaLedger empty(Replica replica) {
    return new ReplicaLedger(replica, 0, new TreeMap<>(), List.of());
  }

  /** Whether the rows of that part are known to be in place. */
  public boolean covers(Part part) {
    Blocks blocks = blocksOf(part);
    return runsOf(part.partition()).stream().anyMatch(run -> run.covers(blocks));
  }

  /** After a listing that holds at least every part that is not covered. */
  public ReplicaLedger listed(List<Part> parts) {
    Map<String, OpenPart> known = openByName();
    SortedMap<String, List<Blocks>> rest = new TreeMap<>(placed);
    List<OpenPart> opened = new ArrayList<>();
    long highest = top;
    for (Part part : parts) {
      highest = Math.max(highest, part.to());
      if (!covers(part)) {
        OpenPart before = known.get(part.name());
        opened.add(before != null ? before : new OpenPart(part, 0, 0));
        rest.computeIfPresent(
            part.partition(),
            (partition, runs) ->
                runs.stream().flatMap(run -> run.without(blocksOf(part))).toList());
      }
    }
    return new ReplicaLedger(replica, highest, rest, opened).closing(part -> true);
  }

  /** Without the runs that hold none of these parts, which are all that there are. */
  public ReplicaLedger pruned(List<Part> all) {
    Map<String, List<Part>> byPartition =
        all.stream().collect(Collectors.groupingBy(Part::partition));
    SortedMap<String, List<Blocks>> kept = new TreeMap<>(placed);
    kept.replaceAll(
        (partition, runs) ->
            runs.stream()
                .filter(
                    run ->
                        byPartition.getOrDefault(partition, List.of()).stream()
                            .anyMatch(part -> run.overlaps(blocksOf(part))))
                .toList());
    return new ReplicaLedger(replica, top, kept, open).closing(part -> false);
  }

  /** With what another check of the same table found about the open parts. */
  public ReplicaLedger learningFrom(ReplicaLedger other) {
    if (!other.replica.isContinuedBy(replica)) {
      return this;
    }
    Map<String, OpenPart> theirs = other.openByName();
    List<OpenPart> learned = new ArrayList<>();
    for (OpenPart own : open) {
      Part part = own.part();
      OpenPart found =
          other.covers(part)
              ? new OpenPart(part, part.rows(), 0)
              : theirs.getOrDefault(part.name(), own);
      learned.add(found.part().equals(part) && found.read() > own.read() ? found : own);
    }
    return new ReplicaLedger(replica, top, placed, learned).closing(part -> true);
  }

  /** The newest unread rows, up to that many: whole parts, or a slice of one. */
  public Piece nextPiece(long rows) {
    List<String> whole = new ArrayList<>();
    long left = rows;
    for (OpenPart next : open) {
      if (next.unread() == 0) {
        continue;
      }
      if (next.read() > 0 || next.unread() > left || whole.size() == MOST_PARTS_IN_A_PIECE) {
        return whole.isEmpty()
            ? new Piece(List.of(next.part().name()), next.read(), next.read() + rows)
            : new Piece(whole, 0, rows);
      }
      whole.add(next.part().name());
      left -= next.unread();
    }
    return whole.isEmpty() ? Piece.NOTHING : new Piece(whole, 0, rows);
  }

  /**
   * After a piece has been read. A part of which no row came has been merged away, or its rows are
   * deleted. It stays open until the next listing shows which.
   *
   * @param misplaced for each part of which a row came
   */
  public ReplicaLedger read(Piece piece, Map<String, Long> misplaced) {
    List<OpenPart> after = new ArrayList<>();
    for (OpenPart before : open) {
      Part part = before.part();
      after.add(
          piece.parts().contains(part.name())
              ? new OpenPart(
                  part,
                  Math.min(part.rows(), piece.to()),
                  before.misplaced() + misplaced.getOrDefault(part.name(), 0L))
              : before);
    }
    return new ReplicaLedger(replica, top, placed, after)
        .closing(part -> misplaced.containsKey(part.name()));
  }

  /** Whether every part has a verdict. */
  public boolean isSettled() {
    return open.stream().allMatch(part -> part.unread() == 0 && part.misplaced() > 0);
  }

  public long unreadRows() {
    return open.stream().mapToLong(OpenPart::unread).sum();
  }

  /** By the id of their partition. */
  public Map<String, Long> misplacedRows() {
    return open.stream()
        .filter(part -> part.misplaced() > 0)
        .collect(
            Collectors.groupingBy(
                part -> part.part().partition(), Collectors.summingLong(OpenPart::misplaced)));
  }

  public int runCount() {
    return placed.values().stream().mapToInt(List::size).sum();
  }

  public boolean hasPlacedRows() {
    return !placed.isEmpty();
  }

  long lastMutation() {
    return placed.values().stream()
        .flatMap(List::stream)
        .mapToLong(Blocks::mutation)
        .max()
        .orElse(0);
  }

  /**
   * The partitions that {@link #top} and {@link #lastMutation} do not describe. A plain MergeTree
   * numbers the blocks of all partitions as it shows them, so no part at or below the top can
   * appear later, other than by a merge or mutation.
   */
  SortedSet<String> irregularPartitions() {
    long mutation = lastMutation();
    SortedSet<String> irregular = new TreeSet<>();
    open.forEach(part -> irregular.add(part.part().partition()));
    placed.forEach(
        (partition, runs) -> {
          if (replica.replicated() || !runs.stream().allMatch(run -> run.agreesWith(mutation))) {
            irregular.add(partition);
          }
        });
    return irregular;
  }

  List<Blocks> runsOf(String partition) {
    return placed.getOrDefault(partition, List.of());
  }

  private Map<String, OpenPart> openByName() {
    return open.stream().collect(Collectors.toMap(part -> part.part().name(), part -> part));
  }

  private Blocks blocksOf(Part part) {
    return new Blocks(part.from(), part.to(), replica.keyMayChange() ? part.mutation() : 0);
  }

  /** Covers each open part that was read whole and in place, if it is known to have been there. */
  private ReplicaLedger closing(Predicate<Part> wasThere) {
    SortedMap<String, List<Blocks>> runs = new TreeMap<>();
    placed.forEach((partition, own) -> runs.put(partition, new ArrayList<>(own)));
    List<OpenPart> left = new ArrayList<>();
    Map<String, List<Blocks>> holes = new HashMap<>();
    for (OpenPart next : open) {
      Part part = next.part();
      boolean closes = next.unread() == 0 && next.misplaced() == 0 && wasThere.test(part);
      (closes ? runs : holes)
          .computeIfAbsent(part.partition(), partition -> new ArrayList<>())
          .add(blocksOf(part));
      if (!closes) {
        left.add(next);
      }
    }
    runs.values().removeIf(List::isEmpty);
    runs.replaceAll((partition, own) -> joined(own, holes.getOrDefault(partition, List.of())));
    left.sort(Comparator.comparing(OpenPart::part, Part.NEWEST_FIRST));
    return new ReplicaLedger(replica, top, runs, List.copyOf(left));
  }

  private List<Blocks> joined(List<Blocks> runs, List<Blocks> holes) {
    List<Blocks> all = new ArrayList<>();
    for (Blocks next : runs.stream().sorted(Comparator.comparingLong(Blocks::from)).toList()) {
      Blocks last = all.isEmpty() ? null : all.get(all.size() - 1);
      if (last != null && next.agreesWith(last.mutation()) && meet(last, next, holes)) {
        all.set(all.size() - 1, new Blocks(last.from(), next.to(), last.mutation()));
      } else {
        all.add(next);
      }
    }
    return List.copyOf(all);
  }

  /** On a replica, a number between the two may be that of a block which is yet to come. */
  private boolean meet(Blocks first, Blocks second, List<Blocks> holes) {
    Blocks gap = new Blocks(first.to() + 1, second.from() - 1, 0);
    return gap.from() > gap.to()
        || (!replica.replicated() && holes.stream().noneMatch(gap::overlaps));
  }
}
