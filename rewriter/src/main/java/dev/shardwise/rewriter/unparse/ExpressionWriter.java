package dev.shardwise.rewriter.unparse;

import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.bind.Scalar;
import dev.shardwise.rewriter.catalog.ShardFormula;
import dev.shardwise.rewriter.edit.Change;
import dev.shardwise.rewriter.edit.Sql;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Choice.Option;
import dev.shardwise.rewriter.rel.ColumnId;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Shuffle;
import dev.shardwise.rewriter.rel.SubqueryRef;
import dev.shardwise.rewriter.rel.Template;
import dev.shardwise.rewriter.spelling.EditForm;
import dev.shardwise.rewriter.text.Quoting;
import dev.shardwise.rewriter.text.Span;
import dev.shardwise.rewriter.text.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/** Writes the expressions of one SELECT, and the clauses that follow its FROM. */
public final class ExpressionWriter {
  private static final Map<String, String> OPERATORS =
      Map.of("equals", " = ", "and", " AND ", "or", " OR ");

  private final Unparser unparser;
  private final Names names;
  private boolean showing;

  ExpressionWriter(Unparser unparser, Names names) {
    this.unparser = unparser;
    this.names = names;
  }

  /** From WHERE to LIMIT. */
  public Sql clauses(Block block) {
    Rel.Exchange exchange = block.find(Rel.Exchange.class);
    List<Sql> where = Lists.map(block.where(), this::condition);
    if (exchange != null && exchange.kind() == Rel.Exchange.Movement.SHUFFLE) {
      return bucket(where, exchange.shuffle());
    }
    Sql sql = new Sql().conditions("WHERE", where);
    for (Rel.Stage stage : block.stages()) {
      if (stage instanceof Rel.Aggregate aggregate
          && (aggregate.subtotals() != null || !aggregate.keys().isEmpty())) {
        sql.add(
            aggregate.subtotals() != null
                ? Sql.of(" ").add(filled(aggregate.subtotals(), aggregate.keys()))
                : Sql.of(" GROUP BY ").joined(", ", Lists.map(aggregate.keys(), this::key)));
      } else if (stage instanceof Rel.Filter filter && filter.clause() != Rel.Filter.Clause.WHERE) {
        sql.add(" " + filter.clause() + " ").add(of(filter.expressions().get(0)));
      } else if (stage instanceof Rel.Window window) {
        window.definitions().forEach(clause -> sql.add(" ").add(of(clause)));
      } else if (stage instanceof Rel.Sort sort) {
        sql.add(" ORDER BY ")
            .joined(
                ", ",
                IntStream.range(0, sort.expressions().size())
                    .mapToObj(at -> key(sort.expressions().get(at)).add(direction(sort, at)))
                    .toList());
      } else if (stage instanceof Rel.Limit limit) {
        sql.add(" ").add(limit(limit));
      }
    }
    return block.choice().has(Option.IDLE_LIMIT) ? sql.add(SqlWords.IDLE_LIMIT) : sql;
  }

  private Sql bucket(List<Sql> where, Shuffle shuffle) {
    Tokens formula = Tokens.of(shuffle.formula());
    List<String> names =
        IntStream.range(0, shuffle.operands().size()).mapToObj(Shuffle::name).toList();
    List<Change> operands =
        IntStream.range(0, formula.size())
            .filter(at -> names.contains(formula.value(at)))
            .mapToObj(
                at ->
                    Change.replace(
                        Span.of(at),
                        operand(shuffle.operands().get(names.indexOf(formula.value(at))))))
            .toList();
    Sql shard = new Sql().copy(formula, new Span(0, formula.size()), operands);
    return new Sql()
        .conditions("WHERE", Lists.plus(where, shard.add(ShardFormula.IS_THE_READERS)))
        .add(ShardFormula.limit(shuffle.buckets(), shuffle.shards()));
  }

  private Sql direction(Rel.Sort sort, int key) {
    Template words = sort.directions().isEmpty() ? null : sort.directions().get(key);
    return words == null
        ? Sql.of(" DESC")
        : words.span().length() == 0 ? new Sql() : Sql.of(" ").add(filled(words, List.of()));
  }

  private Sql limit(Rel.Limit limit) {
    List<Expression> by = Lists.map(limit.by(), ExpressionWriter::asKey);
    return limit.template() != null
        ? filled(limit.template(), Lists.concat(limit.counts(), by))
        : Sql.of("LIMIT ")
            .add(of(limit.counts().get(0)))
            .add(by.isEmpty() ? "" : " BY ")
            .joined(", ", Lists.map(by, this::of));
  }

  private Sql key(Expression key) {
    return of(asKey(key));
  }

  /** The server would take a number for a position. */
  private static Expression asKey(Expression key) {
    return key.bare() instanceof Expression.Literal || (key.is("negate") && key.isConstant())
        ? Expression.call("materialize", key)
        : key;
  }

  /** As one of several that AND joins. */
  public Sql condition(Expression value) {
    return value instanceof Expression.Subquery || value instanceof Expression.Guarded
        ? of(value)
        : new Sql().bracketed(of(value));
  }

  Sql conjunct(Expression value) {
    return value.is("equals") ? of(value) : condition(value);
  }

  /** With {@code labelled}, the server makes the label of the user's expression for it. */
  Sql shown(Expression value, boolean labelled) {
    boolean before = showing;
    showing = labelled;
    Sql sql = of(value);
    showing = before;
    return sql;
  }

