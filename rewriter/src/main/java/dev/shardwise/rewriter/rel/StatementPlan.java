package dev.shardwise.rewriter.rel;

import dev.shardwise.rewriter.Assumptions;
import dev.shardwise.rewriter.bind.Input;
import dev.shardwise.rewriter.bind.LookupCall;
import dev.shardwise.rewriter.bind.WithItem;
import dev.shardwise.rewriter.catalog.TableName;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The plan for a whole statement. Each map has, for what it changes, the finding that says why.
 *
 * @param root null for a statement that is only reported on
 * @param dissolved the items that are taken out of WITH
 * @param qualified the tables that are named with their database
 * @param keyless the calls of {@code cluster()} that lose their sharding key
 * @param lookups the calls whose dictionary or Join table is named with its database
 * @param findings those about no one SELECT; their settings hold throughout
 */
public record StatementPlan(
    @Nullable Subplan root,
    Map<WithItem, Finding> dissolved,
    Map<Input, Finding> qualified,
    Map<Input, Finding> keyless,
    Map<LookupCall, Finding> lookups,
    List<Finding> findings,
    Assumed assumed) {
  /**
   * What a plan assumes of the rows of its tables.
   *
   * @param whole all but the partitions
   */
  public record Assumed(Assumptions whole, List<Partitions> partitions) {
    public static final Assumed NOTHING = new Assumed(Assumptions.NONE, List.of());
  }

  /** The conditions by which a SELECT picks the partitions of one of its tables. */
  public record Partitions(TableName name, TableRef table, List<Expression> conditions) {}

  public static StatementPlan of(List<Finding> findings) {
    return new StatementPlan(
        null, Map.of(), Map.of(), Map.of(), Map.of(), findings, Assumed.NOTHING);
  }

  public StatementPlan noting(Finding finding) {
    return new StatementPlan(
        root, dissolved, qualified, keyless, lookups, Lists.plus(findings, finding), assumed);
  }

  public StatementPlan with(Assumed other) {
    return new StatementPlan(root, dissolved, qualified, keyless, lookups, findings, other);
  }
}
