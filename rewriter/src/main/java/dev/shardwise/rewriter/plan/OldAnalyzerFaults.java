package dev.shardwise.rewriter.plan;

import dev.shardwise.rewriter.scope.Block;
import dev.shardwise.rewriter.scope.BoundQuery;
import dev.shardwise.rewriter.scope.ColumnRef;
import dev.shardwise.rewriter.scope.Input;
import dev.shardwise.rewriter.scope.Membership;
import dev.shardwise.rewriter.scope.Names;
import dev.shardwise.rewriter.scope.Relation;
import dev.shardwise.rewriter.syntax.Clauses.Feature;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.syntax.Select.Place;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The {@link ShardFaults} that come from the way the old analyzer rewrites and sends text. */
record OldAnalyzerFaults(Context context, Block block) {
  static final String LOSES_CTES = "here the old analyzer does not send WITH to the shards";
  private static final String COPIES_IN =
      "the old analyzer would copy an IN of a filter into a joined subquery, and then refuse that";

  /** A fault of the whole SELECT, or null. */
  @Nullable String ofSelect(Input first) {
    if (SelfAliases.areExpandedTwice(block.select())) {
      return "the old analyzer would apply an alias twice, where it has the name of a column that it reads";
    }
    if (renamesAliasOfWith() && !KnownFaults.hasCapturedColumn(block)) {
      return "the old analyzer loses a column that gives an alias of WITH another name";
    }
    if (block.names().inheritsSubquery() && leavesSubqueryToShards()) {
      return "the old analyzer would copy a subquery of WITH into one that the shards run, and then refuse that";
    }
    if (block.inputs().stream()
        .filter(input -> isLeftToShards(input.relation()))
        .anyMatch(this::getsCopyOfIn)) {
      return COPIES_IN;
    }
    if (holdsUnusedCte()) {
      return "the old analyzer sends a CTE that a subquery defines and does not use, and may then refuse that";
    }
    if (namesAnInByPosition()) {
      return "the old analyzer would take an IN in a column that a later clause names by position for two different ones";
    }
    if (block.memberships().stream().anyMatch(this::mayReturnLowCardinality)) {
      return "on the shards, the old analyzer gives an IN on a LowCardinality column another type";
    }
    if (groupsByUnreadColumn()) {
      return "in a subquery, the old analyzer drops a key of GROUP BY ALL that nothing reads";
    }
    if (mayRepeatLabel()) {
      return "the old analyzer mixes up two result columns that have one label";
    }
    ShardFaults select = new ShardFaults(context, block);
    if (block.inputs().size() > 1 && select.hasWindow() && select.limitsBy()) {
      return "in a join, the old analyzer loses columns between a window function and LIMIT BY";
    }
    return new Namesakes(context, block).capturesQualifier(first)
        ? "the old analyzer would take another table's qualifier for the first table's name"
        : null;
  }

  /** Why this subquery on the right of a join cannot be made local, or null if it can. */
  @Nullable String ofLocalSubquery(Input right) {
    if (context.server.newAnalyzer() || !(right.relation() instanceof Relation.Derived)) {
      return null;
    }
    if (losesCtes(right)) {
      return LOSES_CTES;
    }
    return getsCopyOfIn(right) ? COPIES_IN : null;
  }

  /** Why this IN of a SELECT on the initiator must not be pushed down as it is, or null. */
  @Nullable String ofPushedIn(Membership in) {
    if (!context.server.pushesPredicatesAsText() || !(in.right() instanceof Relation.Derived)) {
      return null;
    }
    if (readsCte(in)) {
      return LOSES_CTES;
    }
    return block.names().inheritsSubquery() || holdsUnusedCte()
        ? "the old analyzer would send a subquery of WITH along, and then refuse that"
        : null;
  }

  private boolean readsCte(Membership in) {
    Stream<Relation> inside =
        context.blocks.stream()
            .filter(inner -> in.operand().span().contains(inner.clauses().span()))
            .flatMap(Context::relationsOf);
    return Stream.concat(Stream.of(in.right()), inside)
        .anyMatch(
            read ->
                read instanceof Relation.Derived derived
                    && derived.named()
                    && !derived.isViewFunction());
  }

  /** On one node, a result column that is an IN on a LowCardinality value has that wrapper too. */
  boolean mayReturnLowCardinality(Membership in) {
    return !context.server.newAnalyzer()
        && in.place() == Place.ITEM
        && context.isWholeStatement(block)
        && in.expr() instanceof Expr.In written
        && written.left().has(this::isLowCardinality);
  }

