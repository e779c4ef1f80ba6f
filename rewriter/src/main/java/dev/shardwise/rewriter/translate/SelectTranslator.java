package dev.shardwise.rewriter.translate;

import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.DataType;
import dev.shardwise.rewriter.bind.Input;
import dev.shardwise.rewriter.bind.JoinStep;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.bind.Scalar;
import dev.shardwise.rewriter.bind.Scalar.Nature;
import dev.shardwise.rewriter.rel.Choice;
import dev.shardwise.rewriter.rel.ColumnId;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Movability;
import dev.shardwise.rewriter.rel.Origin;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Site;
import dev.shardwise.rewriter.rel.Template;
import dev.shardwise.rewriter.syntax.ArrayJoin;
import dev.shardwise.rewriter.syntax.Clauses;
import dev.shardwise.rewriter.syntax.Clauses.Feature;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.syntax.Select.Place;
import dev.shardwise.rewriter.syntax.Source;
import dev.shardwise.rewriter.text.Span;
import dev.shardwise.rewriter.text.TokenKind;
import dev.shardwise.rewriter.text.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Stacks the operators of one SELECT, in the order in which the server applies them. */
final class SelectTranslator {
  private final Translator translator;
  private final BoundSelect select;
  private final Clauses clauses;
  private final ExpressionTranslator expressions;
  private final List<Rel.Item> items = new ArrayList<>();

  SelectTranslator(Translator translator, BoundSelect select) {
    this.translator = translator;
    this.select = select;
    this.clauses = select.written().clauses();
    this.expressions = new ExpressionTranslator(translator, select);
  }

  /** Whether the tree says all that the text does. Ask after {@link #translate}. */
  boolean isModelled() {
    Tokens tokens = select.text().tokens();
    return expressions.areModelled()
        && !select.has(Feature.RECURSIVE)
        && !select.has(Feature.INTERPOLATE)
        && (select.isOutermost() || !select.has(Feature.SETTINGS))
        && select.with().stream()
            .allMatch(
                item ->
                    item.isPlain()
                        && !item.isUsedUnseen()
                        && (item.isUsed() || !hasParameter(item.span())))
        && select.inputs().stream().allMatch(this::isModelled)
        && IntStream.range(clauses.span().from(), clauses.selectKeyword())
            .noneMatch(at -> tokens.is(at, "INSERT"));
  }

  /** Each {@code ?} needs a place for its value. */
  private boolean hasParameter(Span span) {
    return IntStream.range(span.from(), span.to())
        .anyMatch(at -> select.text().tokens().kind(at) == TokenKind.QUESTION_MARK);
  }

  private boolean isModelled(Input input) {
    Source source = input.source();
    boolean takesAlias =
        source.target() instanceof Expr.Call
            && input.relation() instanceof Relation.Anywhere
            && source
                .target()
                .has(part -> part instanceof Expr.Name name && select.hasAlias(name.last()));
    return input.columns() != null
        && !source.sampled()
        && !takesAlias
        && !(source.isFinal() && input.relation().query() != null);
  }

  Rel.Project translate() {
    Rel rel = Rel.Filter.where(from(), expressions.of(select.filters()));
    readItems();
    List<Expression> groups =
        select.has(Feature.GROUP_BY_ALL) ? groupsOfAll() : keys(Place.GROUP_BY);
    List<Expression> having = expressions.of(select.in(Place.HAVING));
    List<Expression> qualify = expressions.of(select.in(Place.QUALIFY));
    List<Expression> windows = windowClause();
    // The clauses after them may hold further aggregates and windows.
    List<Rel.Stage> later = laterStages();
    readLeftovers();
    if (select.aggregates() || select.has(Feature.SUBTOTALS)) {
      rel =
          new Rel.Aggregate(
              rel,
              groups,
              expressions.aggregates,
              select.has(Feature.SUBTOTALS)
                  ? template(Place.GROUP_BY, select.in(Place.GROUP_BY))
                  : null);
    }
    rel = having.isEmpty() ? rel : new Rel.Filter(rel, Rel.Filter.Clause.HAVING, having);
    rel =
        expressions.windows.isEmpty()
            ? rel
            : new Rel.Window(rel, expressions.windows, expressions.partitions, windows);
    rel = qualify.isEmpty() ? rel : new Rel.Filter(rel, Rel.Filter.Clause.QUALIFY, qualify);
    rel =
        select.has(Feature.DISTINCT)
            ? new Rel.Distinct(rel, Lists.map(items, Rel.Item::value))
            : rel;
    for (Rel.Stage stage : later) {
      rel = stage.over(rel);
    }
    return new Rel.Project(rel, items, Origin.of(select), Choice.NONE);
  }

