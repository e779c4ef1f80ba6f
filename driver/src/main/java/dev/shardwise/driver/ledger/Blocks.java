package dev.shardwise.driver.ledger;

import java.util.stream.Stream;

/**
 * A run of block numbers of one partition whose rows are in place. It covers every part made of
 * them, however they are merged, until a mutation later than {@code mutation} changes it.
 */
record Blocks(long from, long to, long mutation) {

  boolean covers(Blocks part) {
    return from <= part.from && part.to <= to && part.mutation <= mutation;
  }

  boolean overlaps(Blocks other) {
    return from <= other.to && other.from <= to;
  }

  /** What is left on either side of those blocks. */
  Stream<Blocks> without(Blocks cut) {
    return Stream.of(
            new Blocks(from, Math.min(to, cut.from - 1), mutation),
            new Blocks(Math.max(from, cut.to + 1), to, mutation))
        .filter(rest -> rest.from <= rest.to);
  }

  /**
   * Whether no part here still waits for that mutation, or has had a later one. A mutation takes a
   * block number too, and passes over the parts that came after it.
   */
  boolean agreesWith(long other) {
    return mutation == other || (mutation < other && other <= from);
  }
}
