package dev.shardwise.rewriter.translate;

import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.DataType;
import dev.shardwise.rewriter.bind.InputColumn;
import dev.shardwise.rewriter.bind.JoinStep;
import dev.shardwise.rewriter.bind.JoinType;
import dev.shardwise.rewriter.bind.Membership;
import dev.shardwise.rewriter.bind.Referent;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.bind.Scalar;
import dev.shardwise.rewriter.bind.Scalar.Nature;
import dev.shardwise.rewriter.bind.Scope;
import dev.shardwise.rewriter.bind.SubqueryNumbers;
import dev.shardwise.rewriter.bind.Text;
import dev.shardwise.rewriter.rel.Choice;
import dev.shardwise.rewriter.rel.ColumnId;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Site;
import dev.shardwise.rewriter.rel.SubqueryRef;
import dev.shardwise.rewriter.rel.Template;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.text.Span;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Translates the expressions of one SELECT, and takes their aggregates and window functions out.
 */
final class ExpressionTranslator {
  /**
   * An alias that is larger is not written out a second time, since that can double at every level.
   */
  private static final int LARGEST_ALIAS = 1_000;

  final List<Rel.Item> aggregates = new ArrayList<>(0);
  final List<Rel.Item> windows = new ArrayList<>(0);
  final List<List<Expression>> partitions = new ArrayList<>(0);
  private final Translator translator;
  private final BoundSelect select;
  private final Map<String, ColumnId> elements = new HashMap<>(0);
  private final IdentityHashMap<Scalar, Expression> aliases = new IdentityHashMap<>(4);
  private final Set<Scalar> subqueries = Collections.newSetFromMap(new IdentityHashMap<>(2));
  private final Map<String, Expression> labels = new HashMap<>();

  private boolean showing;
  private boolean modelled = true;

  ExpressionTranslator(Translator translator, BoundSelect select) {
    this.translator = translator;
    this.select = select;
  }

  /** A subquery may take a name from this SELECT, too. */
  boolean areModelled() {
    return modelled
        && !Lists.any(
            select.references(),
            name ->
                name.referent() == Referent.Other.UNKNOWN
                    ? !namesLookup(name)
                    : name.referent() instanceof InputColumn column
                        && elements.containsKey(column.name())
                        && !select.readsBeforeJoins(name));
  }

  /** Without that, the SELECT is opaque. */
  void require(boolean condition) {
    modelled &= condition;
  }

  Expression opaque(String name, List<Expression> operands) {
    modelled = false;
    return new Expression.Opaque(name, operands);
  }

  /** The unparser gives the value that alias, which can stand for nothing else. */
  void reserve(String label, Expression value) {
    Expression other = labels.putIfAbsent(label, value.bare());
    require(!label.isEmpty() && (other == null || Lists.same(other, value.bare())));
  }

  boolean isAggregateOrWindow(ColumnId column) {
    return column.table() == null && !elements.containsValue(column);
  }

  List<Expression> untranslatedSubqueries() {
    List<Expression> left = new ArrayList<>(0);
    for (Scalar one :
        Lists.<Scalar>concat(List.copyOf(select.memberships()), List.copyOf(select.subqueries()))) {
      if (!subqueries.contains(one)) {
        left.add(of(one));
      }
    }
    return left;
  }

  /** What is translated before this, such as the ON of an earlier join, cannot read the element. */
  Rel.Item element(Scalar array) {
    String name =
        array instanceof Scalar.Alias alias
            ? alias.name()
            : array.written() instanceof Expr.Name bare && bare.simple() ? bare.last() : "";
    Expression value =
        array instanceof Scalar.Reference bare
                && bare.meaning() != null
                && bare.meaning().referent() instanceof InputColumn column
            ? column(column)
            : of(array);
    require(!(array instanceof Scalar.Reference) || value.column() != null);
    ColumnId element = ColumnId.computed(name, DataType.UNKNOWN);
    require(!name.isEmpty() && elements.put(name, element) == null);
    return new Rel.Item(element, value);
  }

  List<Expression> of(List<Scalar> scalars) {
    return Lists.map(scalars, this::of);
  }

