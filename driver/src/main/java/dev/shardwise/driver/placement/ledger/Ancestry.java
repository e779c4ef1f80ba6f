package dev.shardwise.driver.placement.ledger;

import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/**
 * Tells which new parts hold only rows that were found in place, in the parts that they replace.
 */
final class Ancestry {
  /** A smaller part is cheap to read again. */
  private static final long LARGE = 100_000;

  private final Replica replica;
  private final Map<String, NavigableMap<Long, PartCheck>> gone = new HashMap<>();

  /** For each counter of blocks, the highest number in a part that is still there. */
  private final Map<String, Long> witnessed = new HashMap<>();

  Ancestry(Replica replica, Collection<PartCheck> before, Set<Part> now) {
    this.replica = replica;
    for (PartCheck old : before) {
      Part part = old.part();
      if (now.contains(part)) {
        witnessed.merge(counter(part), part.to(), Math::max);
      } else {
        gone.computeIfAbsent(part.partition(), id -> new TreeMap<>()).put(part.from(), old);
      }
    }
  }

  /**
   * A table that is loaded again counts on from its highest part, and so gives out the numbers of
   * dropped parts again. That cannot have happened below a part that is still there. Above it, only
   * the number of rows says so.
   */
  boolean vouchesFor(Part part) {
    Collection<PartCheck> checks =
        gone.getOrDefault(part.partition(), Collections.emptyNavigableMap())
            .subMap(part.from(), true, part.to(), true)
            .values();
    List<Part> sources = checks.stream().map(PartCheck::part).toList();
    if (!checks.stream().allMatch(PartCheck::isPlaced) || !isMadeOf(part, sources)) {
      return false;
    }
    long rows = sources.stream().mapToLong(Part::rows).sum();
    return witnessed.getOrDefault(counter(part), -1L) > part.to()
        ? part.rows() <= rows
        : part.rows() == rows && rows > LARGE;
  }

  private boolean isMadeOf(Part part, List<Part> sources) {
    long next = part.from();
    for (Part source : sources) {
      // On a replica, a number between two parts may be that of a block which came late.
      boolean gap = source.from() > next && (replica.replicated() || next == part.from());
      if (gap || source.name().equals(part.name()) || mayHaveNewKeys(part, source)) {
        return false;
      }
      next = source.to() + 1;
    }
    return next == part.to() + 1;
  }

  /** A mutation takes a block number too, and passes over the parts that came after it. */
  private boolean mayHaveNewKeys(Part part, Part source) {
    return replica.keyMayChange()
        && part.mutation() != source.mutation()
        && part.mutation() > source.from();
  }

  private String counter(Part part) {
    return replica.replicated() ? part.partition() : "";
  }
}
