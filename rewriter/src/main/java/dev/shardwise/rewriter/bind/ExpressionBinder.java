package dev.shardwise.rewriter.bind;

import dev.shardwise.rewriter.dialect.Functions;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.syntax.Join;
import dev.shardwise.rewriter.syntax.Select;
import dev.shardwise.rewriter.syntax.Select.Place;
import dev.shardwise.rewriter.syntax.Unreadable;
import dev.shardwise.rewriter.syntax.Window;
import dev.shardwise.rewriter.text.Span;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Binds the expressions of one SELECT, whose tables are known, and opens the SQL functions in them.
 */
final class ExpressionBinder {
  /** How many calls of SQL functions one SELECT may come to, as each is opened on its own. */
  private static final int MAX_APPLICATIONS = 10_000;

  private final Binder binder;
  private final BoundSelect select;
  private final NameBinder names;
  private final Environment environment;
  private int applications;

  ExpressionBinder(Binder binder, BoundSelect select, Environment outside) {
    this.binder = binder;
    this.select = select;
    this.names = new NameBinder(select, binder.rules(), outside, this::bind);
    this.environment = names.environment();
  }

  void bind() {
    Select written = select.written();
    select.withAliases = environment.parent() == null ? null : environment;
    List<Scope.Entry> entries = new ArrayList<>(select.inputs().size());
    select.inputs().forEach(input -> entries.add(Scope.Entry.of(input, select.text().tokens())));
    select.resolveIn(
        Scope.of(
            entries, written.joins(), names.ownAliases(), environment.tokens(), binder.rules()));

    written.joins().forEach(this::bindJoin);
    written.forEachExpr(
        (place, root) -> {
          if (place != Place.WITH && place != Place.ON) {
            bindRoot(place, root, entries.size());
          }
        });
    names.keepUnusedAliases();
    Uses.note(select);
  }

  private Scalar bindRoot(Place place, Expr root, int visible) {
    Scalar scalar = bind(root, new Frame(environment, Map.of(), visible, place));
    select.clauses.computeIfAbsent(place, unused -> new ArrayList<>(2)).add(scalar);
    return scalar;
  }

  private void bindJoin(Join join) {
    int index = select.joins.size();
    Input right = select.inputs().get(index + 1);
    Expr on = join.on();
    List<Scalar> conditions =
        on == null ? List.of() : bindRoot(Place.ON, on, index + 2).conjuncts();
    List<JoinStep.Key> using = new ArrayList<>(0);
    for (Expr key : join.using()) {
      if (key instanceof Expr.Name name && name.simple()) {
        InputColumn left = names.leftOfUsing(name, index);
        InputColumn column = right.column(name.last());
        if (left != null && column != null) {
          using.add(new JoinStep.Key(left, column));
        }
      } else {
        bindRoot(Place.ON, key, index + 2);
      }
    }
    Join.Strictness strictness = join.head().strictness();
    if (strictness == Join.Strictness.DEFAULT) {
      boolean any = join.kind() != Join.Kind.CROSS && binder.rules().joinsAnyByDefault();
      strictness = any ? Join.Strictness.ANY : Join.Strictness.ALL;
    }
    select.joins.add(
        new JoinStep(right, join, new JoinType(join.kind(), strictness), conditions, using));
  }

  private Scalar bind(Expr expr, Frame frame) {
    Scalar scalar = read(expr, frame);
    select.scalars.add(scalar);
    return scalar;
  }

