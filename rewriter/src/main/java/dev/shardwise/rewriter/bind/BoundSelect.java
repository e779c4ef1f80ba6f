package dev.shardwise.rewriter.bind;

import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.syntax.Clauses.Feature;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.syntax.Select;
import dev.shardwise.rewriter.syntax.Select.Place;
import dev.shardwise.rewriter.text.Span;
import dev.shardwise.rewriter.text.Tokens;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One SELECT, with every name resolved. Only the binder changes it. */
public final class BoundSelect {
  private final Select written;
  private final BoundQuery query;
  final List<Input> inputs = new ArrayList<>(2);
  final List<JoinStep> joins = new ArrayList<>(1);
  final Map<Place, List<Scalar>> clauses = new EnumMap<>(Place.class);
  final List<Scalar> scalars = new ArrayList<>();
  final List<Scalar.Reference> references = new ArrayList<>();
  final List<Scalar.Star> stars = new ArrayList<>(0);
  final List<Membership> memberships = new ArrayList<>(1);
  final List<Scalar.Subquery> subqueries = new ArrayList<>(0);
  final List<LookupCall> lookups = new ArrayList<>(0);
  final Set<BoundSelect> correlations = new LinkedHashSet<>(0);
  final Set<Scalar.Nature> natures = EnumSet.noneOf(Scalar.Nature.class);
  List<WithItem> with = List.of();
  @Nullable Environment withAliases;
  private @Nullable Scope scope;
  private @Nullable Labels labels;
  private @Nullable Set<String> mentioned;

  BoundSelect(Select written, BoundQuery query) {
    this.written = written;
    this.query = query;
  }

  public Select written() {
    return written;
  }

  /** The query that it is, or is a branch of. */
  public BoundQuery query() {
    return query;
  }

  public Text text() {
    return query.text();
  }

  public boolean has(Feature feature) {
    return written.clauses().has(feature);
  }

  /** The items of its own WITH clause, in order. */
  public List<WithItem> with() {
    return with;
  }

  /** The tables of FROM, from left to right. */
  public List<Input> inputs() {
    return inputs;
  }

  public List<JoinStep> joins() {
    return joins;
  }

  /**
   * The columns of that table that it may read: also one whose name it uses for another table's.
   */
  public List<String> columnsRead(Input input) {
    Columns columns = input.columns();
    Set<String> names = new LinkedHashSet<>();
    for (Column column : columns == null ? List.<Column>of() : columns.all()) {
      if (column.kind() != Column.Kind.EPHEMERAL
          && (mentions(column.name())
              || (!stars.isEmpty() && scope().rules().inStar().contains(column.kind())))) {
        names.add(column.name());
      }
    }
    for (Scalar.Reference name : references) {
      if (name.referent() instanceof InputColumn column && column.input().equals(input)) {
        names.add(column.name());
      }
    }
    // A pattern also matches the columns that a star leaves out.
    for (Scalar.Star star : stars) {
      List<Scope.Meaning> matched = star.written().pattern() == null ? null : expand(star);
      for (Scope.Meaning one : matched == null ? List.<Scope.Meaning>of() : matched) {
        if (one.referent() instanceof InputColumn column && column.input().equals(input)) {
          names.add(column.name());
        }
      }
    }
    return List.copyOf(names);
  }

  /** Column {@code n.a} of a Nested is also read through {@code ARRAY JOIN n}. */
  private boolean mentions(String column) {
    int dot = column.indexOf('.');
    return mentioned().contains(column)
        || (dot > 0 && mentioned().contains(column.substring(0, dot)));
  }

  /** The outermost expressions of that clause. Those of WITH are bound where they are used. */
  public List<Scalar> in(Place place) {
    return clauses.getOrDefault(place, List.of());
  }

  public List<Scalar> items() {
    return in(Place.ITEM);
  }

  /** The conjuncts of WHERE. */
  public List<Scalar> filters() {
    return in(Place.WHERE).isEmpty() ? List.of() : in(Place.WHERE).get(0).conjuncts();
  }

  /** Every scalar that it computes, each once. */
  public List<Scalar> scalars() {
    return scalars;
  }

  /** The names that it resolves: its own, and the correlated ones of its subqueries. */
  public List<Scalar.Reference> references() {
    return references;
  }

  public List<Scalar.Star> stars() {
    return stars;
  }

  public List<Membership> memberships() {
    return memberships;
  }

  public List<Scalar.Subquery> subqueries() {
    return subqueries;
  }

  public List<LookupCall> lookups() {
    return lookups;
  }

  /** Whether it takes a column of that SELECT, which is around it. */
  public boolean isCorrelatedWith(BoundSelect outer) {
    return correlations.contains(outer);
  }

