package dev.shardwise.rewriter.recast;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.context.Sizes;
import dev.shardwise.rewriter.cost.Cardinality;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Choice;
import dev.shardwise.rewriter.rel.Choice.Option;
import dev.shardwise.rewriter.rel.ColumnId;
import dev.shardwise.rewriter.rel.Equality;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Movability;
import dev.shardwise.rewriter.rel.Rel;
import java.util.List;
import java.util.Objects;

/**
 * Picks the first rows of the first table before LEFT JOINs, where they are filtered and sorted by
 * its columns alone. Each left row gives at least one row, so the first n rows of the result come
 * from the first n of the table.
 *
 * <pre>Limit(Sort(Join(l, r)))  becomes  Limit(Sort(Join(Limit(Sort(l)), SemiJoin(r, those rows))))
 * </pre>
 *
 * <p>Those rows are one scalar subquery. The server computes it once, however often it stands in a
 * statement, so the right sides are reduced to the keys of the very rows that they are joined to.
 */
final class LimitEarly implements RecastRule.OfSelect {
  private static final long MOST_ROWS = 100_000;

  @Override
  public Rule id() {
    return Rule.LIMIT_EARLY;
  }

  @Override
  public Block apply(Block block, Sizes sizes, Cardinality cardinality) {
    Rel.Sort sort = block.find(Rel.Sort.class);
    Rel.Limit limit = block.find(Rel.Limit.class);
    if (sort == null
        || limit == null
        || block.joins().isEmpty()
        || !isPage(block, limit)
        || !block.joins().stream().allMatch(join -> join.type().keepsEveryLeftRow())
        || !(block.source(0) instanceof Rel.Scan first)
        || !Forms.isLargeTable(first, sizes)
        || first.outputs().isEmpty()
        || !first.outputs().stream().allMatch(LimitEarly::fitsArray)
        || !Lists.concat(sort.expressions(), block.where()).stream()
            .allMatch(value -> readsFirstTableOnly(block, value))
        || rows(limit) > MOST_ROWS) {
      return block;
    }
    List<ColumnId> columns = first.outputs();
    Expression rows =
        Expression.arrayJoin(
            asArray(
                Rel.Limit.of(sort.over(Rel.Filter.where(first, block.where())), rows(limit)),
                first));
    Rel.Item row = Rel.Item.computing(rows);
    Block changed =
        block.withTable(
            0,
            Rel.Derived.over(
                new Rel.Project(
                    select(row, first),
                    Lists.map(
                        columns,
                        column ->
                            new Rel.Item(
                                column,
                                Expression.cast(
                                    member(row.column(), columns, column), column.type())))),
                first.ref()));
    for (int position = 1; position < block.tables().size(); position++) {
      Rel.Source right = block.source(position);
      Equality keys =
          block.joinKeys().of(position - 1).stream()
              .filter(
                  pair ->
                      Forms.isLargeTable(right, sizes)
                          && columns.contains(pair.left())
                          && pair.left().type().hasValuesOf(pair.right().type()))
              .findFirst()
              .orElse(null);
      if (keys != null) {
        Expression.Subquery in =
            Expression.Subquery.in(
                List.of(keys.right()),
                select(Rel.Item.computing(member(rows, columns, keys.left())), first),
                right.site());
        changed =
            changed.withTable(
                position,
                Rel.Derived.over(
                    new Rel.SemiJoin(
                        right, in.with(Choice.of(true, List.of()).with(Option.REDUCTION))),
                    right.subject()));
      }
    }
    return saying(changed, first.site(), Phrase.LIMITED_EARLY.of(first.label()));
  }

  private static boolean isPage(Block block, Rel.Limit limit) {
    return limit.kind() == Rel.Limit.Kind.LIMIT
        && limit.input() instanceof Rel.Sort
        && Forms.mayThinRows(block)
        && !block.merges()
        && !block.has(Rel.Distinct.class)
        && !block.has(Rel.Filter.Clause.QUALIFY);
  }

  private static boolean fitsArray(ColumnId column) {
    return !column.type().isTypedByRow()
        && !column.type().name().matches(".*(AggregateFunction|Nested).*")
        && !column.name().contains(".");
  }

  private static boolean readsFirstTableOnly(Block block, Expression value) {
    return Movability.isDeterministic(value)
        && (value.isConstant() || block.joinKeys().readsOnly(value, 0));
  }

  /** The limit and the offset together. A {@code ?} may be any number. */
  private static long rows(Rel.Limit limit) {
    return limit.counts().stream()
        .mapToLong(
            count ->
                Objects.requireNonNullElse(
                    count instanceof Expression.Literal literal ? literal.number() : null,
                    MOST_ROWS + 1))
        .sum();
  }

  private static Expression asArray(Rel page, Rel.Scan table) {
    Rel.Item array =
        Rel.Item.computing(
            Expression.aggregate("groupArray", Expression.call("tuple", table.outputs())));
    return Expression.Subquery.scalar(
        Rel.Derived.over(
            new Rel.Aggregate(Rel.Derived.over(page, table.ref()), List.of(), List.of(array), null),
            table.ref()),
        table.site());
  }

  private static Rel.Derived select(Rel.Item only, Rel.Scan about) {
    return Rel.Derived.over(new Rel.Project(new Rel.OneRow(), List.of(only)), about.ref());
  }

  private static Expression member(Expression row, List<ColumnId> columns, ColumnId column) {
    return Expression.call(
        "tupleElement", row, new Expression.Constant(columns.indexOf(column) + 1L));
  }
}
