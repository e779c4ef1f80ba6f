package dev.shardwise.rewriter.check;

import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Subplan;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Finds the tables that a plan may leave each shard to read from its own copy. */
final class CopiesRead {
  private CopiesRead() {}

  /** All that were taken for copies, but those that are only ever sent by the initiator. */
  static Set<TableName> onShards(Context context, Subplan root) {
    Set<TableName> copies = new HashSet<>(context.copies());
    if (copies.isEmpty()) {
      return copies;
    }
    List<Rel.Source> sent = new ArrayList<>();
    for (Block plan : root.blocks()) {
      IntStream.range(0, plan.tables().size())
          .filter(at -> plan.access(at) == Block.Access.BROADCAST)
          .forEach(at -> collect(plan.source(at), sent));
      plan.ins().stream()
          .filter(Expression.Subquery::isGlobal)
          .forEach(in -> collect(in.source(), sent));
    }
    List<Block> all = root.allBlocksWithClosedViews();
    List<Rel.Source> read = all.stream().flatMap(block -> block.tablesAndSets().stream()).toList();
    boolean looksUp =
        read.stream().anyMatch(source -> source.relation() instanceof Relation.Lookup)
            || all.stream().anyMatch(block -> !block.lookups().isEmpty());
    copies.removeIf(
        name -> !looksUp && count(sent, name) > 0 && count(sent, name) == count(read, name));
    return copies;
  }

  private static void collect(Rel.Source source, List<Rel.Source> sent) {
    sent.add(source);
    if (source.relation() instanceof Relation.Subquery && source instanceof Rel.Derived subquery) {
      subquery.subplan().blocks().stream()
          .filter(branch -> branch.tables().size() == 1)
          .forEach(branch -> sent.add(branch.source(0)));
    }
  }

  private static long count(List<Rel.Source> sources, TableName name) {
    return sources.stream()
        .filter(
            read ->
                read.relation() instanceof Relation.Plain plain
                    && plain.table().name().equals(name))
        .count();
  }
}
