package dev.shardwise.rewriter.distribute;

import dev.shardwise.rewriter.bind.BoundQuery;
import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.ColumnId;
import dev.shardwise.rewriter.bind.Columns;
import dev.shardwise.rewriter.bind.Input;
import dev.shardwise.rewriter.bind.JoinStep;
import dev.shardwise.rewriter.bind.LookupCall;
import dev.shardwise.rewriter.bind.Membership;
import dev.shardwise.rewriter.bind.Output;
import dev.shardwise.rewriter.bind.Reach;
import dev.shardwise.rewriter.bind.Referent;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.bind.Scalar;
import dev.shardwise.rewriter.bind.Scalar.Nature;
import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.dialect.Setting;
import dev.shardwise.rewriter.dialect.Trait;
import dev.shardwise.rewriter.syntax.Clauses.Feature;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.syntax.Join;
import dev.shardwise.rewriter.syntax.Select.Place;
import dev.shardwise.rewriter.syntax.SetOperation;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The traits of a SELECT as a whole, which the server's faults ask about. */
record SelectTraits(Context context, BoundSelect select, Input first) {
  boolean has(Trait trait) {
    return switch (trait) {
      case FROM_MERGE_TABLE ->
          first.relation().table() != null
              && first.relation().table().engine() instanceof Engine.Merge;
      case FROM_MATERIALIZED_VIEW ->
          first.relation() instanceof Relation.Sharded sharded
              && sharded.table() != null
              && sharded.table().engine().isMaterializedView();
      case FROM_SHARDED_VIEW ->
          first.relation() instanceof Relation.View && first.relation().reach().readsShards();
      case FROM_ONE_SHARD -> shards().count() <= 1;
      case FROM_TWO_LEVELS -> shards().presences().haveTwoLevels();
      case JOINS -> !select.joins().isEmpty();
      case JOINS_SEVERAL -> select.joins().size() > 1;
      case JOINS_WITHOUT_KEY -> select.joins().stream().anyMatch(JoinStep::readsOnlyItsLeft);
      case JOINS_SIFTED_DICTIONARY ->
          select.inputs().stream()
                  .map(input -> input.relation().reach())
                  .anyMatch(side -> side.readsShards() && side.has(Reach.Fact.SIFTS_DICTIONARY))
              && select.keys().joinOn(type -> type.isLowCardinality() || !type.isKnown());
      case PADS_FIRST_TABLE -> select.joins().stream().anyMatch(JoinStep::padsLeft);
      case ARRAY_JOIN -> hasArrayJoin(select);
      case BELOW_ARRAY_JOIN -> anyAbove(SelectTraits::hasArrayJoin);
      case AGGREGATES -> select.aggregates();
      case SUBTOTALS -> select.has(Feature.SUBTOTALS);
      case WINDOW -> select.calls(Nature.WINDOW);
      case WINDOW_WITHOUT_COLUMNS -> select.calls(Nature.WINDOW) && mayNeedNoColumn();
      case QUALIFY -> select.has(Feature.QUALIFY);
      case ORDER_BY -> select.has(Feature.ORDER_BY);
      case LIMIT_BY ->
          !select.in(Place.LIMIT_BY).isEmpty() || !select.in(Place.DISTINCT_ON).isEmpty();
      case FILL -> select.has(Feature.FILL);
      case POSITIONS -> select.keys().usePositions();
      case JOIN_GET_DIFFERS -> joinGetDiffers();
      case OUTERMOST -> select.isOutermost();
      case WHOLE_STATEMENT -> select.isWholeStatement();
      case FILTERED -> !select.filters().isEmpty() || !select.isOutermost();
      case GUARDED_CONDITION -> context.writes() && Totality.mayBeGuarded(select);
      case POSITION_OVER_ALIAS ->
          select.items().stream().anyMatch(this::readsAlias)
              && (select.keys().itemsSortedByPosition().stream().anyMatch(this::readsAlias)
                  || select.keys().itemsGroupedByPosition().stream()
                      .anyMatch(item -> readsAlias(item) && !select.keys().isRedundant(item)));
      case ON_READS_CTE ->
          select.memberships().stream()
              .anyMatch(in -> in.isIn(Place.ON) && in.right().reach().has(Reach.Fact.READS_CTE));
      case QUALIFIES_BY_ALIAS ->
          select.references().stream()
              .map(Scalar.Reference::written)
              .anyMatch(name -> !name.simple() && select.hasAlias(name.parts().get(0)));
      case READS_FULL_KEY_BOTH_WAYS -> readsFullKeyBothWays();
      case REUSES_SELF_ALIAS -> computes(this::reusesSelfAlias);
      case REPEATS_CIRCULAR_ALIAS ->
          select.items().stream()
              .anyMatch(
                  item ->
                      item.written() instanceof Expr.Name && item.has(SelectTraits::closesCircle));
      case LABELS_TWO_COLUMNS_ALIKE ->
          (select.repeatsLabel() && labelsTwoColumnsAlike()) || computesFromNamesakes();
      case CROSS_JOIN_AWAITS_WHERE -> CrossJoins.filterMustStayLate(select);
      case REPEATS_LABEL -> mayRepeatLabel();
      case DEDUPLICATES_REPEATED_LABEL ->
          select.query().branches().size() > 1
              && select.query().first().equals(select)
              && select.repeatsLabel()
              && deduplicatesUnlikeColumns();
      case SHADOWS_FIRST_TABLE -> anyColumn(first, column -> select.hasAlias(column.name()));
      case SHADOWS_ANY_TABLE ->
          select.mentioned().stream()
              .anyMatch(name -> select.hasAlias(name) && select.owners(name) > 0);
      case RELABELS_FOR_A_READER -> !select.query().readers().isEmpty() && labelsOverAColumnRead();
      case MERGES_FILTERABLE_ROWS ->
          (select.has(Feature.DISTINCT) || select.has(Feature.ORDER_BY))
              && (!select.has(Feature.LIMIT) || select.has(Feature.LONE_OFFSET));
      case WITH_SHADOWS_COLUMN ->
          select.inputs().stream().anyMatch(input -> !select.hiddenByWith(input).isEmpty());
      case RENAMES_WITH_ALIAS ->
          select.items().stream()
              .anyMatch(
                  item ->
                      item instanceof Scalar.Alias alias
                          && alias.value() instanceof Scalar.Alias inner
                          && alias.defines()
                          && inner.item() != null);
      case FIRST_TABLE_CAPTURES_QUALIFIER ->
          select.inputs().stream().anyMatch(this::hasNameOfFirstTable);
      case TIED_NAME -> select.hasTiedName();
      case UNREAD_GROUP -> groupsByUnreadColumn();
      case READS_ALIAS_COLUMN -> select.inputs().stream().anyMatch(this::readsAliasColumn);
      case READS_ALIAS_COLUMN_OF_FIRST -> readsAliasColumn(first);
      case READS_AMBIGUOUS_ALIAS_COLUMN ->
          select.inputs().stream()
              .flatMap(input -> read(input, Column.Kind.ALIAS))
              .anyMatch(name -> select.owners(name) > 1 || select.hasAlias(name));
      case JOINS_ON_ALIAS_COLUMN ->
          select.joins().stream()
              .filter(step -> step.padsLeft() || step.padsRight())
              .flatMap(step -> step.conditions().stream())
              .anyMatch(
                  on ->
                      on.has(part -> part.column() != null && part.column().is(Column.Kind.ALIAS)));
      case IN_NAMED_BY_POSITION ->
          select.keys().usePositions()
              && select.memberships().stream().anyMatch(this::isNamedByPosition);
      case RETURNS_IN_OF_ARRAY_JOIN ->
          select.memberships().stream()
              .anyMatch(
                  in -> in.isInResultColumn() && in.right().reach().has(Reach.Fact.ARRAY_JOIN));
      case IN_RETURNS_LOW_CARDINALITY ->
          select.memberships().stream().anyMatch(SelectTraits::returnsLowCardinality);
      case IN_FILTERS_UNSHARDED_SUBQUERY ->
          select.inputs().stream()
              .filter(input -> input.relation().query() != null)
              .filter(input -> !(input.relation() instanceof Relation.View))
              .anyMatch(input -> !input.relation().reach().readsShards() && isFilteredByIn(input));
      case IN_STANDS_IN_ON -> context.hasInInOn();
      case ANY_WITH_SHADOWS_COLUMN -> context.withShadowsColumn();
      case CTES -> !context.cteNames().isEmpty();
      case SEPARATE_SNAPSHOTS -> !context.server().readsOneSnapshot();
      case SKIPS_SHARDS -> context.settings().mayBeOn(Setting.OPTIMIZE_SKIP_UNUSED_SHARDS);
      case PREDICATES_PUSHED_AS_TEXT -> context.server().pushesPredicatesAsText();
      default -> throw new IllegalArgumentException(trait + " is no trait of a SELECT");
    };
  }