  private Scalar read(Expr expr, Frame frame) {
    Environment here = frame.environment();
    if (expr instanceof Expr.Name name) {
      return names.name(name, frame);
    }
    if (expr instanceof Expr.Value) {
      return new Scalar.Literal(expr, here.text());
    }
    if (expr instanceof Expr.Aliased aliased) {
      Scalar value =
          frame.parameters().isEmpty()
              ? names.value(aliased.alias(), aliased.value(), frame)
              : bind(aliased.value(), frame);
      return new Scalar.Alias(aliased, aliased.alias(), value, null);
    }
    if (expr instanceof Expr.Subquery written) {
      Scalar.Subquery subquery =
          new Scalar.Subquery(written, binder.query(written.query(), here, BoundQuery.Role.SCALAR));
      select.subqueries.add(subquery);
      return subquery;
    }
    if (expr instanceof Expr.Star written) {
      Scalar.Star star = new Scalar.Star(written, bindAll(written.children(), frame));
      select.stars.add(star);
      return star;
    }
    if (expr instanceof Expr.Exists exists) {
      Relation right = binder.relation(exists.subquery(), here, BoundQuery.Role.IN_OPERAND);
      return note(new Membership(exists, here.text(), null, exists.subquery(), right));
    }
    if (expr instanceof Expr.In in) {
      Scalar left = bind(in.left(), frame);
      Expr operand = in.right().withoutAlias();
      Relation right = operand(operand, frame);
      return right != null
          ? note(new Membership(in, here.text(), left, operand, right))
          : call(in, Scalar.Nature.DETERMINISTIC, List.of(left, bind(in.right(), frame)), frame);
    }
    if (expr instanceof Expr.Lambda lambda) {
      Map<String, Optional<Scalar>> parameters = new HashMap<>(frame.parameters());
      lambda.parameters().forEach(parameter -> parameters.put(parameter, Optional.empty()));
      Scalar body = bind(lambda.body(), frame.with(here, parameters));
      return call(lambda, Scalar.Nature.DETERMINISTIC, List.of(body), frame);
    }
    if (expr instanceof Expr.Call call
        && Functions.looksUp(call.name())
        && !call.children().isEmpty()) {
      select.lookups.add(LookupCall.of(select, call, here.text()));
    }
    Scalar.Nature nature = Operators.nature(expr);
    List<Scalar> operands = bindAll(countsRows(expr) ? List.of() : expr.children(), frame);
    return nature == Scalar.Nature.UNKNOWN && expr instanceof Expr.Call call
        ? apply(call, operands, frame)
        : call(expr, nature, operands, frame);
  }

  private static boolean countsRows(Expr expr) {
    return expr instanceof Expr.Call call
        && call.name().equalsIgnoreCase("count")
        && call.children().size() == 1
        && call.children().get(0) instanceof Expr.Star;
  }

  /** In {@code f(x, y -> x + y)}, the names before the arrow are parameters too. */
  private List<Scalar> bindAll(List<Expr> exprs, Frame frame) {
    List<Scalar> all = new ArrayList<>(exprs.size());
    int first = 0;
    while (first < exprs.size() && exprs.get(first) instanceof Expr.Name) {
      first++;
    }
    boolean parameters = first < exprs.size() && exprs.get(first) instanceof Expr.Lambda;
    for (Expr expr : parameters ? exprs.subList(first, exprs.size()) : exprs) {
      all.add(bind(expr, frame));
    }
    return all;
  }

  private Membership note(Membership membership) {
    select.memberships.add(membership);
    return membership;
  }

  private Scalar call(Expr expr, Scalar.Nature nature, List<Scalar> operands, Frame frame) {
    select.natures.add(nature);
    Scalar.Call call =
        new Scalar.Call(
            expr,
            Operators.function(expr),
            nature,
            operands,
            partition(expr, operands, frame),
            frame.environment().text());
    if (call.function().equals("or")
        && operands.size() == 2
        && operands.get(0) instanceof Membership in
        && operands.get(1).has(part -> part.is("ignore") && part.has(arg -> arg.is("rand")))
        && (operands.get(1).is("ignore") || operands.get(1).is("materialize"))) {
      in.pinned = true;
    }
    return call;
  }

  private List<Scalar> partition(Expr expr, List<Scalar> operands, Frame frame) {
    Window window = expr instanceof Expr.Call call ? call.over() : null;
    if (window == null) {
      return List.of();
    }
    if (!window.partitionBy().isEmpty()) {
      Set<Span> spans = window.partitionBy().stream().map(Expr::span).collect(Collectors.toSet());
      return operands.stream().filter(one -> spans.contains(one.written().span())).toList();
    }
    Window named = select.written().clauses().windows().get(window.name());
    return named == null
        ? List.of()
        : named.partitionBy().stream().map(key -> bind(key, frame)).toList();
  }

