package dev.shardwise.rewriter.emit;

import dev.shardwise.rewriter.bind.AliasColumn;
import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.Input;
import dev.shardwise.rewriter.bind.InputColumn;
import dev.shardwise.rewriter.bind.Membership;
import dev.shardwise.rewriter.bind.Naming;
import dev.shardwise.rewriter.bind.Scalar;
import dev.shardwise.rewriter.bind.Text;
import dev.shardwise.rewriter.bind.WithItem;
import dev.shardwise.rewriter.edit.Change;
import dev.shardwise.rewriter.edit.Change.Layer;
import dev.shardwise.rewriter.edit.Sql;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Site;
import dev.shardwise.rewriter.spelling.AliasColumns;
import dev.shardwise.rewriter.spelling.EditForm;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.text.Span;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes the expressions of one SELECT: its names, its INs, and what it must write out. */
final class ScalarWriter {
  private final Emitter emitter;
  private final Block plan;
  private final BoundSelect select;
  private final @Nullable Input inside;
  private final IdentityHashMap<Scalar, Expression.Subquery> subqueries = new IdentityHashMap<>(2);
  private final IdentityHashMap<Scalar, Sql> arguments = new IdentityHashMap<>(0);
  private final Set<Scalar> defined = Collections.newSetFromMap(new IdentityHashMap<>(0));
  private final List<Change> respelled = new ArrayList<>(0);
  private final IdentityHashMap<Scalar, String> renamed = new IdentityHashMap<>(0);
  private final IdentityHashMap<Scalar, Boolean> differing = new IdentityHashMap<>(0);
  private Text text;
  private @Nullable List<AliasColumn> computed;

  private ScalarWriter(Emitter emitter, Block plan, @Nullable Input inside) {
    this.emitter = emitter;
    this.plan = plan;
    this.select = Objects.requireNonNull(plan.written());
    this.inside = inside;
    this.text = select.text();
    plan.subqueries().forEach(one -> subqueries.put(one.ref().written(), one));
  }

  /** For expressions that stay in their SELECT. */
  static ScalarWriter inPlace(Emitter emitter, Block plan) {
    return new ScalarWriter(emitter, plan, null);
  }

  /** For expressions that go into a subquery over that table, which sees no alias. */
  ScalarWriter into(Input table) {
    return new ScalarWriter(emitter, plan, table);
  }

  /** The ALIAS columns of the first table that the SELECT must compute itself. */
  List<AliasColumn> computedColumns() {
    if (computed == null) {
      computed =
          plan.tables().isEmpty() || Block.wrappers(plan.tables().get(0)).isEmpty()
              ? List.of()
              : AliasColumns.toCompute(emitter.server(), select, EditForm.input(plan.source(0)))
                  .value()
                  .orElseThrow();
    }
    return computed;
  }

  /** The changes to names that it has made so far. */
  List<Change> respelled() {
    return respelled;
  }

  Sql copy(Scalar scalar) {
    List<Change> changes = new ArrayList<>(0);
    write(scalar, changes);
    return Emitter.copy(text, scalar.written().span(), changes);
  }

  void write(Scalar scalar, List<Change> changes) {
    if (scalar instanceof Scalar.Reference name) {
      reference(name, changes);
    } else if (scalar instanceof Scalar.Alias alias) {
      alias(alias, changes);
    } else if (scalar instanceof Scalar.Application call) {
      application(call, changes);
    } else if (scalar instanceof Scalar.Subquery subquery) {
      emitter.write(
          ((Rel.Derived) Objects.requireNonNull(subqueries.get(subquery)).source()).subplan(),
          changes);
    } else if (inside != null && scalar.is(Scalar.Call.EITHER)) {
      write(scalar.operands().get(0), changes);
    } else if (inside != null
        && Lists.any(
            scalar.operands(), one -> one instanceof Scalar.Alias alias && alias.isCalled())) {
      changes.add(Change.replace(scalar.written().span(), applied(scalar.operands())));
    } else if (scalar instanceof Scalar.Literal) {
      changes.addAll(emitter.changesTo(text, scalar.written().span()));
    } else {
      for (Scalar operand : scalar.operands()) {
        write(operand, changes);
      }
      if (scalar instanceof Membership in) {
        new InSpelling(emitter, plan, in, Objects.requireNonNull(subqueries.get(in)))
            .write(changes);
      } else if (scalar instanceof Scalar.Star star) {
        star(star, changes);
      }
    }
  }