  /** For a result column whose label the server makes of its parts. */
  Expression shown(Scalar item) {
    return showing(true, item);
  }

  private Expression showing(boolean shown, Scalar scalar) {
    boolean before = showing;
    showing = shown;
    Expression value = of(scalar);
    showing = before;
    return value;
  }

  Expression of(Scalar scalar) {
    if (scalar instanceof Scalar.Reference name) {
      return reference(name);
    }
    if (scalar instanceof Scalar.Literal literal) {
      return new Expression.Literal(literal.text(), literal.written().span());
    }
    if (scalar instanceof Scalar.Call call) {
      return call(call);
    }
    if (scalar instanceof Scalar.Alias alias) {
      return named(value(alias), alias.name());
    }
    if (scalar instanceof Membership in) {
      return membership(in);
    }
    if (scalar instanceof Scalar.Subquery subquery) {
      return scalarSubquery(subquery);
    }
    if (scalar instanceof Scalar.Application call) {
      return application(call);
    }
    return opaque("*", of(scalar.operands()));
  }

  private Expression named(Expression value, String name) {
    if (showing) {
      reserve(name, value);
    }
    return new Expression.Named(value, name, showing);
  }

  private Expression value(Scalar.Alias alias) {
    Expression value = aliases.get(alias.value());
    if (value == null) {
      value = showing(false, alias.value());
      require(!value.is("lambda"));
      aliases.put(alias.value(), value);
      return value;
    }
    List<Expression> parts = new ArrayList<>();
    value.visit(parts::add);
    return parts.size() <= LARGEST_ALIAS
        ? value
        : opaque(alias.name(), List.copyOf(new LinkedHashSet<>(value.columns())));
  }

  private Expression application(Scalar.Application call) {
    require(!showing && !call.hidesSecrets());
    return showing(false, call.body());
  }

  private Expression call(Scalar.Call written) {
    if (written.function().equals(Scalar.Call.EITHER)) {
      return opaque(((Expr.Name) written.written()).last(), of(written.operands()));
    }
    // The body of a named lambda is no operand of the call, and an alias after IN may be a table.
    require(
        written.operands().stream()
                .noneMatch(operand -> operand instanceof Scalar.Alias alias && alias.isCalled())
            && !(written.written() instanceof Expr.In
                && written.operands().get(1).expanded() instanceof Scalar.Subquery));
    Expression.Call call =
        new Expression.Call(
            written.function(),
            written.nature(),
            of(written.operands()),
            new Template(
                written.text(), written.written().span(), written.operands(), written, showing));
    if (written.nature() != Nature.AGGREGATE && written.nature() != Nature.WINDOW) {
      return call;
    }
    Rel.Item item = Rel.Item.computing(call);
    (written.nature() == Nature.AGGREGATE ? aggregates : windows).add(item);
    if (written.nature() == Nature.WINDOW) {
      partitions.add(
          Lists.map(
              written.partition(),
              key -> {
                int own = Lists.indexOf(written.operands(), key);
                return own >= 0 ? call.operands().get(own) : showing(false, key);
              }));
    }
    return item.column();
  }

  private Expression membership(Membership in) {
    subqueries.add(in);
    Site site = Site.of(in);
    Rel.Source right = translator.operand(in.right(), in.text(), in.operand(), site);
    boolean shown = select.showsInLabel(in);
    require(
        !(in.written() instanceof Expr.Call)
            && !(in.right() instanceof Relation.Unknown)
            && !(in.written() instanceof Expr.In written
                && written.right() instanceof Expr.Aliased));
    SubqueryRef ref = new SubqueryRef(in, shown, shown ? labelOf(in) : null, site);
    return new Expression.Subquery(
        ref, of(in.operands()), right, Choice.of(in.isGlobal(), List.of()));
  }