  /** Opens a SQL function, or a lambda that has an alias. */
  private Scalar apply(Expr.Call call, List<Scalar> arguments, Frame frame) {
    if (environment.alias(call.name()) != null) {
      environment.noteUnseen(call.span());
      Expr lambda = Objects.requireNonNull(environment.alias(call.name())).value();
      if (lambda != null && !names.isExpanding(call.name())) {
        // Its INs and names count, although its parameters are not followed.
        Scalar body = names.value(call.name(), lambda, frame);
        Scalar named = new Scalar.Alias(call, call.name(), body, environment.alias(call.name()));
        List<Scalar> operands = new ArrayList<>(arguments);
        operands.add(named);
        select.scalars.add(named);
        return call(call, Scalar.Nature.UNKNOWN, operands, frame);
      }
    }
    SqlFunctions.Definition definition = binder.functions().find(call.name()).orElse(null);
    if (definition == null) {
      return call(call, Scalar.Nature.UNKNOWN, arguments, frame);
    }
    Expr.Lambda lambda = definition.lambda();
    if (lambda == null
        || !definition.canBeFollowed(call)
        || lambda.parameters().size() != arguments.size()) {
      List<Scalar> operands = new ArrayList<>(arguments);
      if (mayMeetShards(definition)) {
        Relation unread = new Relation.Unknown(call.name() + "()", Phrase.UNREADABLE_FUNCTION.of());
        operands.add(note(new Membership(call, frame.environment().text(), null, call, unread)));
      }
      return call(call, Scalar.Nature.UNKNOWN, operands, frame);
    }
    Map<String, Optional<Scalar>> parameters = new HashMap<>();
    for (int i = 0; i < arguments.size(); i++) {
      parameters.put(lambda.parameters().get(i), Optional.of(arguments.get(i)));
    }
    if (++applications > MAX_APPLICATIONS) {
      throw new Unreadable(
          0, "it comes to more than " + MAX_APPLICATIONS + " calls of SQL functions");
    }
    names.enter(call.name() + "()");
    Environment inside = Environment.root(definition.text()).inside(names);
    Scalar body = bind(lambda.body(), frame.with(inside, parameters));
    names.leave();
    return new Scalar.Application(call, definition.text(), body, arguments);
  }

  private boolean mayMeetShards(SqlFunctions.Definition function) {
    Expr.Lambda lambda = function.lambda();
    Environment inside = Environment.root(function.text());
    boolean readsTables =
        lambda == null
            || lambda.has(part -> part instanceof Expr.Subquery || part instanceof Expr.In);
    if (!readsTables) {
      return false;
    }
    return lambda == null
        || select.inputs().stream().anyMatch(input -> input.relation().readsShards())
        || lambda.has(
            part ->
                part instanceof Expr.Subquery
                    && binder.relation(part, inside, BoundQuery.Role.SCALAR).readsShards());
  }

  /** What the right side of an IN reads, or null if it is a list, an array or a column. */
  private @Nullable Relation operand(Expr right, Frame frame) {
    if (right instanceof Expr.Subquery || Binder.namesTables(right)) {
      return binder.relation(right, frame.environment(), BoundQuery.Role.IN_OPERAND);
    }
    if (!(right instanceof Expr.Name name) || name.parts().size() > 2) {
      return null;
    }
    String first = name.parts().get(0);
    Scope.Meaning column = select.scope().resolve(name.parts(), frame.visible());
    boolean isAlias = names.isAlias(first);
    if (frame.parameters().containsKey(first)
        || (name.simple() && isAlias)
        || (column != null && column.referent() != Referent.Other.UNKNOWN)) {
      return null;
    }
    if (name.simple()
        && binder.rules().tree()
        && select.inputs().stream().anyMatch(input -> first.equals(input.source().alias()))) {
      return Binder.hiddenByAlias(name);
    }
    Relation relation = binder.relation(name, frame.environment(), BoundQuery.Role.IN_OPERAND);
    return relation instanceof Relation.Unknown && (column != null || isAlias) ? null : relation;
  }
}