  /**
   * A call of a lambda of WITH, which is its last operand. Only an array function takes one without
   * a name.
   */
  private Sql applied(List<Scalar> operands) {
    int last = operands.size() - 1;
    Sql call = Sql.of("arrayMap(").add(value((Scalar.Alias) operands.get(last)));
    operands.subList(0, last).forEach(argument -> call.add(", [").add(copy(argument)).add("]"));
    return call.add(")[1]");
  }

  private void reference(Scalar.Reference name, List<Change> changes) {
    Span span = name.written().span();
    List<String> parts = name.written().parts();
    InputColumn column = name.referent().stored();
    changes.addAll(select.lookups().isEmpty() ? List.of() : emitter.changesTo(text, span));
    if (inside != null && name.select().equals(select)) {
      String qualifier = inside.qualifier();
      int skip = parts.lastIndexOf(column == null ? "" : column.name());
      if (skip > 0 && !parts.subList(0, skip).equals(Collections.singletonList(qualifier))) {
        List<String> path = new ArrayList<>(parts.subList(skip, parts.size()));
        path.addAll(0, qualifier == null ? List.of() : List.of(qualifier));
        changes.add(Change.replace(span, new Sql().path(path)));
      }
      return;
    }
    for (AliasColumn alias : computedColumns()) {
      if (alias.column().equals(name.referent()) && !select.readsBeforeJoins(name)) {
        new AliasColumnWriter(plan, alias).write(name, changes);
        return;
      }
    }
    Naming.Spelling spelling = emitter.definitions.spelling(name);
    if (spelling != null) {
      Change change =
          spelling.parts().equals(parts)
                  && spelling.label() != null
                  && spelling.by() == Naming.Labelling.ALIAS
              ? Change.after(span, Layer.WORD, Sql.of(" AS ").name(spelling.label()))
              : Change.replace(span, spelled(spelling));
      changes.add(change);
      respelled.add(change);
    }
  }

  private void star(Scalar.Star star, List<Change> changes) {
    List<Naming.Spelling> columns = plan.root().origin().naming().stars().get(star);
    if (columns != null) {
      Sql list = new Sql().joined(", ", columns.stream().map(ScalarWriter::spelled).toList());
      changes.add(Change.replace(star.written().span(), list));
      respelled.add(changes.get(changes.size() - 1));
    }
  }

  private static Sql spelled(Naming.Spelling spelling) {
    Sql name = new Sql().path(spelling.parts());
    String label = spelling.label();
    if (label == null) {
      return name;
    }
    name.add(" AS ").name(label);
    return switch (spelling.by()) {
      case ALIAS -> name;
      case INNER_ALIAS -> new Sql().bracketed(name);
      case REPLACE ->
          new Sql()
              .bracketed(
                  Sql.of("COLUMNS(").name(label).add(") REPLACE ").add(new Sql().bracketed(name)));
    };
  }

  private void alias(Scalar.Alias alias, List<Change> changes) {
    Span span = alias.written().span();
    WithItem item = alias.item();
    if (alias.defines()) {
      // An expression takes one alias only, so the outer one must serve for both.
      if (alias.value() instanceof Scalar.Alias inner
          && isDissolved(inner)
          && defined.add(inner.value())) {
        renamed.put(inner.value(), alias.name());
        dissolve(inner, new Sql().bracketed(value(inner)), changes);
      } else {
        write(alias.value(), changes);
      }
    } else if (arguments.containsKey(alias.value())) {
      Sql argument = arguments.get(alias.value());
      if (argument != null) {
        changes.add(Change.replace(span, argument));
      }
    } else if (inside != null) {
      changes.add(Change.replace(span, new Sql().bracketed(value(alias))));
    } else if (isDissolved(alias)) {
      // Its first use defines it for the others.
      String other = renamed.get(alias.value());
      if (defined.add(alias.value())) {
        dissolve(alias, new Sql().bracketed(value(alias).add(" AS ").name(alias.name())), changes);
      } else if (other != null) {
        Sql name = new Sql().name(other);
        dissolve(
            alias,
            select.showsInLabel(alias)
                ? new Sql().bracketed(name.add(" AS ").name(alias.name()))
                : name,
            changes);
      }
    } else if (item != null && !emitter.definesAnew(item) && differsFromDefinition(alias, item)) {
      Sql value =
          select.showsInLabel(alias) || select.needsAliasToCompare(alias)
              ? value(alias).add(" AS ").name(alias.name())
              : value(alias);
      changes.add(Change.replace(span, new Sql().bracketed(value)));
    } else if (item == null && isDefinedInsideWith(alias) && defined.add(alias.value())) {
      write(alias.value(), changes);
    }
  }

