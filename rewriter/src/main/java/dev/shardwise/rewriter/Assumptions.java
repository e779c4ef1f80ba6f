package dev.shardwise.rewriter;

import dev.shardwise.rewriter.catalog.TableName;
import java.util.List;
import java.util.Set;

/**
 * What a plan assumes of the rows of its tables. Its answer is right only if a validation that
 * began after the statement was called finds all of it true, and every definition that the planner
 * was given unchanged.
 *
 * @param placed Distributed tables whose every row is on the shard that its key names
 * @param partitions the reads of tables that are placed so in some partitions only
 * @param copies tables that have the same rows on every node
 * @param shuffled Distributed tables whose shards every node must know as the initiator does
 * @param maxLag the seconds that no replica of those tables may lag by; infinite for no limit
 * @param keepsAnswer whether the server may keep the answer for later statements, so that the text
 *     must not be sent until it is validated
 */
public record Assumptions(
    Set<TableName> placed,
    List<Partitions> partitions,
    Set<TableName> copies,
    Set<TableName> shuffled,
    double maxLag,
    boolean keepsAnswer) {
  public static final Assumptions NONE =
      new Assumptions(Set.of(), List.of(), Set.of(), Set.of(), Double.POSITIVE_INFINITY, false);

  /**
   * One read of a table, whose filter must pick well-placed partitions only.
   *
   * @param alias what the filter calls the table
   * @param filter the statement's own conditions on the columns of the partition key
   * @param parameters for each {@code ?} of the filter, its number in the statement, from 1
   */
  public record Partitions(TableName table, String alias, String filter, List<Integer> parameters) {
    public Partitions {
      parameters = List.copyOf(parameters);
    }
  }

  public Assumptions {
    placed = Set.copyOf(placed);
    partitions = List.copyOf(partitions);
    copies = Set.copyOf(copies);
    shuffled = Set.copyOf(shuffled);
  }

  /** Whether the plan is right whatever rows the tables hold. */
  public boolean isEmpty() {
    return placed.isEmpty() && partitions.isEmpty() && copies.isEmpty();
  }

  public Assumptions withPartitions(List<Partitions> reads) {
    return reads.equals(partitions)
        ? this
        : new Assumptions(placed, reads, copies, shuffled, maxLag, keepsAnswer);
  }
}
