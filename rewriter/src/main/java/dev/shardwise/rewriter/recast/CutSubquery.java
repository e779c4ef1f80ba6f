package dev.shardwise.rewriter.recast;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.context.Sizes;
import dev.shardwise.rewriter.cost.Cardinality;
import dev.shardwise.rewriter.dialect.Setting;
import dev.shardwise.rewriter.layout.Colocator;
import dev.shardwise.rewriter.layout.ShardSkipping;
import dev.shardwise.rewriter.optimise.KeyQueries;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Choice.Option;
import dev.shardwise.rewriter.rel.ColumnId;
import dev.shardwise.rewriter.rel.Equality;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Site;
import dev.shardwise.rewriter.rel.Subplan;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Has a subquery of an IN or an inner join compute only the keys that its reader has. The test goes
 * into each SELECT that makes the key, below its joins and groups, where the server would not take
 * it.
 *
 * <pre>SemiJoin(l, Aggregate(r))  becomes  SemiJoin(l, Aggregate(SemiJoin(r, Project[key](l))))
 * </pre>
 */
record CutSubquery(Context context) implements RecastRule.OfSelect {
  /** One that keeps more of the keys gains less than an estimate can be off by. */
  private static final double LARGEST_SHARE = 0.2;

  private static final int DEEPEST = 3;

  @Override
  public Rule id() {
    return Rule.CUT_SUBQUERY;
  }

  @Override
  public Block apply(Block block, Sizes sizes, Cardinality cardinality) {
    if (!Forms.mayThinRows(block) || context.writes()) {
      return block;
    }
    Cutter cutter =
        new Cutter(
            new KeyQueries(
                context, cardinality, new ShardSkipping(context, new Colocator(context, Map.of()))),
            block,
            sizes);
    Block changed = block;
    for (int position = 0; position < block.tables().size(); position++) {
      for (Equality pair :
          block.source(position) instanceof Rel.Derived
              ? block.joinKeys().innerKeys(position)
              : List.<Equality>of()) {
        Rel.Derived cut =
            cutter.cut((Rel.Derived) block.source(position), pair.left(), pair.right(), position);
        if (cut != null) {
          changed = said(changed.withTable(position, cut), cut, cut.site(), block, pair.right());
          break;
        }
      }
    }
    for (Expression condition : block.where()) {
      if (condition instanceof Expression.Subquery in
          && in.ref().comparesRowByRow()
          && !in.ref().isNegated()
          && !in.choice().has(Option.REDUCTION)
          && in.source() instanceof Rel.Derived rows
          && rows.outputs().size() == in.left().size()
          && in.left().get(0).bare() instanceof ColumnId key
          && block.joinKeys().position(key) >= 0
          && block.joinKeys().isInner(block.joinKeys().position(key))
          && !in.ref().matchesNull()
          && !context.settings().mayBeOn(Setting.TRANSFORM_NULL_IN)) {
        Rel.Derived cut = cutter.cut(rows, rows.outputs().get(0), key, -1);
        changed =
            cut == null
                ? changed
                : said(
                    changed.withSubqueries(List.of(in.with(cut, in.choice()))),
                    cut,
                    in.site(),
                    block,
                    key);
      }
    }
    return changed;
  }

  private Block said(Block changed, Rel.Derived cut, Site site, Block block, ColumnId key) {
    return saying(
        changed,
        site,
        Phrase.SUBQUERY_CUT.of(cut.label(), block.source(block.joinKeys().position(key)).label()));
  }

  /** Cuts the subqueries of one SELECT. */
  private record Cutter(KeyQueries queries, Block block, Sizes sizes) {
    /** Null unless its column can be cut down to the values of that key, and to few. */
    Rel.@Nullable Derived cut(Rel.Derived rows, ColumnId column, ColumnId key, int position) {
      int source = block.joinKeys().position(key);
      if (!Forms.readsLargeTable(rows, sizes)
          || !queries.mayReadAgain(block, source)
          || !queries.fitsLimits(block.source(source), rows)) {
        return null;
      }
      return within(
          rows,
          column,
          queries.select(
              queries
                  .rows(
                      block.withWhere(
                          block.where().stream()
                              .filter(
                                  one ->
                                      !(one instanceof Expression.Subquery in
                                          && Lists.same(in.source(), rows)))
                              .toList()),
                      source,
                      position)
                  .get(0),
              key),
          DEEPEST);
    }

    private Rel.@Nullable Derived within(
        Rel.Derived rows, ColumnId column, Rel.Derived keys, int depth) {
      int item = rows.positionOf(column);
      if (item < 0
          || rows.isView()
          || !rows.subplan().isUnparsed()
          || rows.reads().isCorrelated()
          || rows.subplan().comparesBranches()) {
        return null;
      }
      Subplan cut =
          rows.subplan()
              .map(
                  branch ->
                      branch.items().get(item).value().bare() instanceof ColumnId key
                              && Forms.mayThinRows(branch)
                              && branch.takesAllRows()
                              && branch.joinKeys().position(key) >= 0
                          ? below(branch, key, keys, depth)
                          : branch);
      return cut.equals(rows.subplan()) ? null : rows.with(cut);
    }

    /**
     * Each table that an inner join ties to the key gets the test too, if it is a subquery. The
     * SELECT's own plan cuts a stored one.
     */
    private Block below(Block branch, ColumnId key, Rel.Derived keys, int depth) {
      int position = branch.joinKeys().position(key);
      if (!branch.joinKeys().isInner(position)
          || !key.type().isMemberLike(keys.outputs().get(0).type())
          || !(sizes.forced()
              || queries.cardinality().matchedShare(branch, key, keys) <= LARGEST_SHARE)) {
        return branch;
      }
      List<ColumnId> equal =
          Lists.concat(
              List.of(key),
              branch.joinKeys().innerKeys(position).stream()
                  .filter(
                      pair ->
                          pair.left().equals(key) && pair.right().type().isMemberLike(key.type()))
                  .map(Equality::right)
                  .toList());
      Block changed = branch;
      for (ColumnId column : equal) {
        int at = branch.joinKeys().position(column);
        if (changed.source(at) instanceof Rel.Derived inner) {
          Rel.Derived cut = depth == 0 ? null : within(inner, column, keys, depth - 1);
          changed = cut == null ? changed : changed.withTable(at, cut);
        } else if (Forms.isLargeTable(branch.source(at), sizes) && column.equals(key)) {
          changed =
              changed.withWhere(
                  Lists.plus(
                      changed.where(),
                      KeyQueries.in(List.of(column), keys, branch.source(at).site(), false)));
        }
      }
      return changed;
    }
  }
}