  private boolean isDissolved(Scalar.Alias alias) {
    return alias.item() != null
        && inside == null
        && emitter.plan.dissolved().containsKey(alias.item());
  }

  private void dissolve(Scalar.Alias use, Sql instead, List<Change> changes) {
    Change change = Change.replace(use.written().span(), instead);
    changes.add(change);
    emitter.claim(
        List.of(Objects.requireNonNull(emitter.plan.dissolved().get(use.item()))), List.of(change));
  }

  private boolean isDefinedInsideWith(Scalar.Alias alias) {
    return alias.value().written().span().to() <= select.written().clauses().selectKeyword();
  }

  private Sql value(Scalar.Alias alias) {
    Text around = text;
    text = select.text();
    Sql value = copy(alias.value());
    text = around;
    if (isDissolved(alias) && alias.value() instanceof Scalar.Subquery) {
      value = apartFromLaterAliases(Objects.requireNonNull(alias.item()), value);
    }
    if (isDissolved(alias)
        && alias.value() instanceof Scalar.Subquery
        && select.keys().usePositions()
        && !select.showsInsideLabel(alias)) {
      // The old analyzer lets no position name a bare subquery.
      value = Sql.of("identity(").add(value).add(")");
    }
    if (alias.value().has(part -> part instanceof Membership || part instanceof Scalar.Subquery)) {
      emitter.noteMovedSubquery();
    }
    return value;
  }

  /** Inside WITH, a subquery sees no alias that comes after it. Written out, it would. */
  private Sql apartFromLaterAliases(WithItem item, Sql subquery) {
    List<Sql> shields =
        select.aliasesUnseenBy(item).stream()
            .map(name -> new Sql().name(name).add(" AS ").name(name))
            .toList();
    return shields.isEmpty()
        ? subquery
        : new Sql()
            .bracketed(Sql.of("WITH ").joined(", ", shields).add(" SELECT * FROM ").add(subquery));
  }

  /** An alias of WITH is bound anew in each SELECT, so its uses may need different changes. */
  private boolean differsFromDefinition(Scalar.Alias alias, WithItem item) {
    Definitions.Use first = Objects.requireNonNull(emitter.definitions.firstUse(item));
    if (first.select().equals(select) || !(alias.written() instanceof Expr.Name)) {
      return false;
    }
    return differing.computeIfAbsent(
        alias.value(),
        value ->
            !inPlace(emitter, first.user())
                .copy(first.value())
                .equals(inPlace(emitter, plan).copy(value)));
  }

  /** A SQL function is written out only where its body must change. */
  private void application(Scalar.Application call, List<Change> changes) {
    call.arguments().forEach(argument -> arguments.put(argument, null));
    List<Change> needed = new ArrayList<>(0);
    body(call, () -> write(call.body(), needed));
    if (needed.stream().allMatch(change -> change.layer() == Layer.QUALIFIER)) {
      call.arguments().forEach(arguments::remove);
      call.arguments().forEach(argument -> write(argument, changes));
      return;
    }
    for (Scalar argument : call.arguments()) {
      arguments.remove(argument);
      arguments.put(argument, new Sql().bracketed(copy(argument)));
    }
    Sql body = new Sql();
    body(call, () -> body.add(copy(call.body())));
    changes.add(Change.replace(call.written().span(), new Sql().bracketed(body)));
    emitter.noteMovedSubquery();
  }

  private void body(Scalar.Application call, Runnable writing) {
    Text around = text;
    String name = call.written().name() + "()";
    text = call.definition();
    emitter.inside(
        new Emitter.Opening(new Site(Span.of(call.written().span().from()), name), name, Map.of()),
        () -> {
          writing.run();
          return name;
        });
    text = around;
  }
}
