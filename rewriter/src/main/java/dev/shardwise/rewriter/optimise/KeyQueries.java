package dev.shardwise.rewriter.optimise;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.context.Limits;
import dev.shardwise.rewriter.context.Sizes;
import dev.shardwise.rewriter.cost.Cardinality;
import dev.shardwise.rewriter.dialect.Setting;
import dev.shardwise.rewriter.layout.ShardSkipping;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Choice;
import dev.shardwise.rewriter.rel.Choice.Option;
import dev.shardwise.rewriter.rel.ColumnId;
import dev.shardwise.rewriter.rel.Equality;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.KeyFilters;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Movability;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Site;
import dev.shardwise.rewriter.rel.Subplan;
import dev.shardwise.rewriter.spelling.EditForm;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * Queries for the keys that one table of a SELECT can still bring to its joins. They have that
 * table's filters, and may follow its inner joins to the filters of other tables.
 *
 * <p>Rows may arrive before the SELECT itself reads those tables. It then finds no match for a new
 * key, as if the row had come a moment later.
 */
public record KeyQueries(Context context, Cardinality cardinality, ShardSkipping skipping) {
  /** How many joins away a filter may be. */
  private static final int LONGEST_CHAIN = 2;

  /** A table that keeps more of its rows is not worth another read. */
  private static final double SELECTIVE = 0.4;

  /**
   * Whether the table at that position gives the same rows a second time, and no others but new
   * ones. With FINAL, a row that is replaced in between could be lost.
   */
  public boolean mayReadAgain(Block block, int position) {
    return mayRepeat(block, position) && !isFinal((Rel.Scan) block.source(position));
  }

  /** The same, for a read that shares the SELECT's snapshot. */
  boolean mayRepeat(Block block, int position) {
    Rel.Source source = block.source(position);
    Table table =
        source instanceof Rel.Scan scan && scan.ref().isNamed() ? scan.relation().table() : null;
    return table != null
        && (source.isShardedTable()
            || (source.relation() instanceof Relation.Plain plain && plain.distributed().isEmpty()))
        && (!(context.stored(table).engine() instanceof Engine.Plain engine) || engine.storesRows())
        && block.prewhereAt() < 0
        && !context.server().turnsInsIntoJoins()
        && context.server().parallelReplicas() == null;
  }

  boolean isFinal(Rel.Scan scan) {
    return scan.isFinal() || context.settings().mayBeOn(Setting.FINAL);
  }

  /**
   * Whether the user's limits leave room for a set of that table's keys, and for reading it twice
   * beside so many rows.
   */
  public boolean fitsLimits(Rel.Source keys, Rel.Source reduced) {
    Limits limits = new Limits(context);
    Sizes sizes = new Sizes(context);
    double rows = sizes.rows(keys);
    double read = 2 * rows + sizes.rows(reduced);
    return limits.allow(Limits.Of.SET, rows)
        && limits.allow(Limits.Of.TRANSFER, rows)
        && limits.allow(Limits.Of.READ, read)
        && limits.allow(Limits.Of.LEAF_READ, read);
  }

  /**
   * The rows of that table that pass its own filters; and if others narrow it, those that pass
   * theirs too. {@code reduced} is the position that they are for, or -1.
   */
  public List<Rel> rows(Block block, int position, int reduced) {
    Set<Integer> seen = new HashSet<>(List.of(position, reduced));
    List<Expression> own = filters(block, position);
    List<Expression> chained =
        context.mayRecast(Rule.CUT_TO_LEFT_KEYS)
                && !skipping.isOn()
                && new Limits(context).leaveRoom()
            ? chains(block, position, seen, LONGEST_CHAIN)
            : List.of();
    Rel alone = Rel.Filter.where(again(block, position), own);
    return chained.isEmpty()
        ? List.of(alone)
        : List.of(Rel.Filter.where(again(block, position), Lists.concat(own, chained)), alone);
  }

  /** {@code SELECT key FROM rows}, with DISTINCT if the keys repeat. */
  public Rel.Derived select(Rel rows, ColumnId key) {
    Rel.Derived all =
        Rel.Derived.over(Rel.Project.passing(rows, List.of(key)), Rel.sourceOf(rows).subject());
    double count = cardinality.rows(all);
    return count > 2 * cardinality.keys(all) && new Limits(context).allow(Limits.Of.DISTINCT, count)
        ? Rel.Derived.over(
            Rel.Project.passing(new Rel.Distinct(rows, List.of(key)), List.of(key)), all.subject())
        : all;
  }

