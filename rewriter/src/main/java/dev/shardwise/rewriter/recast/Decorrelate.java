package dev.shardwise.rewriter.recast;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.bind.DataType;
import dev.shardwise.rewriter.bind.JoinType;
import dev.shardwise.rewriter.context.Sizes;
import dev.shardwise.rewriter.cost.Cardinality;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Choice;
import dev.shardwise.rewriter.rel.ColumnId;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Movability;
import dev.shardwise.rewriter.rel.Rel;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Has a correlated subquery computed once for all keys. EXISTS by equalities is an IN. An aggregate
 * is a join to one group for each key, and so is an EXISTS with one more comparison, which the
 * group's least or greatest value decides.
 *
 * <pre>
 * EXISTS(Filter[r.k = l.k](r))          becomes  l.k IN Project[r.k](r)
 * (Aggregate(Filter[r.k = l.k](r)))     becomes  a column of Join(l, Aggregate[by r.k](r))
 * </pre>
 */
record Decorrelate(boolean aggregatesNothingToNull) implements RecastRule.OfSelect {
  private static final Set<String> ARITHMETIC = Set.of("plus", "minus", "multiply");
  private static final Pattern AGGREGATES =
      Pattern.compile("(count|sum|avg|min|max|uniqexact)(if)?");

  @Override
  public Rule id() {
    return Rule.DECORRELATE;
  }

  @Override
  public Block apply(Block block, Sizes sizes, Cardinality cardinality) {
    Block changed = block;
    for (Expression.Subquery subquery :
        Forms.isOrdinary(block) ? block.subqueries() : List.<Expression.Subquery>of()) {
      Correlation link =
          subquery.operands().isEmpty() && standsBeforeGrouping(block, subquery)
              ? Correlation.of(block, subquery).orElse(null)
              : null;
      if (link != null) {
        changed =
            subquery.ref().isExists()
                ? exists(changed, subquery, link)
                : aggregate(changed, subquery, link);
      }
    }
    return changed;
  }

  private static boolean standsBeforeGrouping(Block block, Expression.Subquery subquery) {
    Predicate<Expression> holdsIt = value -> value.has(part -> isIt(part, subquery));
    return !subquery.ref().showsInLabel()
        && block.stages().stream()
            .allMatch(
                stage ->
                    stage instanceof Rel.Aggregate aggregate
                        ? aggregate.keys().stream().noneMatch(holdsIt)
                        : stage.expressions().stream().noneMatch(holdsIt)
                            || Block.isWhere(stage)
                            || (!(stage instanceof Rel.Join || stage instanceof Rel.Limit)
                                && !block.merges()));
  }

  private static boolean isIt(Expression part, Expression.Subquery subquery) {
    return part instanceof Expression.Subquery other && other.ref().equals(subquery.ref());
  }

  private Block exists(Block block, Expression.Subquery exists, Correlation link) {
    if (link.inner().aggregates()
        || !link.inner().root().expressions().stream().allMatch(Movability::isDeterministic)) {
      return block;
    }
    boolean filters = Lists.any(block.where(), condition -> isIt(condition, exists));
    if (link.others().isEmpty()) {
      return saying(
          replacing(block, exists, asIn(block, exists, link)),
          exists.site(),
          Phrase.DECORRELATED_TO_IN.of());
    }
    Correlation.Link other = link.others().get(0);
    if (link.others().size() > 1
        || !(other.own().type().isWholeNumberOrTime() || other.own().type().isText())) {
      return block;
    }
    List<Rel.Item> calls =
        Lists.map(
            List.of("min", "max"),
            extreme -> Rel.Item.computing(Expression.aggregate(extreme, other.own())));
    return joined(
        block,
        exists,
        link,
        calls,
        Lists.map(calls, Rel.Item::column),
        filters,
        values ->
            Expression.call(
                "ifNull",
                Expression.call(
                    "or",
                    Lists.map(
                        values, value -> Expression.call(other.function(), value, other.outer()))),
                Expression.Constant.ZERO));
  }

  /** EXISTS is never NULL, and finds no NULL key, whatever {@code transform_null_in} says. */
  private static Expression asIn(Block block, Expression.Subquery exists, Correlation link) {
    List<ColumnId> own = Lists.map(link.keys(), Correlation.Link::own);
    List<ColumnId> tested = Lists.map(link.keys(), Correlation.Link::outer);
    Rel rows =
        link.rows(
            own.stream()
                .filter(key -> mayBeNull(link.inner(), key))
                .<Expression>map(key -> Expression.call("isNotNull", key))
                .toList());
    Rel.Derived written = (Rel.Derived) exists.source();
    Rel keys =
        written.with(
            written
                .subplan()
                .with(
                    List.of(
                        new Block(
                            link.inner()
                                .root()
                                .over(rows)
                                .withItems(Lists.map(own, Rel.Item::computing))))));
    Expression in =
        new Expression.Subquery(
            exists.ref().asIn(), List.of(Expression.tuple(tested)), keys, Choice.NONE);
    boolean bare =
        block.parts().stream().filter(part -> isIt(part, exists)).count() == 1
            && Lists.any(block.where(), condition -> isIt(condition, exists));
    return bare || tested.stream().noneMatch(key -> nullShows(block, key))
        ? in
        : Expression.cast(
            Expression.call("ifNull", in, Expression.Constant.ZERO), new DataType("UInt8"));
  }