  private Rel from() {
    Rel rel = select.inputs().isEmpty() ? new Rel.OneRow() : table(select.inputs().get(0));
    for (int tables = 1; tables <= Math.max(1, select.inputs().size()); tables++) {
      rel = tables == 1 ? rel : join(rel, select.joins().get(tables - 2));
      for (ArrayJoin clause : clauses.arrayJoinClauses()) {
        if (clause.tablesBefore() == tables) {
          rel =
              new Rel.ArrayJoin(
                  rel,
                  clause.left(),
                  Lists.map(within(clause.span(), Place.ARRAY_JOIN), expressions::element));
        }
      }
    }
    return rel;
  }

  private Rel table(Input input) {
    Rel.Source source = translator.source(select, input);
    if (select.in(Place.PREWHERE).isEmpty() || !input.equals(select.prewhere().table())) {
      return source;
    }
    Expression condition = expressions.of(select.in(Place.PREWHERE).get(0));
    expressions.require(
        condition.columns().stream().allMatch(column -> source.subject().equals(column.table())));
    return new Rel.Filter(source, Rel.Filter.Clause.PREWHERE, List.of(condition));
  }

  private Rel.Join join(Rel left, JoinStep step) {
    List<Expression> conditions = new ArrayList<>(expressions.of(step.conditions()));
    List<JoinStep.Key> keys = step.using();
    // The last key of an ASOF JOIN is no equality.
    for (JoinStep.Key key :
        step.type().isAsof() && !keys.isEmpty() ? keys.subList(0, keys.size() - 1) : keys) {
      conditions.add(
          Expression.call(
              "equals", expressions.column(key.left()), expressions.column(key.right())));
    }
    expressions.require(
        step.usingKeepsTypes()
            && !step.written().head().natural()
            && (keys.isEmpty() || !step.type().isAsof())
            && (step.type().isCross() || !conditions.isEmpty())
            && (step.isGlobal() || step.written().head().locality() < 0));
    return new Rel.Join(
        left,
        table(step.right()),
        step.type(),
        conditions,
        Site.of(step),
        step,
        Choice.of(step.isGlobal(), List.of()));
  }

  private void readItems() {
    boolean known = select.outputs() != null;
    expressions.require(known);
    for (Scalar item : select.items()) {
      if (known && item instanceof Scalar.Star star) {
        expressions.require(
            clauses.arrayJoins().stream()
                .allMatch(
                    array -> array instanceof Expr.Aliased one && select.owners(one.alias()) == 0));
        Objects.requireNonNull(select.expand(star))
            .forEach(column -> addItem(column.label(), expressions.ofStar(column)));
      } else {
        String label =
            known ? Objects.requireNonNull(select.outputs()).get(items.size()).label() : "";
        addItem(
            label,
            label.isEmpty() && select.labelsAreRead()
                ? expressions.shown(item)
                : expressions.of(item));
      }
    }
  }

  private void addItem(String label, Expression value) {
    if (!label.isEmpty() && select.labelsAreRead()) {
      expressions.reserve(label, value);
    }
    ColumnId column = value.column();
    items.add(
        new Rel.Item(
            ColumnId.computed(label, column == null ? DataType.UNKNOWN : column.type()), value));
  }

  private List<Expression> groupsOfAll() {
    List<Expression> keys = new ArrayList<>();
    for (Rel.Item item : items) {
      List<ColumnId> columns = item.value().columns();
      long merged = columns.stream().filter(expressions::isAggregateOrWindow).count();
      if (merged == 0) {
        keys.add(item.value());
      }
      expressions.require(!columns.isEmpty() && (merged == 0 || merged == columns.size()));
    }
    expressions.require(
        !select.has(Feature.SUBTOTALS)
            && !select.calls(Nature.WINDOW)
            && !select.calls(Nature.UNKNOWN));
    return keys;
  }

  private List<Expression> keys(Place place) {
    List<Expression> keys = new ArrayList<>();
    select.in(place).forEach(key -> keys.addAll(key(key)));
    return keys;
  }