  /** What stands in its FROM, on the right of its INs, and as its scalar subqueries. */
  public List<Relation> relations() {
    List<Relation> all = new ArrayList<>(inputs.size() + memberships.size());
    inputs.forEach(input -> all.add(input.relation()));
    memberships.forEach(in -> all.add(in.right()));
    subqueries.forEach(one -> all.add(new Relation.Subquery(one.query(), false)));
    return all;
  }

  public boolean hasInOrJoin() {
    return !joins.isEmpty() || !memberships.isEmpty();
  }

  public boolean calls(Scalar.Nature nature) {
    return natures.contains(nature);
  }

  public boolean aggregates() {
    return calls(Scalar.Nature.AGGREGATE)
        || has(Feature.GROUP_BY_ALL)
        || !in(Place.GROUP_BY).isEmpty();
  }

  /** Whether its rows are the statement's result. */
  public boolean isOutermost() {
    return query.role() == BoundQuery.Role.RESULT;
  }

  /** Whether it is the statement's one SELECT, with no set operation around it. */
  public boolean isWholeStatement() {
    return isOutermost() && query.branches().size() == 1;
  }

  /** As in {@code FROM t JOIN t b}, where the server looks for {@code t.x} in both. */
  public boolean isNameOfAnotherTable(Input input) {
    String qualifier = input.qualifier();
    return qualifier != null
        && inputs().stream()
            .anyMatch(other -> !other.equals(input) && qualifier.equals(other.tableName()));
  }

  /** Whether an alias of this SELECT or of its own WITH has that name. */
  public boolean hasAlias(String name) {
    return scope().isAlias(name);
  }

  /** How many of its tables are known to have a column of that name. */
  public int owners(String name) {
    return scope().owners(name);
  }

  /** Whether the name stands in FROM or PREWHERE. */
  public boolean readsBeforeJoins(Scalar.Reference name) {
    Span from = written.clauses().fromSpan();
    Span span = name.written().span();
    return (from != null && from.contains(span)) || written.clauses().prewhereSpan().contains(span);
  }

  /** Whether FROM or PREWHERE may name a column of that name, itself or through an alias. */
  public boolean namesBeforeJoins(String column) {
    return usingNames().contains(column)
        || Stream.of(Place.ON, Place.ARRAY_JOIN, Place.PREWHERE)
            .flatMap(place -> in(place).stream())
            .flatMap(root -> root.references().stream())
            .anyMatch(name -> name.written().last().equals(column));
  }

  /** Whether one of its names fits two tables. */
  public boolean hasTiedName() {
    for (Scalar.Reference name : references) {
      if (name.meaning() != null && name.meaning().tied()) {
        return true;
      }
    }
    return scope().hasTiedUsing();
  }

  /** Whether such a name may rest on the server taking two tables for the very same read. */
  public boolean tiesEqualReads() {
    return scope().rules().tree() && hasTiedName();
  }

  /**
   * The columns of that table that would clash with a key of USING or an element of ARRAY JOIN,
   * once a plan has changed its tables. No qualifier can tell those two from a column.
   */
  public List<String> namesakes(Input input) {
    return Rearrangement.namesakes(this, input);
  }

  /** The names that USING, or NATURAL, joins by. */
  public List<String> usingNames() {
    return scope().usingNames();
  }

  /** Every word that could name a column here, whichever table it is qualified by. */
  public Set<String> mentioned() {
    if (mentioned == null) {
      mentioned = new HashSet<>();
      for (Scalar.Reference reference : references) {
        List<String> parts = reference.written().parts();
        for (int from = 0; from < parts.size(); from++) {
          mentioned.add(parts.get(from));
          if (from < parts.size() - 1) {
            mentioned.add(String.join(".", parts.subList(from, parts.size())));
          }
        }
      }
      mentioned.addAll(scope().usingNames());
      for (WithItem item : with) {
        Expr value = item.value();
        if (value != null && item.isUsedUnseen()) {
          value.walk(this::mention);
        }
      }
      for (Scalar part : scalars) {
        if (part instanceof Scalar.Alias alias && !alias.defines() && alias.item() == null) {
          mentioned.add(alias.name());
        }
      }
    }
    return mentioned;
  }

  private void mention(Expr part) {
    if (mentioned != null && part instanceof Expr.Name name) {
      mentioned.addAll(name.parts());
    }
  }

  public Prewhere prewhere() {
    return new Prewhere(this);
  }

  /** For a key of USING, the column that certainly has its values; otherwise null. */
  public @Nullable InputColumn columnOfKey(Referent key) {
    InputColumn twin = scope().twinOf(key);
    return twin != null ? twin : scope().column(key);
  }

