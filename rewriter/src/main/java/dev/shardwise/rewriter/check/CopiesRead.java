package dev.shardwise.rewriter.check;

import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.distribute.Context;
import dev.shardwise.rewriter.relation.Exchange;
import dev.shardwise.rewriter.relation.Operator;
import dev.shardwise.rewriter.relation.Pipeline;
import dev.shardwise.rewriter.relation.QueryPlan;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Finds the tables that a plan may leave each shard to read from its own copy. */
final class CopiesRead {
  private CopiesRead() {}

  /** All that were taken for copies, but those that are only ever sent by the initiator. */
  static Set<TableName> onShards(Context context, QueryPlan root) {
    Set<TableName> copies = new HashSet<>(context.copies());
    if (copies.isEmpty()) {
      return copies;
    }
    List<Relation> sent = new ArrayList<>();
    for (Pipeline plan : root.branches()) {
      plan.sides().stream()
          .filter(side -> side.exchange() == Exchange.BROADCAST)
          .forEach(side -> collect(side.input().relation(), sent));
      plan.semiJoins().stream()
          .filter(Operator.SemiJoin::isGlobal)
          .forEach(in -> collect(in.in().right(), sent));
    }
    List<Relation> read = context.selects().stream().flatMap(Context::relationsOf).toList();
    boolean looksUp =
        read.stream().anyMatch(Relation.Lookup.class::isInstance)
            || context.selects().stream().anyMatch(select -> !select.lookups().isEmpty());
    copies.removeIf(
        name -> !looksUp && count(sent, name) > 0 && count(sent, name) == count(read, name));
    return copies;
  }

  private static void collect(Relation relation, List<Relation> sent) {
    sent.add(relation);
    if (relation instanceof Relation.Subquery subquery) {
      subquery.query().branches().stream()
          .filter(branch -> branch.inputs().size() == 1)
          .forEach(branch -> sent.add(branch.inputs().get(0).relation()));
    }
  }

  private static long count(List<Relation> relations, TableName name) {
    return relations.stream()
        .filter(read -> read instanceof Relation.Plain plain && plain.table().name().equals(name))
        .count();
  }
}
