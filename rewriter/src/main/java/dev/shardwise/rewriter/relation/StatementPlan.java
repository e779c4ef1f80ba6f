package dev.shardwise.rewriter.relation;

import dev.shardwise.rewriter.bind.Input;
import dev.shardwise.rewriter.bind.WithItem;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The plan for a whole statement. Each map has, for what it changes, the finding that says why.
 *
 * @param root null for a statement that is only reported on
 * @param dissolved the items that are taken out of WITH
 * @param qualified the tables that are named with their database
 * @param keyless the calls of {@code cluster()} that lose their sharding key
 * @param findings those about no one SELECT; their settings hold throughout
 */
public record StatementPlan(
    @Nullable QueryPlan root,
    Map<WithItem, Finding> dissolved,
    Map<Input, Finding> qualified,
    Map<Input, Finding> keyless,
    List<Finding> findings,
    Assumed assumed) {

  public static StatementPlan of(@Nullable QueryPlan root, List<Finding> findings) {
    return new StatementPlan(root, Map.of(), Map.of(), Map.of(), findings, Assumed.NOTHING);
  }

  public StatementPlan noting(Finding finding) {
    List<Finding> all = Stream.concat(findings.stream(), Stream.of(finding)).toList();
    return new StatementPlan(root, dissolved, qualified, keyless, all, assumed);
  }

  public StatementPlan with(Assumed other) {
    return new StatementPlan(root, dissolved, qualified, keyless, findings, other);
  }
}