  public Sql of(Expression value) {
    if (value instanceof ColumnId column) {
      Expression call = names.calls.get(column);
      return call != null ? of(call) : new Sql().add(names.of(column));
    }
    if (value instanceof Expression.Literal literal) {
      return unparser.text().literal(literal);
    }
    if (value instanceof Expression.Constant constant) {
      return Sql.of(
          constant.value() instanceof String text
              ? Quoting.string(text)
              : Objects.toString(constant.value(), "NULL"));
    }
    if (value instanceof Expression.Named named) {
      return showing && named.shown()
          ? new Sql().bracketed(shown(named.value(), false).add(" AS ").name(named.name()))
          : of(named.value());
    }
    if (value instanceof Expression.Call call) {
      return call(call);
    }
    if (value instanceof Expression.Subquery subquery) {
      return subquery(subquery);
    }
    if (value instanceof Expression.Guarded guarded) {
      return SqlWords.guardOpening(Lists.map(guarded.guards(), this::of))
          .add(of(guarded.condition()))
          .add(SqlWords.guardClosing(guarded));
    }
    return new Sql().add(names.ofOuter((ColumnId) ((Expression.Outer) value).value()));
  }

  private Sql call(Expression.Call call) {
    // The server takes NOT (a) + 1 for not(a) + 1.
    if (call.template() != null && !call.is("not")) {
      return filled(call.template(), call.operands());
    }
    String operator = OPERATORS.get(call.function());
    return operator != null
        ? new Sql().joined(operator, Lists.map(call.operands(), this::operand))
        : Sql.of(call.function() + "(").joined(", ", Lists.map(call.operands(), this::of)).add(")");
  }

  /** The user's text, with each operand in the place of the one that was written. */
  private Sql filled(Template template, List<Expression> operands) {
    List<Change> changes = new ArrayList<>(operands.size());
    for (int at = 0; at < operands.size(); at++) {
      Scalar hole = template.holes().get(at);
      Expression operand = operands.get(at);
      boolean asWritten =
          hole instanceof Scalar.Literal
              ? operand instanceof Expression.Literal
              : Lists.same(EditForm.scalarOf(operand), hole);
      if (!names.keeps(hole, operand)) {
        changes.add(
            Change.replace(hole.written().span(), asWritten ? of(operand) : operand(operand)));
      }
    }
    return new Sql()
        .copy(template.text().own() ? null : template.text().tokens(), template.span(), changes);
  }

  /** In brackets, unless no operator can take it apart. A sign would become part of a literal. */
  private Sql operand(Expression value) {
    return isAtomic(value) ? of(value) : new Sql().bracketed(of(value));
  }

  private boolean isAtomic(Expression value) {
    if (value instanceof ColumnId column) {
      return !names.calls.containsKey(column)
          || isAtomic(Objects.requireNonNull(names.calls.get(column)));
    }
    if (value instanceof Expression.Named named) {
      return (showing && named.shown()) || isAtomic(named.value());
    }
    if (value instanceof Expression.Call call) {
      return call.template() == null
          ? !OPERATORS.containsKey(call.function())
          : call.template().isAtomic();
    }
    return value instanceof Expression.Subquery subquery
        ? subquery.ref().isScalar()
        : !(value instanceof Expression.Literal);
  }

  private Sql subquery(Expression.Subquery subquery) {
    SubqueryRef ref = subquery.ref();
    Sql rows = unparser.rows(subquery, names);
    if (ref.kind() == SubqueryRef.Kind.SINGLE_VALUE) {
      rows = Sql.of("(SELECT singleValueOrNull(*) FROM ").add(rows).add(")");
    } else if (!isBracketed(subquery)
        && (subquery.isGlobal() || !Block.wrappers(subquery.rows()).isEmpty())
        && !(subquery.source().relation() instanceof Relation.Lookup)) {
      // GLOBAL IN with a bare table can fail with error 179.
      rows = Sql.of("(SELECT * FROM ").add(rows).add(")");
    }
    String label = showing ? ref.label() : null;
    rows = label == null ? rows : new Sql().bracketed(rows.add(" AS ").name(label));
    Sql test =
        ref.isScalar()
            ? rows
            : !ref.isExists()
                ? in(subquery, rows)
                : subquery.isGlobal()
                    ? Sql.of(SqlWords.GLOBAL_EXISTS + " ").add(rows).add(SqlWords.GLOBAL_EXISTS_END)
                    : Sql.of("EXISTS ").add(rows);
    return subquery.choice().has(Option.PINNED)
        ? new Sql().bracketed(test.add(SqlWords.PIN))
        : test;
  }

  private static boolean isBracketed(Expression.Subquery subquery) {
    return subquery.source() instanceof Rel.Derived derived
        && derived.form() == Rel.Derived.Form.IN_BRACKETS;
  }

  private Sql in(Expression.Subquery in, Sql rows) {
    Sql left = operand(in.operands().get(0));
    return in.ref().matchesNull()
        ? Sql.of(SqlWords.inFunction(in) + "(").add(left).add(", ").add(rows).add(")")
        : left.add((in.isGlobal() ? " GLOBAL" : "") + (in.ref().isNegated() ? " NOT IN " : " IN "))
            .add(rows);
  }
}
