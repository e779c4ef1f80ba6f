package dev.shardwise.rewriter.recast;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.context.Sizes;
import dev.shardwise.rewriter.cost.Cardinality;
import dev.shardwise.rewriter.optimise.EarlyFilters;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.ColumnId;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Movability;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Subplan;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Puts a large table in the place of a subquery or CTE that only filters it and picks its columns,
 * so that it can go first and stay on its shards. The filter moves to WHERE, which is the same for
 * a side that no join pads or chooses from.
 *
 * <pre>Join(Project(Filter(t)), r)  becomes  Filter(Join(t, r))</pre>
 */
final class MergeSubquery implements RecastRule.OfSelect {
  @Override
  public Rule id() {
    return Rule.MERGE_SUBQUERY;
  }

  @Override
  public Block apply(Block block, Sizes sizes, Cardinality cardinality) {
    if (!block.hasInOrJoin()
        || !Forms.isOrdinary(block)
        || block.holdsCorrelation()
        || mayThrowSooner(block)) {
      return block;
    }
    int position =
        IntStream.range(0, block.tables().size())
            .boxed()
            .max(Comparator.comparingDouble(at -> cardinality.rows(block.source(at))))
            .orElseThrow();
    Rel.Derived derived = Forms.freeSubquery(block.source(position));
    if (derived == null
        || !onlyPicksRows(derived.subplan(), sizes)
        || !(derived.subplan().first().where().isEmpty()
            || EarlyFilters.whereMayGoFirst(block, position))) {
      return block;
    }
    Block inner = derived.subplan().first();
    Map<ColumnId, Expression> columns = new HashMap<>();
    derived
        .outputs()
        .forEach(
            column ->
                columns.put(column, inner.items().get(derived.positionOf(column)).value().bare()));
    Block merged =
        block
            .withTable(position, inner.source(0))
            .map(UnaryOperator.identity(), value -> value.replacing(columns));
    return saying(
        merged.withWhere(Lists.concat(inner.where(), merged.where())),
        derived.site(),
        Phrase.SUBQUERY_MERGED.of(inner.source(0).label()));
  }

  /** The subquery's filter may have guarded them. */
  private static boolean mayThrowSooner(Block block) {
    return Stream.concat(
            block.where().stream(),
            block.joins().stream().flatMap(join -> join.expressions().stream()))
        .anyMatch(Movability::mayThrow);
  }

  private static boolean onlyPicksRows(Subplan query, Sizes sizes) {
    Block inner = query.first();
    return query.blocks().size() == 1
        && inner.tables().size() == 1
        && inner.tables().get(0) instanceof Rel.Scan scan
        && Forms.isLargeTable(scan, sizes)
        && !scan.isFinal()
        && inner.stages().stream()
            .allMatch(stage -> Block.isWhere(stage) || stage instanceof Rel.Project)
        && inner.where().stream().allMatch(Movability::isFree)
        && inner.items().stream()
            .map(item -> item.value().column())
            .allMatch(column -> column != null && column.is(Column.Kind.ORDINARY));
  }
}