  private Expression scalarSubquery(Scalar.Subquery subquery) {
    subqueries.add(subquery);
    Span span = subquery.written().span();
    Text own = subquery.query().text();
    Site site = new Site(Span.of(span.from()), "(subquery)");
    Rel.Source rows =
        translator.operand(
            new Relation.Subquery(subquery.query(), false), own, subquery.written(), site);
    boolean shown = select.showsInLabel(subquery);
    require(!(shown && SubqueryNumbers.isQuantified(own.tokens(), span)));
    return new Expression.Subquery(
        new SubqueryRef(subquery, shown, shown ? labelOf(subquery) : null, site),
        List.of(),
        rows,
        Choice.NONE);
  }

  private @Nullable String labelOf(Scalar subquery) {
    String label = translator.labelOf(subquery);
    require(label != null);
    return label;
  }

  ColumnId column(InputColumn column) {
    return translator.table(select, column.input()).column(column.name());
  }

  Expression ofStar(Scope.Meaning column) {
    return column(select, column.referent(), column.label(), select.inputs().size());
  }

  private Expression reference(Scalar.Reference name) {
    Expr.Name written = name.written();
    Referent referent = name.referent();
    if (referent == Referent.Other.LAMBDA_PARAMETER) {
      return new Expression.Call(
          Expression.Call.PARAMETER,
          Nature.DETERMINISTIC,
          List.of(),
          new Template(name.text(), written.span(), List.of()));
    }
    if (referent == Referent.Other.UNKNOWN && namesLookup(name)) {
      return new Expression.Literal(name.text(), written.span());
    }
    if (!name.select().equals(select)) {
      return outer(name);
    }
    if (referent == Referent.Other.ARRAY_ELEMENT) {
      ColumnId element =
          written.simple() && (name.meaning() == null || !select.readsBeforeJoins(name))
              ? elements.get(written.last())
              : null;
      return element == null ? opaque(written.last(), List.of()) : shownAs(element, written.last());
    }
    boolean inPrewhere = select.written().clauses().prewhereSpan().contains(written.span());
    Expression value =
        referent instanceof InputColumn column && name.column() == null
            ? opaque(written.last(), List.of(column(column)))
            : column(select, referent, written.last(), inPrewhere ? 0 : name.visible());
    return name.meaning() == null ? value : shownAs(value, name.meaning().labelInside());
  }

  private Expression shownAs(Expression value, String label) {
    return showing ? named(value, label) : value;
  }

  private boolean namesLookup(Scalar.Reference name) {
    return select.lookups().stream().anyMatch(call -> call.name().equals(name.written().span()));
  }

  private Expression outer(Scalar.Reference name) {
    BoundSelect around = name.select();
    Expression value =
        name.fixed() || showing
            ? opaque(name.written().last(), List.of())
            : column(around, name.referent(), name.written().last(), around.inputs().size());
    return select.isCorrelatedWith(around) ? new Expression.Outer(value, around) : value;
  }

  /** What a name stands for after the joins among the first so many tables. */
  private Expression column(BoundSelect owner, Referent referent, String word, int visible) {
    InputColumn column = referent instanceof InputColumn own ? own : owner.columnOfKey(referent);
    if (column != null
        && (referent instanceof Referent.UsingKey || !isChangedByUsing(owner, column, visible))) {
      return translator.table(owner, column.input()).column(column.name());
    }
    InputColumn stored =
        referent instanceof Referent.UsingKey key
            ? owner.inputs().get(key.join()).column(key.name())
            : referent.stored();
    return opaque(
        word, stored == null || !owner.equals(select) ? List.of() : List.of(column(stored)));
  }

  /** USING may give a key another type, or in a padded row the other side's value. */
  private static boolean isChangedByUsing(BoundSelect select, InputColumn column, int visible) {
    if (!select.usingNames().contains(column.name())) {
      return false;
    }
    for (JoinStep step : select.joins().subList(0, Math.max(0, visible - 1))) {
      JoinType type = step.type();
      boolean keeps =
          column.input().equals(step.right())
              ? type.isRight() || (type.joinsEveryMatch() && !type.padsLeft())
              : !type.padsLeft();
      boolean uses = step.written().head().natural() || !step.written().using().isEmpty();
      if (uses
          && column.input().index() <= step.right().index()
          && !(keeps && step.usingKeepsTypes() && !step.written().head().natural())) {
        return true;
      }
    }
    return false;
  }
}