  /** Whether the initiator runs each of its scalar subqueries before it is sent. */
  public boolean runsScalarsFirst() {
    return scope().rules().tree();
  }

  /** What each column of that star stands for, or null where they are not known. */
  public @Nullable List<Scope.Meaning> expand(Scalar.Star star) {
    return star.written().transformed() ? null : scope().expand(star.written());
  }

  public ClauseKeys keys() {
    return new ClauseKeys(this);
  }

  /** The result columns, or null where they are not known. */
  public @Nullable List<Output> outputs() {
    return labels().outputs();
  }

  /** Whether anything reads the labels of its result columns. */
  public boolean labelsAreRead() {
    return labels().areRead();
  }

  /** Whether a WITH, here or around, has such an alias. It reaches into every subquery. */
  public boolean seesWithAlias(String name) {
    return withAlias(name).isPresent();
  }

  /** Whether a JOIN that does not say ALL means ANY. */
  public boolean joinsAnyByDefault() {
    return scope().rules().joinsAnyByDefault();
  }

  /** Whether two of its result columns are known to have one label. */
  public boolean repeatsLabel() {
    return labels().repeat();
  }

  /** The positions of the items without an alias that may get the label of another. */
  public List<Integer> itemsThatMayRepeatALabel() {
    return labels().mayRepeat();
  }

  /** Whether a label that something reads shows how this part is written. */
  public boolean showsInLabel(Scalar part) {
    return labels().showing(part) != Labels.Showing.NOT;
  }

  /** Whether a label shows this part as one of several, as {@code plus(x, 1)} shows {@code x}. */
  public boolean showsInsideLabel(Scalar part) {
    return labels().showing(part) == Labels.Showing.INSIDE;
  }

  public boolean withHidesColumn() {
    return inputs().stream().anyMatch(input -> !hiddenByWith(input).isEmpty());
  }

  /** The columns of that table whose names a WITH, here or around, gives to an alias in use. */
  public List<String> hiddenByWith(Input input) {
    Columns columns = input.columns();
    return columns == null || withAliases == null
        ? List.of()
        : columns.all().stream().map(Column::name).filter(withAliases::usesAlias).toList();
  }

  /**
   * The new analyzer knows a subquery again, as in GROUP BY, only if an IN among its results has an
   * alias.
   */
  public boolean needsAliasToCompare(Scalar.Alias use) {
    return scope().rules().tree()
        && query.role() == BoundQuery.Role.IN_OPERAND
        && use.has(Membership.class::isInstance)
        && items().stream().filter(use::equals).count() == 1;
  }

  /** Whether the old analyzer may take one of its columns for that alias. */
  public boolean mayTakeColumnFor(WithItem alias) {
    return !scope().rules().tree() && owners(alias.name()) > 0;
  }

  /** The aliases that it uses of a WITH around it. A CTE sees none that come after it. */
  public List<WithItem> inheritedAliases() {
    return withAliases == null
        ? List.of()
        : scalars.stream()
            .map(part -> part instanceof Scalar.Alias alias ? alias.item() : null)
            .filter(item -> item != null && item.span().to() <= written.span().from())
            .distinct()
            .toList();
  }

  /** The words in that item which are aliases of WITH here, but are defined after it. */
  public List<String> aliasesUnseenBy(WithItem item) {
    Tokens tokens = item.text().tokens();
    return IntStream.range(item.span().from(), item.span().to())
        .filter(at -> tokens.kind(at).isName())
        .mapToObj(tokens::value)
        .distinct()
        .filter(
            word ->
                withAlias(word)
                    .filter(later -> later.isUsed() && later.span().from() >= item.span().to())
                    .isPresent())
        .toList();
  }

  private Optional<WithItem> withAlias(String name) {
    return Optional.ofNullable(withAliases == null ? null : withAliases.alias(name));
  }

  /** The names in its own SETTINGS clause. */
  public List<String> settingNames() {
    Tokens tokens = text().tokens();
    List<String> names = new ArrayList<>(0);
    boolean inClause = false;
    int end = has(Feature.SETTINGS) ? written.span().to() : 0;
    for (int at = written.clauses().wherePosition(); at < end; at = tokens.closer(at) + 1) {
      inClause |= tokens.is(at, "SETTINGS");
      if (inClause && (tokens.is(at, "SETTINGS") || tokens.is(at, ","))) {
        names.add(tokens.value(at + 1));
      }
    }
    return names;
  }

  Scope scope() {
    return Objects.requireNonNull(scope);
  }

  void resolveIn(Scope tables) {
    scope = tables;
  }

  Labels labels() {
    if (labels == null) {
      labels = new Labels(this);
    }
    return labels;
  }
}