  private Shards shards() {
    return Shards.of(context, Stream.of(first.relation()));
  }

  private boolean joinGetDiffers() {
    List<LookupCall> calls =
        select.lookups().stream()
            .filter(call -> call.written().name().matches("(?i)joinGet.*"))
            .toList();
    Lookups lookups = shards().lookups();
    return lookups.split(calls) != null || lookups.needOfInitiator(calls) != null;
  }

  private boolean computes(Predicate<Scalar> test) {
    return select.scalars().stream().anyMatch(test);
  }

  /** The server leaves out of a subquery the columns that nothing reads. */
  private boolean mayNeedNoColumn() {
    Predicate<Scalar> readsColumn =
        part -> part instanceof Scalar.Reference || part instanceof Scalar.Star;
    return !select.aggregates()
        && computes(
            part ->
                part instanceof Scalar.Call call
                    && call.nature() == Nature.WINDOW
                    && !call.has(readsColumn))
        && (select.query().role() == BoundQuery.Role.TABLE
            || select.items().stream().noneMatch(item -> item.has(readsColumn)));
  }

  private static boolean hasArrayJoin(BoundSelect any) {
    return !any.in(Place.ARRAY_JOIN).isEmpty();
  }

  /** Whether the test holds for a SELECT that has this one in its FROM, at any depth. */
  private boolean anyAbove(Predicate<BoundSelect> test) {
    Set<BoundSelect> seen = new HashSet<>(select.query().readers());
    Deque<BoundSelect> next = new ArrayDeque<>(seen);
    while (!next.isEmpty()) {
      BoundSelect above = next.pop();
      if (test.test(above)) {
        return true;
      }
      above.query().readers().stream().filter(seen::add).forEach(next::add);
    }
    return false;
  }

