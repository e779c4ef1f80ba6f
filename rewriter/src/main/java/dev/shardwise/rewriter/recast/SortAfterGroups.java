package dev.shardwise.rewriter.recast;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.bind.BoundQuery.Role;
import dev.shardwise.rewriter.bind.DataType;
import dev.shardwise.rewriter.bind.Scalar.Nature;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.context.Sizes;
import dev.shardwise.rewriter.cost.Cardinality;
import dev.shardwise.rewriter.distribute.Shuffles;
import dev.shardwise.rewriter.layout.Colocator;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.ColumnId;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Rel;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Puts the groups and windows of a SELECT into a subquery, which the shards may then finish, and
 * leaves it the sort and the limit. No setting has the server do that for windows, or for a user
 * who may give none.
 *
 * <pre>Limit(Sort(Window(rows)))  becomes  Limit(Sort(Project(Window(rows))))</pre>
 */
record SortAfterGroups(Context context) implements RecastRule.OfSelect {
  @Override
  public Rule id() {
    return Rule.FINISH_ON_SHARDS;
  }

  @Override
  public Block apply(Block block, Sizes sizes, Cardinality cardinality) {
    boolean merged = block.has(Rel.Sort.class) || block.limits();
    boolean bySetting =
        !context.server().neededToFinishOnShards(merged, true).isEmpty()
            && !(merged && block.has(Rel.Window.class));
    if (bySetting
        || !(merged || block.isOutermost())
        || !groupsByShardingKey(context, block)
        || !Forms.mayThinRows(block)
        || !block.settingNames().isEmpty()) {
      return block;
    }
    Rel.Limit limit = block.limits() ? block.find(Rel.Limit.class) : null;
    Rel.Sort sort = block.find(Rel.Sort.class);
    List<Rel.Item> columns = new ArrayList<>();
    List<Rel.Item> items = new ArrayList<>();
    for (Rel.Item item : block.items()) {
      String label =
          item.column().name().isEmpty() && block.role() != Role.IN_OPERAND
              ? labelOf(block, item.value())
              : "";
      if (label == null) {
        return block;
      }
      ColumnId column = returned(item.value(), columns);
      items.add(
          new Rel.Item(
              item.column(), label.isEmpty() ? column : new Expression.Named(column, label, true)));
    }
    int returned = columns.size();
    List<Expression> keys =
        sort == null ? List.of() : Lists.map(sort.expressions(), key -> returned(key, columns));
    if (block.has(Rel.Distinct.class) && columns.size() > returned) {
      return block;
    }
    Block inner = limit == null ? block : block.replacing(limit, limit.input());
    Rel.Sort own = inner.limitBy().isEmpty() ? inner.find(Rel.Sort.class) : null;
    inner = own == null ? inner : inner.replacing(own, own.input());
    Rel rows =
        Rel.Derived.over(new Rel.Project(inner.root().input(), columns), block.source(0).subject());
    rows = sort == null ? rows : new Rel.Sort(rows, keys, sort.directions(), false);
    return saying(
        new Block(block.root().withItems(items).over(limit == null ? rows : limit.over(rows))),
        block.site(),
        Phrase.SORTED_AFTERWARDS.of());
  }

  /** Whether it has groups or windows on a large table, and all seem to go by its sharding key. */
  static boolean groupsByShardingKey(Context context, Block block) {
    return block.hasGroups()
        && !block.tables().isEmpty()
        && Forms.isLargeTable(block.source(0), new Sizes(context))
        && new Shuffles(context, new Colocator(context, Map.of()))
            .claimed(block.source(0))
            .afterGroupsOf(block)
            .hasKey();
  }

  /** Null where only the server knows it. */
  private static @Nullable String labelOf(Block block, Expression value) {
    return (value instanceof ColumnId column ? block.callOf(column) : value)
                instanceof Expression.Call call
            && call.nature() != Nature.WINDOW
            && !call.hasSuffix()
            && !call.hasDistinct()
        ? call.label()
        : null;
  }

  private static ColumnId returned(Expression value, List<Rel.Item> columns) {
    int at = Lists.indexOf(Lists.map(columns, item -> item.value().bare()), value.bare());
    if (at < 0) {
      columns.add(
          new Rel.Item(
              ColumnId.computed(
                  "", value.bare() instanceof ColumnId column ? column.type() : DataType.UNKNOWN),
              value));
    }
    return columns.get(at < 0 ? columns.size() - 1 : at).column();
  }
}
