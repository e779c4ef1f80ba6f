package dev.shardwise.rewriter.relation;

import dev.shardwise.rewriter.Assumptions;
import dev.shardwise.rewriter.bind.Input;
import dev.shardwise.rewriter.bind.Scalar;
import dev.shardwise.rewriter.catalog.TableName;
import java.util.List;

/**
 * What a plan assumes of the rows of its tables, before it is written.
 *
 * @param whole all but the partitions
 */
public record Assumed(Assumptions whole, List<Filters> partitions) {
  public static final Assumed NOTHING = new Assumed(Assumptions.NONE, List.of());

  /** The conditions by which a SELECT picks the partitions of one of its tables. */
  public record Filters(TableName name, Pipeline select, Input table, List<Scalar> conditions) {}
}
