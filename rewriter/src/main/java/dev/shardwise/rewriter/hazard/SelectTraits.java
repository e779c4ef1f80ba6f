package dev.shardwise.rewriter.hazard;

import dev.shardwise.rewriter.bind.AliasColumn;
import dev.shardwise.rewriter.bind.BoundQuery.Role;
import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.Columns;
import dev.shardwise.rewriter.bind.LookupCall;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.bind.Scalar.Nature;
import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.dialect.Setting;
import dev.shardwise.rewriter.dialect.Trait;
import dev.shardwise.rewriter.layout.Lookups;
import dev.shardwise.rewriter.layout.Shards;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.ColumnId;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.JoinedAliases;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.ReadSet.Fact;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.syntax.Clauses.Feature;
import dev.shardwise.rewriter.syntax.Select.Place;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The traits of a SELECT as a whole, which the server's faults ask about. */
record SelectTraits(Context context, Block block) {
  private static final Pattern GIVES_COMPOSITE =
      Pattern.compile("group(uniq)?array.*|array|tuple|map|.+state");

  boolean has(Trait trait) {
    Rel.Source first = block.source(0);
    return switch (trait) {
      case FROM_SHARDED_TABLE -> first.isShardedTable();
      case FROM_MERGE_TABLE -> engine(first) instanceof Engine.Merge;
      case FROM_MATERIALIZED_VIEW ->
          first.isShardedTable()
              && Optional.ofNullable(engine(first)).filter(Engine::isMaterializedView).isPresent();
      case FROM_SHARDED_VIEW ->
          first.relation() instanceof Relation.View && first.reads().readsShards();
      case FROM_ONE_SHARD -> shards().count() <= 1;
      case FROM_TWO_LEVELS -> shards().presences().haveTwoLevels();
      case JOINS -> !block.joins().isEmpty();
      case JOINS_SEVERAL -> block.joins().size() > 1;
      case JOINS_WITHOUT_KEY ->
          IntStream.range(0, block.joins().size()).anyMatch(block.joinKeys()::readsOnlyItsLeft);
      case JOINS_SIFTED_DICTIONARY ->
          block.sources().stream()
                  .map(Rel.Source::reads)
                  .anyMatch(side -> side.readsShards() && side.has(Fact.SIFTS_DICTIONARY))
              && block.joinKeys().mayBeOfType(type -> type.isLowCardinality() || !type.isKnown());
      case PADS_FIRST_TABLE -> block.pads(0);
      case ARRAY_JOIN -> block.has(Rel.ArrayJoin.class);
      case BELOW_ARRAY_JOIN -> anyAbove(above -> above.has(Rel.ArrayJoin.class));
      case AGGREGATES -> block.aggregates();
      case GROUPS_BY_SEVERAL ->
          block.hasSubtotals()
              || (block.written() != null && block.written().has(Feature.GROUP_BY_ALL))
              || block.groupKeys().stream().mapToInt(key -> key.members().size()).sum() > 1;
      case SUBTOTALS -> block.hasSubtotals();
      case WINDOW -> block.has(Rel.Window.class);
      case WINDOW_WITHOUT_COLUMNS -> mayNeedNoColumn();
      case QUALIFY -> block.has(Rel.Filter.Clause.QUALIFY);
      case ORDER_BY -> block.has(Rel.Sort.class);
      case LIMIT_BY -> !block.limitBy().isEmpty();
      case ENDS_DISTINCT_ROWS_WITH_LIMIT_BY ->
          block.has(Rel.Distinct.class) && !block.limitBy().isEmpty() && !block.limits();
      case FILL -> block.fills();
      case JOIN_GET_DIFFERS -> joinGetDiffers();
      case OUTERMOST -> block.isOutermost();
      case WHOLE_STATEMENT -> block.isWholeStatement();
      case FILTERED -> !block.where().isEmpty() || !block.isOutermost();
      case MERGES_FILTERABLE_ROWS ->
          (block.has(Rel.Distinct.class) || block.has(Rel.Sort.class))
              && (!block.limits()
                  || Objects.requireNonNull(block.find(Rel.Limit.class)).kind()
                      == Rel.Limit.Kind.OFFSET);
      case RELABELS_FOR_A_READER ->
          block.role() == Role.TABLE
              && anyAbove(above -> above.written() != null)
              && labelsOverAColumnRead();
      case ON_READS_CTE ->
          Lists.any(
              block.ins(),
              in ->
                  in.ref().isIn(Place.ON)
                      && !in.isGlobal()
                      && in.source().reads().has(Fact.READS_CTE));
      case READS_ALIAS_COLUMN ->
          Lists.any(block.sources(), source -> reads(source, Column.Kind.ALIAS));
      case READS_ALIAS_COLUMN_OF_FIRST -> reads(first, Column.Kind.ALIAS);
      case READS_AMBIGUOUS_ALIAS_COLUMN ->
          has(Trait.READS_ALIAS_COLUMN) && readsAmbiguousAliasColumn();
      case JOINS_ON_ALIAS_COLUMN ->
          has(Trait.READS_ALIAS_COLUMN)
              && block.joins().stream()
                  .filter(join -> join.type().padsLeft() || join.type().padsRight())
                  .flatMap(join -> join.expressions().stream())
                  .anyMatch(
                      on ->
                          on.has(
                              part ->
                                  part instanceof ColumnId column && column.is(Column.Kind.ALIAS)));
      case JOIN_CHANGES_ALIAS_COLUMN -> new JoinedAliases(block).anyDiffersAfterJoins();
      case RECOMPUTES_ALIAS_COLUMN -> has(Trait.READS_ALIAS_COLUMN) && recomputesAliasColumn();
      case MERGES_BY_COMPOSITE_SCALAR ->
          block.stages().stream()
              .filter(stage -> stage instanceof Rel.Aggregate || stage instanceof Rel.Sort)
              .flatMap(stage -> stage.expressions().stream())
              .anyMatch(value -> value.has(SelectTraits::isCompositeScalar));
      case RETURNS_IN_OF_ARRAY_JOIN ->
          Lists.any(
              block.ins(),
              in -> in.ref().isInResultColumn() && in.source().reads().has(Fact.ARRAY_JOIN));
      case IN_RETURNS_LOW_CARDINALITY -> Lists.any(block.ins(), this::returnsLowCardinality);
      case IN_FILTERS_UNSHARDED_SUBQUERY ->
          IntStream.range(0, block.tables().size())
              .anyMatch(
                  at ->
                      block.source(at) instanceof Rel.Derived side
                          && !side.isView()
                          && !side.reads().readsShards()
                          && isFilteredByIn(at));
      case ANY_WITH_SHADOWS_COLUMN -> context.bound().withHidesColumn();
      case CTES -> context.bound().withItems().anyMatch(item -> item.value() == null);
      case SEPARATE_SNAPSHOTS -> !context.server().readsOneSnapshot();
      case SKIPS_SHARDS -> context.settings().mayBeOn(Setting.OPTIMIZE_SKIP_UNUSED_SHARDS);
      case PREDICATES_PUSHED_AS_TEXT -> context.server().pushesPredicatesAsText();
      default -> {
        // One node itself gets that wrong, and so the unparser must not put it right.
        BoundSelect select =
            trait == Trait.DEDUPLICATES_REPEATED_LABEL && block.role() != Role.IN_OPERAND
                ? block.origin()
                : block.written();
        yield select != null && new WrittenTraits(context, block, select).has(trait);
      }
    };
  }

