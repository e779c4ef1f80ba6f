package dev.shardwise.rewriter.recast;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.context.Sizes;
import dev.shardwise.rewriter.cost.Cardinality;
import dev.shardwise.rewriter.optimise.EarlyFilters;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.ColumnId;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.KeyFilters;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Subplan;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Copies a filter on a column of a subquery or CTE into each SELECT that makes it, where it can
 * narrow what is sent. The filter outside stays, and would have dropped each row and group that the
 * copy does.
 *
 * <pre>Filter(Project(Aggregate(rows)))  becomes  Filter(Project(Aggregate(Filter(rows))))</pre>
 */
final class FilterSubquery implements RecastRule.OfSelect {
  @Override
  public Rule id() {
    return Rule.FILTER_SUBQUERY;
  }

  @Override
  public Block apply(Block block, Sizes sizes, Cardinality cardinality) {
    Block changed = block;
    for (int position = 0;
        Forms.isOrdinary(block) && position < block.tables().size();
        position++) {
      Rel.Derived derived = Forms.freeSubquery(block.source(position));
      if (derived != null
          && Forms.readsLargeTable(derived, sizes)
          && isWorthATry(derived.subplan())) {
        List<Expression> filters = filters(block, position);
        Subplan filtered =
            derived
                .subplan()
                .map(
                    branch ->
                        Forms.isOrdinary(branch) && branch.takesAllRows()
                            ? narrowed(branch, derived, filters)
                            : branch);
        changed =
            filtered.equals(derived.subplan())
                ? changed
                : saying(
                    changed.withTable(position, derived.with(filtered)),
                    derived.site(),
                    Phrase.FILTERED_INSIDE.of(derived.label()));
      }
    }
    return changed;
  }

  /** A filter on one branch of EXCEPT alone would change what the other keeps. */
  private static boolean isWorthATry(Subplan query) {
    return !query.comparesBranches()
        && query.blocks().stream()
            .anyMatch(
                branch ->
                    branch.hasInOrJoin()
                        || branch.sources().stream().anyMatch(Rel.Derived.class::isInstance));
  }

  private static List<Expression> filters(Block block, int position) {
    return Lists.concat(
        KeyFilters.to(block, position),
        !EarlyFilters.whereMayGoFirst(block, position)
            ? List.of()
            : block.where().stream()
                .filter(
                    filter ->
                        KeyFilters.comparedWithConstants(filter) != null
                            && block.joinKeys().readsOnly(filter, position))
                .toList());
  }

  private static Block narrowed(Block branch, Rel.Derived derived, List<Expression> filters) {
    List<Expression> conditions = new ArrayList<>();
    for (Expression filter : filters) {
      ColumnId outer = filter.columns().get(0);
      int position = derived.positionOf(outer);
      Expression item =
          position < 0 || position >= branch.items().size()
              ? null
              : branch.items().get(position).value();
      if (item != null && excludes(filter, item)) {
        return emptied(branch);
      }
      ColumnId column = item == null ? null : item.column();
      if (column != null
          && column.type().isKnown()
          && column.type().equals(outer.type())
          && branch.where().stream()
              // One value is narrower than the range or list that the branch may have.
              .filter(own -> own.is("equals") || !filter.is("equals"))
              .map(KeyFilters::comparedWithConstants)
              .noneMatch(column::equals)) {
        conditions.add(filter.replacing(Map.of(outer, column)));
      }
    }
    return conditions.isEmpty()
        ? branch
        : branch.withWhere(Lists.concat(conditions, branch.where()));
  }

  /**
   * Whether the filter asks for one word, and the branch gives another, as in {@code 'web' AS
   * channel}.
   */
  private static boolean excludes(Expression filter, Expression item) {
    String given = word(item);
    return given != null
        && filter.is("equals")
        && filter.arguments().stream()
            .map(FilterSubquery::word)
            .anyMatch(wanted -> wanted != null && !wanted.equals(given));
  }

  /**
   * Other text may be read as a number, a time or a FixedString, and so be equal to a text that
   * differs.
   */
  private static @Nullable String word(Expression value) {
    String written =
        value.bare() instanceof Expression.Literal literal && literal.isString()
            ? literal.read()
            : null;
    return written != null && written.matches("'[A-Za-z][\\w -]*'") ? written : null;
  }

  /** The branch stays for its labels and types, but reads no shard. */
  private static Block emptied(Block branch) {
    Block changed = branch;
    for (int position = 0; position < branch.tables().size(); position++) {
      if (branch.source(position) instanceof Rel.Scan scan
          && scan.relation().table() != null
          && !scan.outputs().isEmpty()
          && !(scan.relation() instanceof Relation.Lookup)) {
        List<Rel.Item> items =
            Lists.map(
                scan.outputs(),
                column ->
                    new Rel.Item(
                        column,
                        Expression.call(
                            "materialize",
                            Expression.call(
                                "defaultValueOfTypeName",
                                new Expression.Constant(column.type().name())))));
        changed =
            changed.withTable(
                position,
                Rel.Derived.over(
                    new Rel.Project(
                        Rel.Filter.where(new Rel.OneRow(), List.of(Expression.Constant.ZERO)),
                        items),
                    scan.ref()));
      }
    }
    return changed;
  }
}
