package dev.shardwise.rewriter.hazard;

import dev.shardwise.rewriter.bind.BoundQuery;
import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.Input;
import dev.shardwise.rewriter.bind.InputColumn;
import dev.shardwise.rewriter.bind.Membership;
import dev.shardwise.rewriter.bind.Output;
import dev.shardwise.rewriter.bind.Referent;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.bind.Scalar;
import dev.shardwise.rewriter.bind.Scalar.Nature;
import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.dialect.Trait;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.syntax.Clauses.Feature;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.syntax.Join;
import dev.shardwise.rewriter.syntax.SetOperation;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The traits of the user's text for a SELECT. The unparser's text has none of them. */
record WrittenTraits(Context context, Block block, BoundSelect select) {
  boolean has(Trait trait) {
    return switch (trait) {
      case POSITIONS -> select.keys().usePositions();
      case POSITION_OVER_ALIAS ->
          Lists.any(select.items(), this::readsAlias)
              && select.keys().itemsNamedByPosition().stream().anyMatch(this::readsAlias);
      case READS_FULL_KEY_BOTH_WAYS -> readsFullKeyBothWays();
      case REUSES_SELF_ALIAS -> select.scalars().stream().anyMatch(WrittenTraits::reusesSelfAlias);
      case REPEATS_CIRCULAR_ALIAS ->
          Lists.any(
              select.items(),
              item -> item.written() instanceof Expr.Name && item.has(WrittenTraits::closesCircle));
      case LABELS_TWO_COLUMNS_ALIKE ->
          (select.repeatsLabel() && labelsTwoColumnsAlike()) || computesFromNamesakes();
      case CROSS_JOIN_AWAITS_WHERE -> CrossJoins.filterMustStayLate(block, select);
      case REPEATS_LABEL -> mayRepeatLabel();
      case DEDUPLICATES_REPEATED_LABEL ->
          select.query().branches().size() > 1
              && select.query().first().equals(select)
              && select.repeatsLabel()
              && deduplicatesUnlikeColumns();
      case SHADOWS_FIRST_TABLE ->
          first().columns() != null
              && Objects.requireNonNull(first().columns()).all().stream()
                  .map(Column::name)
                  .anyMatch(select::hasAlias);
      case WITH_SHADOWS_COLUMN -> select.withHidesColumn();
      case RENAMES_WITH_ALIAS ->
          Lists.any(
              select.items(),
              item ->
                  item instanceof Scalar.Alias alias
                      && alias.value() instanceof Scalar.Alias inner
                      && alias.defines()
                      && inner.item() != null);
      case FIRST_TABLE_CAPTURES_QUALIFIER -> Lists.any(select.inputs(), this::hasNameOfFirstTable);
      case TIED_NAME -> select.hasTiedName();
      case UNREAD_GROUP -> groupsByUnreadColumn();
      case SUBQUERY_NAMED_BY_POSITION -> select.keys().usePositions() && namesSubqueryByPosition();
      default -> throw new IllegalArgumentException(trait + " is no trait of a SELECT");
    };
  }

  private Input first() {
    return select.inputs().get(0);
  }

  /** Whether it computes something from another alias, as the merged key of a FULL JOIN is. */
  private boolean readsAlias(Scalar item) {
    Scalar value = item instanceof Scalar.Alias alias ? alias.value() : item;
    return !(value instanceof Scalar.Reference)
        && value.has(
            part ->
                part.is(Scalar.Call.EITHER)
                    || isMergedKey(part)
                    || (part instanceof Scalar.Alias inner
                        && (inner.column() == null || select.owners(inner.name()) > 0)));
  }

  private boolean isMergedKey(Scalar part) {
    return part instanceof Scalar.Reference name
        && name.referent() instanceof Referent.UsingKey key
        && name.select().joins().get(key.join()).type().kind() == Join.Kind.FULL;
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
        && !later.equals(first())
        && ((qualifier.equals(first().tableName()) && !later.relation().equals(first().relation()))
            || (first().relation() instanceof Relation.Sharded sharded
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
      InputColumn column = outputs.get(at).column();
      if (earlier != null && (column == null || !column.equals(earlier.column()))) {
        return false;
      }
    }
    return true;
  }

  private boolean labelsTwoColumnsAlike() {
    Map<String, Set<Optional<InputColumn>>> byLabel =
        Objects.requireNonNull(select.outputs()).stream()
            .filter(output -> !output.label().isEmpty())
            .collect(
                Collectors.groupingBy(
                    Output::label,
                    Collectors.mapping(
                        one -> Optional.ofNullable(one.column()), Collectors.toSet())));
    return byLabel.values().stream().anyMatch(columns -> columns.size() > 1);
  }

  private boolean readsFullKeyBothWays() {
    if (select.joins().size() != 1 || select.joins().get(0).type().kind() != Join.Kind.FULL) {
      return false;
    }
    List<Output> outputs = Objects.requireNonNullElse(select.outputs(), List.of());
    for (String key : select.usingNames()) {
      boolean left =
          outputs.stream().anyMatch(one -> new InputColumn(first(), key).equals(one.column()));
      boolean merged =
          select.stars().stream().anyMatch(star -> star.written().qualifier().isEmpty())
              || Lists.any(
                  select.references(),
                  name -> name.referent().equals(new Referent.UsingKey(key, 0)));
      if (left && merged) {
        return true;
      }
    }
    return false;
  }

  /** Whether it gives an alias such as {@code id + 1 AS id} a second one, or aggregates it. */
  private static boolean reusesSelfAlias(Scalar part) {
    boolean renames =
        part instanceof Scalar.Alias alias && alias.defines() && isSelfAlias(alias.value());
    return renames
        || (part instanceof Scalar.Call call
            && call.nature() == Nature.AGGREGATE
            && call.has(WrittenTraits::isSelfAlias));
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

  private boolean namesSubqueryByPosition() {
    return select.memberships().stream()
            .flatMap(in -> in.uses().stream())
            .anyMatch(Membership.Use::inAggregate)
        || select.keys().itemsSortedByPosition().stream()
            .anyMatch(
                item ->
                    (item instanceof Scalar.Alias && shardsReadScalarOf(item))
                        || item.has(
                            part ->
                                part instanceof Membership
                                    || (part instanceof Scalar.Alias alias
                                        && alias.item() != null
                                        && alias.value() instanceof Scalar.Subquery)));
  }

  private boolean shardsReadScalarOf(Scalar item) {
    Predicate<Scalar> holdsScalar = part -> part.has(Scalar.Subquery.class::isInstance);
    return block.aggregates()
        ? item.has(
            part ->
                part instanceof Scalar.Call call
                    && call.nature() == Scalar.Nature.AGGREGATE
                    && holdsScalar.test(part))
        : holdsScalar.test(item);
  }
}