  private static @Nullable Engine engine(Rel.Source source) {
    Table table = source instanceof Rel.Scan scan ? scan.relation().table() : null;
    return table == null ? null : table.engine();
  }

  private Shards shards() {
    return Shards.of(context, block.source(0));
  }

  /** The server gives its expression the column's name for an alias. */
  private boolean readsAmbiguousAliasColumn() {
    BoundSelect select = block.written();
    List<ColumnId> read =
        block.sources().stream().flatMap(source -> source.outputs().stream()).toList();
    return read.stream()
        .filter(column -> column.is(Column.Kind.ALIAS))
        .anyMatch(
            column ->
                read.stream()
                        .anyMatch(
                            other -> !other.equals(column) && other.name().equals(column.name()))
                    || (select != null && select.hasAlias(column.name()))
                    || Lists.any(
                        block.items(),
                        item ->
                            item.column().name().equals(column.name())
                                && !column.equals(item.value().column())));
  }

  /** Any call on just the columns of its expression may be that expression. */
  private boolean recomputesAliasColumn() {
    Set<Set<String>> behindAliases =
        block.sources().stream()
            .flatMap(source -> source.outputs().stream())
            .filter(column -> column.is(Column.Kind.ALIAS))
            .map(ColumnId::bound)
            .filter(Objects::nonNull)
            .map(column -> Set.copyOf(AliasColumn.mayRead(column)))
            .collect(Collectors.toSet());
    Predicate<Expression> mayBeOne =
        part ->
            part instanceof Expression.Call call
                && call.nature() == Nature.DETERMINISTIC
                && behindAliases.contains(Set.copyOf(Lists.map(part.columns(), ColumnId::name)));
    return Lists.any(block.afterWhere(), value -> value.has(mayBeOne));
  }