  private boolean isLowCardinality(Expr expr) {
    ColumnRef named = block.names().column(expr);
    return named != null && named.column().type().startsWith("LowCardinality");
  }

  /**
   * The old analyzer sends a subquery, or the first of several joins, without the WITH around it.
   */
  boolean losesCtes(Input right) {
    return !context.server.newAnalyzer()
        && right.relation() instanceof Relation.Derived derived
        && (block.inputs().size() > 2 || (derived.named() && !context.isOutermost(block)))
        && context.ctes().findAny().isPresent();
  }

  private boolean namesAnInByPosition() {
    if (!block.usesPositions()) {
      return false;
    }
    List<Expr> sorted = block.itemsSortedByPosition();
    return block.memberships().stream()
        .anyMatch(
            in ->
                in.inAggregate() || sorted.stream().anyMatch(item -> item.has(in.expr()::equals)));
  }

  private boolean renamesAliasOfWith() {
    Names names = block.names();
    boolean dropsRepeats =
        block.clauses().has(Feature.DISTINCT) || new ShardFaults(context, block).limitsBy();
    return block.select().items().stream()
        .anyMatch(
            item ->
                item instanceof Expr.Aliased aliased
                    && aliased.value() instanceof Expr.Name name
                    && names.isWithAlias(name.last())
                    && (names.isComputedAlias(name) || dropsRepeats));
  }

  private boolean leavesSubqueryToShards() {
    return Stream.concat(
            block.inputs().stream().map(Input::relation),
            block.memberships().stream().filter(in -> !in.global()).map(Membership::right))
        .anyMatch(this::isLeftToShards);
  }

  private boolean isLeftToShards(Relation right) {
    return right instanceof Relation.Derived && !context.readsShards(right);
  }

  /**
   * The old analyzer copies a filter, here or above, into a joined subquery that the shards run.
   */
  private boolean getsCopyOfIn(Input subquery) {
    Shards shards = new Shards(context, context.reach(block.inputs().get(0).relation()).sharded());
    Predicate<Membership> filters =
        in ->
            (in.place() == Place.WHERE || in.place() == Place.HAVING)
                && (context.readsShards(in.right()) || shards.sight(in.right()).needsInitiator());
    return block.memberships().stream()
            .filter(filters)
            .anyMatch(
                in ->
                    in.left().isEmpty()
                        || in.left().stream()
                            .anyMatch(column -> column == null || column.input().equals(subquery)))
        || context.blocks.stream()
            .filter(above -> above.memberships().stream().anyMatch(filters))
            .anyMatch(above -> context.readsFrom(above, block));
  }

  /** Nothing is known of the tables of such a CTE, since it is never resolved. */
  private boolean holdsUnusedCte() {
    return context.blocks.stream()
        .filter(
            inner ->
                !inner.equals(block) && block.clauses().span().contains(inner.clauses().span()))
        .flatMap(inner -> inner.clauses().ctes().stream())
        .map(cte -> cte.query().selects().get(0).clauses())
        .anyMatch(cte -> context.blocks.stream().noneMatch(any -> any.clauses().equals(cte)));
  }

  private boolean groupsByUnreadColumn() {
    if (!block.clauses().has(Feature.GROUP_BY_ALL)
        || context.isOutermost(block)
        || context.isInOperand(block)) {
      return false;
    }
    List<Block.Output> outputs = Objects.requireNonNullElse(block.outputs(), List.of());
    return context.blocks.stream()
        .filter(reader -> reader.inputs().stream().anyMatch(this::isThisSelect))
        .anyMatch(
            reader ->
                !context.isOutermost(reader)
                    || reader.inputs().size() > 1
                    || (reader.names().stars().isEmpty()
                        && !outputs.stream()
                            .map(Block.Output::name)
                            .allMatch(reader.names().mentioned()::contains)));
  }

  private boolean isThisSelect(Input input) {
    BoundQuery query = input.relation().query();
    return query != null && query.blocks().contains(block);
  }

  /** As in {@code SELECT a.cls, a.id AS cls}, or with a star for the first. */
  private boolean mayRepeatLabel() {
    Predicate<Expr> shadowed =
        expr ->
            expr instanceof Expr.Name name && !name.simple() && block.names().isAlias(name.last());
    return block.select().items().stream()
        .anyMatch(
            item ->
                item instanceof Expr.Aliased aliased
                    ? isInStar(aliased.alias())
                    : item.has(shadowed));
  }

  private boolean isInStar(String column) {
    return !block.names().stars().isEmpty() && !block.names().owners(column).isEmpty();
  }
}