  /** Whether it computes something from another alias, as the merged key of a FULL JOIN is. */
  private boolean readsAlias(Scalar item) {
    return item instanceof Scalar.Alias alias
        && !(alias.value() instanceof Scalar.Reference)
        && alias
            .value()
            .has(
                part ->
                    part.is(Scalar.Call.EITHER)
                        || isMergedKey(part)
                        || (part instanceof Scalar.Alias inner
                            && (inner.column() == null || select.owners(inner.name()) > 0)));
  }

  private boolean isMergedKey(Scalar part) {
    return part instanceof Scalar.Reference name
        && name.referent() instanceof Referent.UsingKey key
        && name.select().joins().get(key.join()).kind() == Join.Kind.FULL;
  }

  /** {@code x + 1, t.x + 1}, where the two names differ in meaning but not in a label. */
  private boolean computesFromNamesakes() {
    Map<List<String>, Set<List<Referent>>> meanings = new HashMap<>();
    for (Scalar item : select.items()) {
      if (!(item instanceof Scalar.Alias || item instanceof Scalar.Reference)) {
        List<Scalar.Reference> names = item.references();
        meanings
            .computeIfAbsent(
                names.stream().map(name -> name.written().last()).toList(), key -> new HashSet<>())
            .add(names.stream().map(Scalar.Reference::referent).toList());
      }
    }
    return meanings.values().stream().anyMatch(referents -> referents.size() > 1);
  }

