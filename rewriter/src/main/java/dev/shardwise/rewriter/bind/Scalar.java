package dev.shardwise.rewriter.bind;

import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.text.TokenKind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * An expression whose names are resolved. An alias's value is shared by its uses, so compare
 * scalars by identity, and search them with {@link #has}.
 */
public sealed interface Scalar
    permits Scalar.Literal,
        Scalar.Reference,
        Scalar.Star,
        Scalar.Call,
        Scalar.Alias,
        Scalar.Application,
        Scalar.Subquery,
        Membership {
  Expr written();

  /** The scalars directly inside, or behind, this one. A subquery has none. */
  default List<Scalar> operands() {
    return List.of();
  }

  /** A literal or a parameter. */
  record Literal(Expr written, Text text) implements Scalar {
    /** Null for a parameter. The plan then holds only for statements with this very literal. */
    public @Nullable String read() {
      TokenKind kind = text.tokens().kind(written.span().to() - 1);
      return kind.isLiteral() ? text.tokens().text(written.span()) : null;
    }
  }

  /**
   * A name that is no alias.
   *
   * @param column the column whose values it certainly has, or null
   * @param meaning what the tables of {@code select} make of the name, or null if nothing
   * @param select the SELECT that resolved it, which for a correlated name is one around
   * @param visible how many of that SELECT's tables it sees
   * @param fixed whether it may stand for something else too, so that it must stay as it is written
   */
  record Reference(
      Expr.Name written,
      Referent referent,
      @Nullable InputColumn column,
      Scope.@Nullable Meaning meaning,
      BoundSelect select,
      int visible,
      boolean fixed,
      Text text)
      implements Scalar {}

  /** A star or COLUMNS that stands for columns; the one in {@code count(*)} does not. */
  record Star(Expr.Star written, List<Scalar> operands) implements Scalar {}

  /**
   * A function or an operator.
   *
   * @param function in lower case; an operator has the name of its function
   * @param partition for a window function, what it is partitioned by
   */
  record Call(
      Expr written,
      String function,
      Nature nature,
      List<Scalar> operands,
      List<Scalar> partition,
      Text text)
      implements Scalar {
    /** The function of a name that may be an alias or a column, over both. */
    public static final String EITHER = "";
  }

  /** What a function's value depends on. */
  enum Nature {
    /** Its arguments alone. */
    DETERMINISTIC,
    /** The node or the time too, but no other row. */
    ROW_BY_ROW,
    RANDOM,
    AGGREGATE,
    WINDOW,
    UNKNOWN
  }

  /**
   * {@code value AS name}, a use of that name, or a parameter of a SQL function.
   *
   * @param item where WITH defines it, or null
   */
  record Alias(Expr written, String name, Scalar value, @Nullable WithItem item) implements Scalar {
    @Override
    public List<Scalar> operands() {
      return List.of(value);
    }

    /** Whether it is a lambda of WITH, and this a call of it. */
    public boolean isCalled() {
      return written instanceof Expr.Call;
    }

    /** Whether the value is written here. */
    public boolean defines() {
      return written instanceof Expr.Aliased;
    }
  }

  /** A call of a SQL function. In its body, each parameter is an alias of an argument. */
  record Application(Expr.Call written, Text definition, Scalar body, List<Scalar> arguments)
      implements Scalar {
    @Override
    public List<Scalar> operands() {
      return List.of(body);
    }

    /** The server shows a mark in place of a secret, so such a definition cannot be written out. */
    public boolean hidesSecrets() {
      return definition.tokens().sql().contains(SqlFunctions.HIDDEN);
    }
  }

  /** A subquery that is replaced by its value. */
  record Subquery(Expr.Subquery written, BoundQuery query) implements Scalar {}

  /** This, without the aliases and SQL functions that only stand for it. */
  default Scalar expanded() {
    Scalar at = this;
    while (at instanceof Alias || at instanceof Application) {
      at = at.operands().get(0);
    }
    return at;
  }

  /** The column whose values it certainly has, or null. */
  default @Nullable InputColumn column() {
    return expanded() instanceof Reference reference ? reference.column() : null;
  }

  /** Whether it is a call of that function, which is in lower case. */
  default boolean is(String function) {
    return expanded() instanceof Call call && call.function().equals(function);
  }

  /** The members of a tuple, or else this alone. */
  default List<Scalar> members() {
    return is("tuple") ? expanded().operands() : List.of(this);
  }

  /** The parts of an AND that is written here, or else this alone. */
  default List<Scalar> conjuncts() {
    if (!(this instanceof Call call) || !call.function().equals("and")) {
      return List.of(this);
    }
    List<Scalar> all = new ArrayList<>();
    call.operands().forEach(operand -> all.addAll(operand.conjuncts()));
    return all;
  }

  /** Whether the test holds for it or anything inside. Enters aliases, but no subquery. */
  default boolean has(Predicate<Scalar> test) {
    return new Search(test).finds(this);
  }

  /** The references inside it. */
  default List<Reference> references() {
    List<Reference> all = new ArrayList<>();
    has(part -> part instanceof Reference reference && !all.add(reference));
    return all;
  }
}
