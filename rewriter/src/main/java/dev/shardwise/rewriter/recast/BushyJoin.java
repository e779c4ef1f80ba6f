package dev.shardwise.rewriter.recast;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.context.Sizes;
import dev.shardwise.rewriter.cost.Cardinality;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Lists;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Joins each group of tables that are placed alike where they lie, with the unsharded tables that
 * only they are joined to. Their result then travels once, in place of each of them.
 *
 * <pre>Join(Join(large, a), b)  becomes  Join(large, Join(a, b))</pre>
 */
record BushyJoin(Context context) implements RecastRule.OfSelect {
  @Override
  public Rule id() {
    return Rule.BUSHY_JOIN;
  }

  @Override
  public Block apply(Block block, Sizes sizes, Cardinality cardinality) {
    JoinGroups groups = new JoinGroups(context, block);
    List<Integer> tables =
        !groups.mayRegroup()
            ? List.of()
            : IntStream.range(0, block.tables().size())
                .filter(at -> block.joinKeys().isInner(at) && block.source(at).isShardedTable())
                .boxed()
                .sorted(Comparator.comparingDouble(at -> -cardinality.kept(block, at)))
                .toList();
    // The largest stays on its shards, and so do its own partners.
    List<Integer> staying =
        tables.isEmpty() ? List.of() : groups.reached(tables.get(0), groups::areColocated);
    for (int start : tables) {
      if (!staying.contains(start) && sizes.isLarge(block.source(start))) {
        List<Integer> placed = groups.reached(start, groups::areColocated);
        List<Integer> members =
            groups.reached(
                start,
                (from, next) ->
                    placed.contains(next)
                        || (block.source(next).relation() instanceof Relation.Plain
                            && isBehind(groups, next, placed, tables)));
        if (members.size() > 1) {
          Block changed =
              saying(
                  groups.grouped(members),
                  block.source(start).site(),
                  Phrase.JOINED_FIRST.of(Lists.map(members, at -> block.source(at).label())));
          return apply(changed, sizes, cardinality);
        }
      }
    }
    return block;
  }

  /** Whether every way from that table to another sharded one leads through the group. */
  private static boolean isBehind(
      JoinGroups groups, int table, List<Integer> group, List<Integer> sharded) {
    return Collections.disjoint(
        groups.reached(table, (from, next) -> !group.contains(next)), sharded);
  }
}