  /** A shard that passes the query on knows the first table by the name of its remote one. */
  private boolean hasNameOfFirstTable(Input later) {
    String qualifier = later.qualifier();
    return qualifier != null
        && !later.equals(first)
        && ((qualifier.equals(first.tableName()) && !later.relation().equals(first.relation()))
            || (first.relation() instanceof Relation.Sharded sharded
                && sharded.distributed() != null
                && sharded.distributed().engine() instanceof Engine.Distributed engine
                && qualifier.equals(engine.local().table())
                && !(context.stored(sharded.distributed()).engine() instanceof Engine.Plain)));
  }

  /**
   * One column twice is harmless in the branches whose rows are returned: all those of a UNION, and
   * the first of INTERSECT and EXCEPT.
   */
  private boolean deduplicatesUnlikeColumns() {
    BoundQuery query = select.query();
    return (query.deduplicates(SetOperation.Kind.UNION)
            && !query.branches().stream().allMatch(this::repeatsTheSameColumns))
        || (labelsTwoColumnsAlike()
            && Arrays.stream(SetOperation.Kind.values()).anyMatch(query::deduplicates));
  }

  /** Whether the branch has one column in all the places that share a label in this SELECT. */
  private boolean repeatsTheSameColumns(BoundSelect branch) {
    List<Output> labels = Objects.requireNonNull(select.outputs());
    List<Output> outputs = branch.outputs();
    if (outputs == null || outputs.size() != labels.size()) {
      return false;
    }
    Map<String, Output> firsts = new HashMap<>();
    for (int at = 0; at < labels.size(); at++) {
      String label = labels.get(at).label();
      Output earlier = label.isEmpty() ? null : firsts.putIfAbsent(label, outputs.get(at));
      ColumnId column = outputs.get(at).column();
      if (earlier != null && (column == null || !column.equals(earlier.column()))) {
        return false;
      }
    }
    return true;
  }

  private boolean labelsTwoColumnsAlike() {
    Map<String, Set<Optional<ColumnId>>> byLabel =
        Objects.requireNonNull(select.outputs()).stream()
            .filter(output -> !output.label().isEmpty())
            .collect(
                Collectors.groupingBy(
                    Output::label,
                    Collectors.mapping(
                        one -> Optional.ofNullable(one.column()), Collectors.toSet())));
    return byLabel.values().stream().anyMatch(columns -> columns.size() > 1);
  }

  private boolean labelsOverAColumnRead() {
    List<Output> outputs = select.outputs();
    if (outputs == null || first.columns() == null) {
      return select.items().stream()
          .anyMatch(
              item ->
                  item instanceof Scalar.Alias alias
                      && !(alias.value() instanceof Scalar.Reference));
    }
    Set<ColumnId> read = new HashSet<>(select.columnsRead(first));
    return outputs.stream()
        .anyMatch(
            output -> {
              ColumnId namesake = new ColumnId(first, output.label());
              return read.contains(namesake) && !namesake.equals(output.column());
            });
  }

  private boolean readsFullKeyBothWays() {
    if (select.joins().size() != 1 || select.joins().get(0).kind() != Join.Kind.FULL) {
      return false;
    }
    List<Output> outputs = Objects.requireNonNullElse(select.outputs(), List.of());
    for (String key : select.usingNames()) {
      boolean left =
          outputs.stream().anyMatch(one -> new ColumnId(first, key).equals(one.column()));
      boolean merged =
          select.stars().stream().anyMatch(star -> star.written().qualifier().isEmpty())
              || select.references().stream()
                  .anyMatch(name -> name.referent().equals(new Referent.UsingKey(key, 0)));
      if (left && merged) {
        return true;
      }
    }
    return false;
  }

