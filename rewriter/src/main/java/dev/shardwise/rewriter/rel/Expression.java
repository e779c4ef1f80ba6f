package dev.shardwise.rewriter.rel;

import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.DataType;
import dev.shardwise.rewriter.bind.Scalar.Nature;
import dev.shardwise.rewriter.bind.Text;
import dev.shardwise.rewriter.text.Span;
import dev.shardwise.rewriter.text.TokenKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A value for each row. {@link Movability} says where else it could be computed. */
public sealed interface Expression
    permits ColumnId,
        Expression.Literal,
        Expression.Constant,
        Expression.Call,
        Expression.Named,
        Expression.Outer,
        Expression.Subquery,
        Expression.Guarded,
        Expression.Opaque {

  default List<Expression> operands() {
    return List.of();
  }

  /** The same over other operands. */
  default Expression with(List<Expression> operands) {
    return this;
  }

  /** One of the user's literals, or a parameter. */
  record Literal(Text text, Span span) implements Expression {
    /** Null for a parameter. The plan then holds only for statements with this very literal. */
    public @Nullable String read() {
      return text.tokens().kind(span.to() - 1).isLiteral() ? text.tokens().text(span) : null;
    }

    /** Null unless it is a whole number of at most nine digits. Reads it. */
    public @Nullable Long number() {
      String digits = read();
      return digits != null && digits.matches("\\d{1,9}") ? Long.valueOf(digits) : null;
    }

    public boolean isString() {
      return text.tokens().kind(span.from()) == TokenKind.STRING;
    }

    /** Whether it is a {@code ?}, which the vendor driver fills in. */
    public boolean isPlaceholder() {
      return text.tokens().kind(span.from()) == TokenKind.QUESTION_MARK;
    }

    public boolean isParameter() {
      return isPlaceholder() || text.tokens().kind(span.from()) == TokenKind.SERVER_PARAMETER;
    }
  }

  /** A number, string or NULL of our own. */
  record Constant(@Nullable Object value) implements Expression {
    public static final Constant ZERO = new Constant(0L);
    public static final Constant ONE = new Constant(1L);
  }

  /**
   * A function or an operator.
   *
   * @param function for an operator, the name of its function
   * @param template null for one of ours
   */
  record Call(
      String function, Nature nature, List<Expression> operands, @Nullable Template template)
      implements Expression {
    /** The function of a lambda's parameter, which has no operand. */
    public static final String PARAMETER = "parameter";

    @Override
    public Call with(List<Expression> others) {
      return new Call(function, nature, others, template);
    }

    public boolean showsInLabel() {
      return template != null && template.shown();
    }

    /** Its label, or null if only the server knows that. */
    public @Nullable String label() {
      return template == null ? null : template.label();
    }

    /** Whether it is {@code f(DISTINCT ...)}. */
    public boolean hasDistinct() {
      return template != null && template.hasDistinct();
    }

    /** Whether it has parameters, FILTER or a window. */
    public boolean hasSuffix() {
      return template != null && template.hasSuffix();
    }

    /** The vendor driver can write a whole list in place of a parameter of a function, or of IN. */
    public boolean mayTakeAList() {
      return template != null && template.isFunctionOrIn();
    }
  }

  /**
   * A value that goes by a name: an alias, or a column as a label shows it.
   *
   * @param shown whether a label has that name in it
   */
  record Named(Expression value, String name, boolean shown) implements Expression {
    @Override
    public List<Expression> operands() {
      return List.of(value);
    }

    @Override
    public Named with(List<Expression> others) {
      return new Named(others.get(0), name, shown);
    }
  }

  /** In a correlated subquery, what it takes from that SELECT around it. */
  record Outer(Expression value, BoundSelect select) implements Expression {}

  /** An IN over its one operand, an EXISTS, or a scalar subquery. */
  record Subquery(SubqueryRef ref, List<Expression> operands, Rel rows, Choice choice)
      implements Expression {
    /** {@code left IN rows}, of our own. */
    public static Subquery in(List<? extends Expression> left, Rel rows, Site site) {
      return new Subquery(
          SubqueryRef.ours(SubqueryRef.Kind.IN, site), List.of(tuple(left)), rows, Choice.NONE);
    }

    public static Subquery scalar(Rel rows, Site site) {
      return new Subquery(
          SubqueryRef.ours(SubqueryRef.Kind.SCALAR, site), List.of(), rows, Choice.NONE);
    }

    /** The members of the left side of an IN. */
    public List<Expression> left() {
      return operands.isEmpty() ? List.of() : operands.get(0).members();
    }

    public Rel.Source source() {
      return Rel.sourceOf(rows);
    }

    public Site site() {
      return ref.site();
    }

    public boolean isGlobal() {
      return choice.global();
    }

    public Subquery with(Rel other, Choice chosen) {
      return new Subquery(ref, operands, other, chosen);
    }

    public Subquery with(Choice chosen) {
      return with(rows, chosen);
    }

    @Override
    public Subquery with(List<Expression> others) {
      return new Subquery(ref, others, rows, choice);
    }
  }

  /**
   * A condition of WHERE that the server must neither move nor take for a join's key.
   *
   * @param guards the earlier conditions that a row must meet before it is tested
   */
  record Guarded(Expression condition, List<Expression> guards) implements Expression {
    @Override
    public List<Expression> operands() {
      return List.of(condition);
    }

    @Override
    public Guarded with(List<Expression> others) {
      return new Guarded(others.get(0), guards);
    }
  }

  /**
   * What the tree does not model, such as a name that could mean two things. Its SELECT stays as it
   * is written.
   *
   * @param name what the text calls it, or empty
   * @param operands what it is known to read
   */
  record Opaque(String name, List<Expression> operands) implements Expression {
    @Override
    public Opaque with(List<Expression> others) {
      return new Opaque(name, others);
    }
  }

  /** A deterministic function of our own. */
  static Call call(String function, Expression... operands) {
    return call(function, List.of(operands));
  }

  static Call call(String function, List<? extends Expression> operands) {
    return new Call(function, Nature.DETERMINISTIC, List.copyOf(operands), null);
  }

  static Call aggregate(String function, Expression... operands) {
    return new Call(function, Nature.AGGREGATE, List.of(operands), null);
  }

  /** Gives a row for each element. */
  static Call arrayJoin(Expression array) {
    return new Call("arrayJoin", Nature.ROW_BY_ROW, List.of(array), null);
  }

  static Call cast(Expression value, DataType type) {
    return call("CAST", value, new Constant(type.name()));
  }

  /** The function over several, or the one alone. */
  static Expression combined(String function, List<? extends Expression> parts) {
    return parts.size() == 1 ? parts.get(0) : call(function, parts);
  }

  static Expression tuple(List<? extends Expression> members) {
    return combined("tuple", members);
  }

  /** This, without the names that stand for it. */
  default Expression bare() {
    return this instanceof Named named ? named.value().bare() : this;
  }

  /** The column that it is, or null. */
  default @Nullable ColumnId column() {
    return bare() instanceof ColumnId column ? column : null;
  }

  /** Whether it is a call of that function. */
  default boolean is(String function) {
    return bare() instanceof Call call && call.function().equalsIgnoreCase(function);
  }

  /** The function that it calls, in lower case; otherwise empty. */
  default String functionName() {
    return bare() instanceof Call call ? call.function().toLowerCase(Locale.ROOT) : "";
  }

  default List<Expression> arguments() {
    return bare().operands();
  }

  /** The members of a tuple, or else this alone. */
  default List<Expression> members() {
    return is("tuple") ? arguments() : List.of(this);
  }

  /** The parts of an AND that has no name, or else this alone. */
  default List<Expression> conjuncts() {
    if (!(this instanceof Call) || !is("and")) {
      return List.of(this);
    }
    List<Expression> all = new ArrayList<>();
    operands().forEach(operand -> all.addAll(operand.conjuncts()));
    return all;
  }

  /** Whether the test holds for it or anything inside. Enters no subquery. */
  default boolean has(Predicate<Expression> test) {
    if (test.test(this)) {
      return true;
    }
    for (Expression operand : operands()) {
      if (operand.has(test)) {
        return true;
      }
    }
    return false;
  }

  /** Visits all inside it, and then itself. */
  default void visit(Consumer<Expression> visitor) {
    for (Expression operand : operands()) {
      operand.visit(visitor);
    }
    visitor.accept(this);
  }

  /** With each part mapped, from the innermost out. */
  default Expression transform(UnaryOperator<Expression> each) {
    List<Expression> operands = operands();
    List<Expression> changed = null;
    for (int at = 0; at < operands.size(); at++) {
      Expression operand = operands.get(at).transform(each);
      if (!Lists.same(operand, operands.get(at))) {
        changed = changed == null ? new ArrayList<>(operands) : changed;
        changed.set(at, operand);
      }
    }
    return each.apply(changed == null ? this : with(changed));
  }

  /** With something else in the place of some columns. */
  default Expression replacing(Map<ColumnId, ? extends Expression> columns) {
    return transform(
        part ->
            part instanceof ColumnId column
                ? Objects.requireNonNullElse(columns.get(column), part)
                : part);
  }

  /** Each use of a column in it. */
  default List<ColumnId> columns() {
    List<ColumnId> all = new ArrayList<>(2);
    visit(
        part -> {
          if (part instanceof ColumnId column) {
            all.add(column);
          }
        });
    return all;
  }

  /** Whether it reads nothing of the row. */
  default boolean isConstant() {
    return !has(
        part ->
            part instanceof ColumnId
                || part instanceof Opaque
                || part instanceof Outer
                || part.is(Call.PARAMETER));
  }
}
