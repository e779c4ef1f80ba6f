package dev.shardwise.driver.placement.ledger;

import java.util.Comparator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A part of a MergeTree table. Each insert gets a block number, and a merged part holds the blocks
 * of its partition from {@code from} to {@code to}.
 *
 * @param mutation the number of the last mutation that was applied to it, or 0
 * @param stamp a hash of its content, since a server may give a name out again
 */
public record Part(
    String name, String partition, long from, long to, long mutation, long rows, long stamp) {
  private static final Pattern NAME =
      Pattern.compile("([\\w-]+?)_(\\d{1,18})_(\\d{1,18})_\\d+(?:_(\\d{1,18}))?");

  /** Partitions by a time sort by it, if the shorter of two ids comes first. */
  static final Comparator<Part> NEWEST_FIRST =
      Comparator.<Part>comparingInt(part -> part.partition().length())
          .thenComparing(Part::partition)
          .thenComparingLong(Part::to)
          .reversed();

  /**
   * Reads a name such as {@code 202401_5_9_1}.
   *
   * @throws IllegalArgumentException if it is none
   */
  public static Part named(String name, long rows, long stamp) {
    Matcher fields = NAME.matcher(name);
    if (!fields.matches()) {
      throw new IllegalArgumentException("the name of part " + name + " cannot be read");
    }
    return new Part(
        name,
        fields.group(1),
        Long.parseLong(fields.group(2)),
        Long.parseLong(fields.group(3)),
        fields.group(4) == null ? 0 : Long.parseLong(fields.group(4)),
        rows,
        stamp);
  }

  /** Whether a lightweight UPDATE has made a part of that name, which has no rows of its own. */
  public static boolean isPatch(String name) {
    return name.startsWith("patch-");
  }

  Part stamped(long other) {
    return new Part(name, partition, from, to, mutation, rows, other);
  }
}