  /** Whether it gives an alias such as {@code id + 1 AS id} a second one, or aggregates it. */
  private boolean reusesSelfAlias(Scalar part) {
    boolean renames =
        part instanceof Scalar.Alias alias && alias.defines() && isSelfAlias(alias.value());
    return renames
        || (part instanceof Scalar.Call call
            && call.nature() == Nature.AGGREGATE
            && call.has(SelectTraits::isSelfAlias));
  }

  private static boolean isSelfAlias(Scalar use) {
    return use instanceof Scalar.Alias alias
        && !alias.defines()
        && !(alias.value() instanceof Scalar.Reference)
        && alias.value().references().stream()
            .anyMatch(name -> name.written().last().equals(alias.name()));
  }

  private static boolean closesCircle(Scalar part) {
    return part.is(Scalar.Call.EITHER) && part.operands().size() == 1;
  }

  private boolean mayRepeatLabel() {
    Predicate<Expr> shadowed =
        expr -> expr instanceof Expr.Name name && !name.simple() && select.hasAlias(name.last());
    return select.items().stream()
        .map(Scalar::written)
        .anyMatch(
            item ->
                item instanceof Expr.Aliased aliased
                    ? !select.stars().isEmpty() && select.owners(aliased.alias()) > 0
                    : item.has(shadowed));
  }

  private boolean groupsByUnreadColumn() {
    if (!select.has(Feature.GROUP_BY_ALL)) {
      return false;
    }
    List<Output> outputs = Objects.requireNonNullElse(select.outputs(), List.of());
    return select.query().readers().stream()
        .anyMatch(
            reader ->
                !reader.isOutermost()
                    || reader.inputs().size() > 1
                    || (reader.stars().isEmpty()
                        && !outputs.stream()
                            .map(Output::label)
                            .allMatch(reader.mentioned()::contains)));
  }

  private boolean isNamedByPosition(Membership in) {
    return in.uses().stream().anyMatch(Membership.Use::inAggregate)
        || select.keys().itemsSortedByPosition().stream().anyMatch(item -> item.has(in::equals));
  }

  /** On one node, a result column that is an IN on a LowCardinality value has that wrapper too. */
  static boolean returnsLowCardinality(Membership in) {
    return in.isIn(Place.ITEM)
        && in.has(part -> part.column() != null && part.column().type().isLowCardinality());
  }

  /** Whether an IN of a filter, here or above, that needs the initiator may be on its columns. */
  boolean isFilteredByIn(Input subquery) {
    Shards shards = shards();
    Predicate<Membership> filters =
        in ->
            (in.isIn(Place.WHERE) || in.isIn(Place.HAVING))
                && (in.right().reach().readsShards() || shards.sight(in.right()).needsInitiator());
    Predicate<Scalar> mayBeItsColumn =
        member -> member.column() == null || member.column().input().equals(subquery);
    return select.memberships().stream()
            .filter(filters)
            .anyMatch(in -> in.isExists() || in.left().stream().anyMatch(mayBeItsColumn))
        || anyAbove(above -> above.memberships().stream().anyMatch(filters));
  }

  private boolean readsAliasColumn(Input input) {
    return read(input, Column.Kind.ALIAS).findAny().isPresent();
  }

  /** The columns of that kind that the SELECT may read. */
  Stream<String> read(Input input, Column.Kind kind) {
    Columns columns = input.columns();
    return columns == null
        ? Stream.empty()
        : columns.all().stream()
            .filter(column -> column.kind() == kind && select.mentioned().contains(column.name()))
            .map(Column::name);
  }

  private static boolean anyColumn(Input input, Predicate<Column> test) {
    Columns columns = input.columns();
    return columns != null && columns.all().stream().anyMatch(test);
  }
}