  /** The server takes a number for a position, and treats a constant key in ways of its own. */
  private List<Expression> key(Scalar written) {
    boolean position = select.keys().isPosition(written);
    List<Scalar> named = position ? select.keys().itemsAt(written) : List.of(written);
    boolean resolved = position && select.stars().isEmpty() && !Lists.same(named.get(0), written);
    List<Expression> keys =
        resolved
            ? Lists.map(named, item -> items.get(Lists.indexOf(select.items(), item)).value())
            : List.of(expressions.of(written));
    boolean stands = resolved || written instanceof Scalar.Alias;
    for (Expression key : keys) {
      boolean constant =
          key.members().stream()
              .anyMatch(member -> member.isConstant() && Movability.isDeterministic(member));
      boolean expands = key.is("tuple") && (constant || (stands && select.has(Feature.SUBTOTALS)));
      expressions.require(
          !expands
              && (!constant
                  || (stands && !select.has(Feature.SUBTOTALS) && !select.has(Feature.FILL))));
    }
    expressions.require(!position || (resolved && written instanceof Scalar.Literal));
    return keys;
  }

  private List<Expression> windowClause() {
    List<Scalar> parts = select.in(Place.WINDOW);
    return clauses.windows().isEmpty() || !select.calls(Nature.WINDOW)
        ? List.of()
        : List.of(
            new Expression.Call(
                "window",
                Nature.DETERMINISTIC,
                Lists.map(parts, expressions::of),
                template(Place.WINDOW, parts)));
  }

  private List<Rel.Stage> laterStages() {
    List<Rel.Stage> stages = new ArrayList<>(0);
    Rel none = new Rel.OneRow();
    if (select.has(Feature.ORDER_BY)) {
      stages.add(sort(none));
    }
    if (!select.in(Place.DISTINCT_ON).isEmpty()) {
      stages.add(Rel.Limit.firstOfEach(none, Rel.Limit.Kind.DISTINCT_ON, keys(Place.DISTINCT_ON)));
    }
    if (!select.in(Place.LIMIT_BY).isEmpty()) {
      stages.add(limit(none, Rel.Limit.Kind.LIMIT_BY, Place.LIMIT_BY));
    }
    if (select.has(Feature.LIMIT)) {
      stages.add(
          limit(
              none,
              select.has(Feature.WITH_TIES)
                  ? Rel.Limit.Kind.WITH_TIES
                  : select.has(Feature.LONE_OFFSET) ? Rel.Limit.Kind.OFFSET : Rel.Limit.Kind.LIMIT,
              Place.LIMIT));
    }
    return stages;
  }

  private Rel.Sort sort(Rel input) {
    List<Expression> keys = new ArrayList<>();
    List<Template> directions = new ArrayList<>();
    for (Scalar part : select.in(Place.ORDER_BY)) {
      Clauses.SortKey next =
          directions.size() < clauses.sortKeys().size()
              ? clauses.sortKeys().get(directions.size())
              : null;
      if (next != null && next.key().span().equals(part.written().span())) {
        keys.addAll(key(part));
        directions.add(new Template(select.text(), next.options(), List.of()));
      } else {
        // A bound of WITH FILL is copied as it is.
        expressions.require(
            !part.has(bound -> !(bound instanceof Scalar.Literal || bound instanceof Scalar.Call)));
      }
    }
    return new Rel.Sort(input, keys, directions, select.has(Feature.FILL));
  }

  /** TOP has no clause. */
  private Rel.Limit limit(Rel input, Rel.Limit.Kind kind, Place clause) {
    Span span = clauses.spanOf(clause);
    List<Scalar> counts = span == null ? List.of() : within(span, Place.LIMIT);
    List<Scalar> by = clause == Place.LIMIT ? List.of() : select.in(clause);
    return new Rel.Limit(
        input,
        kind,
        expressions.of(counts),
        by.isEmpty() ? List.of() : keys(clause),
        template(clause, Lists.concat(counts, by)));
  }

  private @Nullable Template template(Place clause, List<Scalar> holes) {
    Span span = clauses.spanOf(clause);
    expressions.require(span != null);
    return span == null ? null : new Template(select.text(), span, holes);
  }

  private List<Scalar> within(Span span, Place place) {
    return select.in(place).stream().filter(root -> span.contains(root.written().span())).toList();
  }

  /**
   * A subquery that no operator holds, such as one in an alias that only USING names, needs its
   * plan too.
   */
  private void readLeftovers() {
    List<Expression> left = expressions.untranslatedSubqueries();
    if (!left.isEmpty()) {
      Rel.Item first = items.get(0);
      items.set(
          0, new Rel.Item(first.column(), expressions.opaque("", Lists.plus(left, first.value()))));
    }
  }
}