  private static boolean nullShows(Block block, ColumnId column) {
    return mayBeNull(block, column) || column.type().isLowCardinality();
  }

  /** A subquery's column may come from the optional side of a join. */
  private static boolean mayBeNull(Block block, ColumnId column) {
    int position = block.joinKeys().position(column);
    return column.type().isNullable()
        || block.pads(position)
        || block.source(position) instanceof Rel.Derived;
  }

  private Block aggregate(Block block, Expression.Subquery scalar, Correlation link) {
    Rel.Aggregate aggregate = link.inner().find(Rel.Aggregate.class);
    List<Expression> items = link.inner().root().expressions();
    return !aggregatesNothingToNull
            || !link.others().isEmpty()
            || items.size() != 1
            || aggregate == null
            || !isSimpleAggregate(link.inner(), items.get(0))
        ? block
        : joined(
            block,
            scalar,
            link,
            aggregate.calls(),
            items,
            Lists.any(block.where(), filter -> isNullWith(filter, scalar)),
            values -> values.get(0));
  }

  /**
   * With the subquery as one more table, which has one row for each key. Its values are NULL for a
   * row without a group.
   *
   * @param dropsUnmatched whether WHERE drops such a row, so that an inner join will do
   */
  private Block joined(
      Block block,
      Expression.Subquery subquery,
      Correlation link,
      List<Rel.Item> calls,
      List<? extends Expression> values,
      boolean dropsUnmatched,
      Function<List<ColumnId>, Expression> instead) {
    List<ColumnId> keys = link.keys().stream().map(Correlation.Link::own).distinct().toList();
    List<Rel.Item> nullable =
        Lists.map(values, value -> Rel.Item.computing(Expression.call("toNullable", value)));
    Rel groups =
        Rel.Derived.over(
            new Rel.Project(
                new Rel.Aggregate(link.rows(List.of()), List.copyOf(keys), calls, null),
                Lists.concat(Lists.map(keys, Rel.Item::passing), nullable)),
            link.inner().source(0).subject());
    List<Expression> matches =
        Lists.map(link.keys(), key -> Expression.call("equals", key.outer(), key.own()));
    // A JOIN after a comma can keep the server from finding the comma's keys.
    boolean byComma = dropsUnmatched && Lists.any(block.joins(), join -> join.type().isCross());
    JoinType type = byComma ? JoinType.CROSS : dropsUnmatched ? JoinType.INNER : JoinType.LEFT;
    Block changed =
        block.withFrom(
            new Rel.Join(
                block.from(),
                groups,
                type,
                byComma ? List.of() : matches,
                subquery.site(),
                null,
                Choice.NONE));
    changed = byComma ? changed.withWhere(Lists.concat(matches, changed.where())) : changed;
    return saying(
        replacing(changed, subquery, instead.apply(Lists.map(nullable, Rel.Item::column))),
        subquery.site(),
        Phrase.DECORRELATED_TO_JOIN.of());
  }

  private static Block replacing(Block block, Expression.Subquery subquery, Expression instead) {
    return block.transform(part -> isIt(part, subquery) ? instead : part);
  }

  /** Its type can be Nullable, and it cannot throw for a key that no row asks for. */
  private static boolean isSimpleAggregate(Block inner, Expression item) {
    Expression call = item.bare() instanceof ColumnId column ? inner.callOf(column) : null;
    if (call == null) {
      return item.bare() instanceof Expression.Literal
          || (ARITHMETIC.contains(item.functionName())
              && item.arguments().stream().allMatch(operand -> isSimpleAggregate(inner, operand)));
    }
    boolean keepsType = call.functionName().matches("m(in|ax).*");
    return AGGREGATES.matcher(call.functionName()).matches()
        && call.operands().stream().allMatch(Movability::isFree)
        && !(keepsType
            && Movability.reads(
                call, type -> !type.isPlainKey() && !type.name().matches("(Nullable\\()?Float.*")));
  }

  private static boolean isNullWith(Expression value, Expression.Subquery scalar) {
    return isIt(value.bare(), scalar)
        || ((Correlation.compares(value) || ARITHMETIC.contains(value.functionName()))
            && value.arguments().stream().anyMatch(operand -> isNullWith(operand, scalar)));
  }
}