  /** {@code key IN keys}, as a rule's own. */
  public static Expression.Subquery in(List<ColumnId> key, Rel keys, Site site, boolean global) {
    return Expression.Subquery.in(
            key, global ? new Rel.Exchange(Rel.Exchange.Movement.BROADCAST, keys) : keys, site)
        .with(Choice.of(global, List.of()).with(Option.REDUCTION));
  }

  List<Expression> filters(Block block, int position) {
    EditForm form = new EditForm(context, block);
    List<Expression> carried =
        skipping.isOn() || !context.mayRecast(Rule.CARRY_FILTER)
            ? List.of()
            : KeyFilters.to(block, position).stream()
                .filter(filter -> form.mayName(filter.columns().get(0)) && context.mayCopy(filter))
                .toList();
    return Lists.concat(EarlyFilters.copyable(context, skipping, block, position), carried);
  }

  private static Rel.Scan again(Block block, int position) {
    Rel.Scan table = (Rel.Scan) block.source(position);
    return new Rel.Scan(table.ref(), table.relation(), table.isFinal());
  }

  /**
   * An IN for each neighbour that drops most of that table's rows, and the user's own INs on it.
   */
  private List<Expression> chains(Block block, int position, Set<Integer> seen, int length) {
    EditForm form = new EditForm(context, block);
    List<Expression> all = new ArrayList<>(ownIns(block, position));
    for (Equality pair : length == 0 ? List.<Equality>of() : block.joinKeys().innerKeys(position)) {
      int other = block.joinKeys().position(pair.right());
      if (mayReadAgain(block, other)
          && pair.left().type().isMemberLike(pair.right().type())
          && form.mayName(pair.left())
          && form.mayName(pair.right())
          && seen.add(other)) {
        List<Expression> conditions =
            Lists.concat(filters(block, other), chains(block, other, seen, length - 1));
        Rel.Derived keys = select(Rel.Filter.where(again(block, other), conditions), pair.right());
        if (!conditions.isEmpty()
            && (new Sizes(context).forced()
                || cardinality.matchedShare(block, pair.left(), keys) <= SELECTIVE)) {
          all.add(in(List.of(pair.left()), keys, block.source(other).site(), false));
        }
      }
    }
    return all;
  }

  /** Only those over a plain filter of a table, to which rows can only be added. */
  private List<Expression> ownIns(Block block, int position) {
    List<Expression> all = new ArrayList<>();
    for (Expression condition :
        EarlyFilters.whereMayGoFirst(block, position) ? block.where() : List.<Expression>of()) {
      if (condition instanceof Expression.Subquery in
          && in.choice().has(Option.REDUCTION)
          && block.joinKeys().tableOf(in) == position) {
        all.add(
            in(
                in.left().stream().map(Expression::column).filter(Objects::nonNull).toList(),
                in.source(),
                in.site(),
                false));
      } else if (condition instanceof Expression.Subquery in
          && in.ref().comparesRowByRow()
          && !in.ref().isNegated()
          && !in.ref().matchesNull()
          && in.left().size() == 1
          && in.left().get(0).bare() instanceof ColumnId key
          && block.joinKeys().position(key) == position
          && new EditForm(context, block).mayName(key)
          && in.source() instanceof Rel.Derived set
          && !set.isView()
          && !context.writes()) {
        context
            .bound()
            .normaliser()
            .of(set.subplan())
            .filter(this::onlyFilters)
            .ifPresent(
                query ->
                    all.add(
                        in(
                            List.of(key),
                            Rel.Derived.over(query.root(), query.first().source(0).subject()),
                            in.site(),
                            false)));
      }
    }
    return all;
  }

  private boolean onlyFilters(Subplan query) {
    Block select = query.first();
    return query.blocks().size() == 1
        && select.tables().size() == 1
        && mayReadAgain(select, 0)
        && !select.merges()
        && select.takesAllRows()
        && select.parts().stream().allMatch(Movability::isDeterministic);
  }
}