  /** The server sends a number or a string as a literal, and anything else by a name. */
  private static boolean isCompositeScalar(Expression part) {
    if (!(part instanceof Expression.Subquery one
        && one.ref().isScalar()
        && one.source() instanceof Rel.Derived rows)) {
      return false;
    }
    Block select = rows.subplan().first();
    return select.items().size() > 1
        || select.computes(value -> GIVES_COMPOSITE.matcher(value.functionName()).matches());
  }

  private boolean joinGetDiffers() {
    List<LookupCall> calls = block.lookups().stream().filter(LookupCall::readsJoinTable).toList();
    Lookups lookups = shards().lookups();
    return lookups.split(calls) != null || lookups.needOfInitiator(calls) != null;
  }

  /** The server leaves out of a subquery the columns that nothing reads. */
  private boolean mayNeedNoColumn() {
    Rel.Window window = block.find(Rel.Window.class);
    Predicate<Expression> readsColumn =
        part ->
            part instanceof Expression.Opaque
                || (part instanceof ColumnId && definitionOf(part) == null);
    return window != null
        && !block.aggregates()
        && window.calls().stream().anyMatch(call -> call.value().isConstant())
        && (block.role() == Role.TABLE
            || !Lists.any(block.items(), item -> holds(item.value(), readsColumn)));
  }

  /** Whether the test holds for a part of it, also inside its aggregates and windows. */
  boolean holds(Expression value, Predicate<Expression> test) {
    return value.has(
        part -> {
          Expression call = definitionOf(part);
          return test.test(part) || (call != null && holds(call, test));
        });
  }

  private @Nullable Expression definitionOf(Expression part) {
    return part instanceof ColumnId column && column.table() == null ? block.callOf(column) : null;
  }

  /** Whether the test holds for a SELECT that has this one in its FROM, at any depth. */
  private boolean anyAbove(Predicate<Block> test) {
    Set<Block> seen = new HashSet<>(context.readersOf(block));
    Deque<Block> next = new ArrayDeque<>(seen);
    while (!next.isEmpty()) {
      Block above = next.pop();
      if (test.test(above)) {
        return true;
      }
      context.readersOf(above).stream().filter(seen::add).forEach(next::add);
    }
    return false;
  }

  private boolean labelsOverAColumnRead() {
    Rel.Source first = block.source(0);
    if (block.hasUnknownColumns() || first.subject().declared() == null) {
      return Lists.any(
          block.items(),
          item -> item.value() instanceof Expression.Named && item.value().column() == null);
    }
    return Lists.any(
        block.items(),
        item ->
            first.outputs().stream()
                .anyMatch(
                    read ->
                        read.name().equals(item.column().name())
                            && !read.equals(item.value().column())));
  }

  /** On one node, a result column that is an IN on a LowCardinality value has that wrapper too. */
  boolean returnsLowCardinality(Expression.Subquery in) {
    return in.ref().isIn(Place.ITEM)
        && holds(in, part -> part instanceof ColumnId column && column.type().isLowCardinality());
  }

  /**
   * Whether an IN of a filter, here or above, that needs the initiator may be on the columns of
   * that table.
   */
  boolean isFilteredByIn(int position) {
    Shards shards = shards();
    Predicate<Expression.Subquery> filters =
        in ->
            in.ref().filters()
                && (in.source().reads().readsShards()
                    || shards.visibility(in.source()).needsInitiator());
    Predicate<Expression> mayBeItsColumn =
        member ->
            !(member.bare() instanceof ColumnId column)
                || List.of(-1, position).contains(block.joinKeys().position(column));
    return block.ins().stream()
            .filter(filters)
            .anyMatch(in -> in.ref().isExists() || in.left().stream().anyMatch(mayBeItsColumn))
        || anyAbove(above -> above.ins().stream().anyMatch(filters));
  }

  /** Whether the SELECT may read a column of that kind. */
  static boolean reads(Rel.Source source, Column.Kind kind) {
    Columns declared = source instanceof Rel.Scan scan ? scan.ref().declared() : null;
    return declared != null
        && declared.any(column -> column.kind() == kind)
        && source.outputs().stream().anyMatch(column -> column.is(kind));
  }
}
