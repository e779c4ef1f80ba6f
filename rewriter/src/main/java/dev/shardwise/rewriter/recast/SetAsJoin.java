package dev.shardwise.rewriter.recast;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.bind.BoundQuery.Role;
import dev.shardwise.rewriter.bind.DataType;
import dev.shardwise.rewriter.bind.JoinType;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.context.Sizes;
import dev.shardwise.rewriter.cost.Cardinality;
import dev.shardwise.rewriter.cost.Prices;
import dev.shardwise.rewriter.dialect.Setting;
import dev.shardwise.rewriter.distribute.ShuffleKeys;
import dev.shardwise.rewriter.layout.Shards;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Choice;
import dev.shardwise.rewriter.rel.ColumnId;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Movability;
import dev.shardwise.rewriter.rel.Rel;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Makes a join of an IN whose set may not fit into memory, since a join can run in passes.
 *
 * <pre>SemiJoin[x IN r](l)  becomes  Join[LEFT SEMI, x = r.key](l, r)</pre>
 *
 * <p>NOT IN becomes an ANTI join, unless a key can be NULL: that join would keep its row.
 */
record SetAsJoin(Context context) implements RecastRule.OfSelect {
  @Override
  public Rule id() {
    return Rule.JOIN_IN_PASSES;
  }

  @Override
  public Block apply(Block block, Sizes sizes, Cardinality cardinality) {
    Block changed = block;
    for (Expression condition :
        Forms.mayThinRows(block) && !context.settings().mayBeOn(Setting.TRANSFORM_NULL_IN)
            ? block.where()
            : List.<Expression>of()) {
      if (condition instanceof Expression.Subquery in
          && in.source() instanceof Rel.Derived rows
          && !rows.isView()
          && rows.subplan().isUnparsed()
          && Forms.readsLargeTable(rows, sizes)
          && (context.options().savesMemory()
              || new Prices(context)
                  .exceedsMemory(cardinality.rows(rows), Shards.of(context, rows).count()))
          && comparesAsAJoin(block, in)
          // The server refuses a join with such a subquery on a cluster.
          && !Lists.any(context.blocks(), Block::fills)) {
        JoinType type = in.ref().isNegated() ? JoinType.ANTI : JoinType.SEMI;
        Rel.Derived side =
            new Rel.Derived(
                null,
                rows.subplan().map(SetAsJoin::asTable),
                Rel.Derived.Form.IN_BRACKETS,
                List.of());
        List<Expression> on =
            IntStream.range(0, in.left().size())
                .<Expression>mapToObj(
                    at ->
                        Expression.call("equals", in.left().get(at).bare(), side.outputs().get(at)))
                .toList();
        changed =
            changed.withWhere(
                changed.where().stream().filter(other -> !Lists.same(other, in)).toList());
        changed =
            saying(
                changed.withFrom(
                    new Rel.Join(changed.from(), side, type, on, in.site(), null, Choice.NONE)),
                in.site(),
                Phrase.SET_AS_JOIN.of(type));
      }
    }
    return changed;
  }

  /** With columns of its own, since a set may pass on those of a table that its reader has too. */
  private static Block asTable(Block branch) {
    return new Block(
        branch
            .root()
            .with(branch.root().origin().unparsedAs(Role.TABLE))
            .withItems(
                Lists.map(
                    branch.items(),
                    item ->
                        new Rel.Item(
                            ColumnId.computed(item.column().name(), item.column().type()),
                            item.value()))));
  }

  /** The join sees rows that WHERE drops, and needs one type for both keys. */
  private static boolean comparesAsAJoin(Block block, Expression.Subquery in) {
    return !in.ref().matchesNull()
        && ShuffleKeys.areJoinKeys(block, in)
        && !in.left().isEmpty()
        && in.left().stream()
            .allMatch(
                key ->
                    Movability.isFree(key)
                        && !(in.ref().isNegated()
                            && (Movability.reads(key, DataType::isNullable)
                                || block.pads(block.joinKeys().tableOf(key)))));
  }
}
