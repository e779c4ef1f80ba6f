package dev.shardwise.rewriter.bind;

import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.dialect.NameRules;
import dev.shardwise.rewriter.syntax.ArrayJoin;
import dev.shardwise.rewriter.syntax.Clauses;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.syntax.Select;
import dev.shardwise.rewriter.syntax.Select.Place;
import dev.shardwise.rewriter.syntax.Unreadable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Resolves the names in one SELECT: to an alias, which it expands, a column, or a SELECT around.
 */
final class NameBinder {
  /** How deep aliases and SQL functions may stand for one another. */
  private static final int MAX_EXPANSIONS = 100;

  private final BoundSelect select;
  private final NameRules rules;
  private final Environment environment;
  private final @Nullable NameBinder around;
  private final BiFunction<Expr, Frame, Scalar> expressions;
  private final Map<String, Expr.Aliased> aliases = new HashMap<>();
  private final Map<String, Integer> elements = new HashMap<>();
  private final IdentityHashMap<Expr, Scalar> values = new IdentityHashMap<>(4);
  private final IdentityHashMap<Expr, Integer> tablesBeforeArray = new IdentityHashMap<>(0);
  private final Deque<String> expanding = new ArrayDeque<>(4);

  /** {@code expressions} binds the value of an alias. */
  NameBinder(
      BoundSelect select,
      NameRules rules,
      Environment outside,
      BiFunction<Expr, Frame, Scalar> expressions) {
    this.select = select;
    this.rules = rules;
    this.around = outside.outer();
    this.environment = outside.inside(this);
    this.expressions = expressions;
    noteAliases(select.written());
  }

  private void noteAliases(Select written) {
    written.forEachExpr(
        (place, root) -> {
          if (place != Place.WITH) {
            root.walk(this::noteAlias);
          } else if (root.withoutAlias().has(Expr.Aliased.class::isInstance)) {
            root.withoutAlias().walk(this::noteAlias);
            environment.noteUnseen(root.span());
          }
        });
    for (ArrayJoin clause : written.clauses().arrayJoinClauses()) {
      for (Expr array : clause.arrays()) {
        if (array instanceof Expr.Aliased || array instanceof Expr.Name) {
          elements.merge(
              array instanceof Expr.Aliased one ? one.alias() : ((Expr.Name) array).last(),
              clause.tablesBefore(),
              Math::min);
          tablesBeforeArray.put(array.withoutAlias(), clause.tablesBefore());
        }
      }
    }
  }

  /** What the SELECT's own expressions, and the subqueries in them, inherit. */
  Environment environment() {
    return environment;
  }

  AliasNames ownAliases() {
    Set<String> names = new HashSet<>(aliases.keySet());
    select.with().stream().filter(one -> one.value() != null).forEach(one -> names.add(one.name()));
    return new AliasNames(
        names,
        elements.isEmpty()
            ? Set.of()
            : elements.keySet().stream().filter(aliases::containsKey).collect(Collectors.toSet()));
  }

  /** Whether an alias, here or in a WITH around, or ARRAY JOIN gives the name a meaning. */
  boolean isAlias(String name) {
    return aliases.containsKey(name)
        || elements.containsKey(name)
        || environment.alias(name) != null;
  }

  boolean isExpanding(String name) {
    return expanding.contains(name);
  }

  void leave() {
    expanding.pop();
  }

  /** The column on the left of USING in the join at that index, if it is certain. */
  @Nullable InputColumn leftOfUsing(Expr.Name key, int join) {
    String name = key.last();
    InputColumn left = select.scope().leftOf(new Referent.UsingKey(name, join));
    WithItem item = environment.alias(name);
    Frame frame = new Frame(environment, Map.of(), select.inputs().size(), Place.ITEM);
    if (item != null && rules.usingSeesAliases()) {
      keep(item, key, frame);
      return null;
    }
    Expr.Aliased alias = rules.usingSeesAliases() ? aliases.get(name) : null;
    boolean redefined =
        elements.getOrDefault(name, Integer.MAX_VALUE) <= join + 1
            || (alias != null && !Objects.equals(left, value(name, alias.value(), frame).column()));
    return redefined ? null : left;
  }

  /**
   * The old analyzer heeds an alias of WITH that the SELECT does not use: after several joins it
   * relabels a column for it, and it copies an alias from around, which may name it.
   */
  void keepUnusedAliases() {
    if (rules.tree()) {
      return;
    }
    Frame frame = new Frame(environment, Map.of(), select.inputs().size(), Place.ITEM);
    Environment outside = environment.parent();
    for (WithItem item : select.with()) {
      boolean relabels =
          select.joins().size() > 1
              && select.owners(item.name()) == 1
              && select.items().stream()
                  .filter(Scalar.Call.class::isInstance)
                  .flatMap(call -> call.references().stream())
                  .anyMatch(name -> name.written().last().equals(item.name()));
      if (item.value() != null
          && !item.isUsed()
          && (relabels || (outside != null && outside.hasAliasThatNames(item.name())))) {
        keep(item, new Expr.Name(item.span(), List.of(item.name())), frame);
      }
    }
  }

  /** The alias stays in its WITH, and the columns that its value names stay within reach. */
  private void keep(WithItem item, Expr.Name use, Frame frame) {
    item.usedUnseen = true;
    if (!rules.tree() || isOwn(item)) {
      select.scalars.add(alias(use, Objects.requireNonNull(item.value()), item, frame));
    }
  }

  Scalar name(Expr.Name name, Frame frame) {
    String first = name.parts().get(0);
    Optional<Scalar> parameter = frame.parameters().get(first);
    if (parameter != null) {
      return parameter.isPresent() && name.simple()
          ? new Scalar.Alias(name, first, parameter.get(), null)
          : new Scalar.Reference(
              name,
              Referent.Other.LAMBDA_PARAMETER,
              null,
              null,
              select,
              0,
              true,
              frame.environment().text());
    }
    Scope scope = frame.place() == Place.PREWHERE ? select.scope().inPrewhere() : select.scope();
    Scope.Meaning meaning = scope.resolve(name.parts(), frame.visible());
    if (isElement(name, frame)) {
      return reference(name, Referent.Other.ARRAY_ELEMENT, meaning, frame, true);
    }
    boolean isColumn = meaning != null && meaning.referent() != Referent.Other.UNKNOWN;
    WithItem item = aliases.containsKey(first) ? null : environment.alias(first);
    Expr value =
        item != null
            ? item.value()
            : aliases.containsKey(first) && !elements.containsKey(first)
                ? aliases.get(first).value()
                : null;
    if (value != null && !first.equals(expanding.peek()) && (name.simple() || !isColumn)) {
      boolean inherited = item != null && rules.tree() && !isOwn(item);

      boolean unsure =
          expanding.contains(first)
              || !name.simple()
              || (meaning != null && (inherited || !aliasWins(name, item)));
      if (!isColumn || !columnWins(inherited)) {
        unsure = unsure || (isColumn && readsLaterTable(first, value, frame));
        return unsure ? either(name, value, item, meaning, frame) : alias(name, value, item, frame);
      }
    }
    if (meaning != null) {
      return reference(
          name,
          meaning.referent(),
          meaning,
          frame,
          !frame.environment().text().equals(select.text()));
    }
    Scalar outer = correlated(name, frame.environment().text());
    return outer != null ? outer : reference(name, Referent.Other.UNKNOWN, null, frame, true);
  }

  /** The old analyzer takes the column for an alias of WITH wherever it has read that column. */
  private boolean aliasWins(Expr.Name name, @Nullable WithItem item) {
    return rules.aliasesWin() && (item == null || rules.tree() || !mayReadColumn(name, item));
  }

  private boolean mayReadColumn(Expr.Name use, WithItem alias) {
    String name = use.parts().get(0);
    Predicate<Expr> readsIt =
        expr -> expr instanceof Expr.Name other && !other.simple() && other.last().equals(name);
    Predicate<Expr> computesIt =
        expr -> expr instanceof Expr.Name other && isAliasColumn(other.last());
    return select.usingNames().contains(name)
        || Objects.requireNonNull(alias.value())
            .has(
                computesIt.or(expr -> expr instanceof Expr.Name other && other.last().equals(name)))
        || select.written().has(readsIt.or(computesIt).or(Expr.Star.class::isInstance));
  }

  private boolean isAliasColumn(String name) {
    return select.inputs().stream()
        .anyMatch(input -> new InputColumn(input, name).is(Column.Kind.ALIAS));
  }

  /** In ON, an alias that reads a table of a later join gives way to a column. */
  private boolean readsLaterTable(String alias, Expr value, Frame frame) {
    return frame.visible() < select.inputs().size()
        && value(alias, value, frame).references().stream()
            .map(name -> name.referent().stored())
            .anyMatch(column -> column != null && column.input().index() >= frame.visible());
  }

  /** Only an alias that comes from a WITH around gives way to a column. */
  private boolean columnWins(boolean inherited) {
    return inherited && rules.withIsScoped();
  }

  /** The server copies the first branch's WITH into the others. */
  private boolean isOwn(WithItem item) {
    Clauses clauses = select.written().clauses();
    return item.clause().equals(clauses) || clauses.inherited().contains(item.clause());
  }

  private boolean isElement(Expr.Name name, Frame frame) {
    if (elements.isEmpty()) {
      return false;
    }
    for (String part : name.parts()) {
      boolean named = part.equals(name.parts().get(0)) || !aliases.containsKey(part);
      if (elements.containsKey(part) && (named || !rules.tree())) {
        return !(frame.place() == Place.ARRAY_JOIN && part.equals(expanding.peek()));
      }
    }
    return false;
  }

  private Scalar.Alias alias(Expr.Name name, Expr value, @Nullable WithItem item, Frame frame) {
    if (item != null) {
      item.uses++;
    }
    return new Scalar.Alias(
        name, name.parts().get(0), value(name.parts().get(0), value, frame), item);
  }

  /** A name that may be the alias or a column is neither, and computes whatever either does. */
  private Scalar either(
      Expr.Name name,
      Expr value,
      @Nullable WithItem item,
      Scope.@Nullable Meaning meaning,
      Frame frame) {
    List<Scalar> both = new ArrayList<>(2);
    both.add(reference(name, Referent.Other.UNKNOWN, meaning, frame, true));
    if (item != null) {
      item.usedUnseen = true;
    }
    if (expanding.contains(name.parts().get(0))) {
      // In a circle of aliases, which of them is a column depends on where the server starts.
      for (String link : expanding) {
        Expr.Name other = new Expr.Name(name.span(), List.of(link));
        reference(
            other,
            Referent.Other.UNKNOWN,
            select.scope().resolve(other.parts(), frame.visible()),
            frame,
            true);
      }
    } else {
      both.add(alias(name, value, item, frame));
    }
    select.scalars.addAll(both);
    return new Scalar.Call(
        name,
        Scalar.Call.EITHER,
        Scalar.Nature.ROW_BY_ROW,
        both,
        List.of(),
        frame.environment().text());
  }

  Scalar value(String alias, Expr written, Frame frame) {
    Scalar value = values.get(written);
    if (value == null) {
      enter(alias);
      Environment own =
          frame.environment().text().equals(select.text())
                  || aliases.containsKey(alias)
                  || environment.alias(alias) != null
              ? environment
              : frame.environment();
      int all = select.inputs().size();
      int visible =
          rules.tree() && !tablesBeforeArray.isEmpty()
              ? tablesBeforeArray.getOrDefault(written, all)
              : all;
      value = expressions.apply(written, new Frame(own, Map.of(), visible, frame.place()));
      expanding.pop();
      values.put(written, value);
    }
    return value;
  }

  void enter(String name) {
    if (expanding.size() >= MAX_EXPANSIONS) {
      throw new Unreadable(
          0, "its aliases and SQL functions nest deeper than " + MAX_EXPANSIONS + " levels");
    }
    expanding.push(name);
  }

  private Scalar.Reference reference(
      Expr.Name name,
      Referent referent,
      Scope.@Nullable Meaning meaning,
      Frame frame,
      boolean fixed) {
    // In ON, the old analyzer's left table does not always win a bare name that both have.
    boolean unsure =
        !rules.tree()
            && frame.place() == Place.ON
            && name.simple()
            && meaning != null
            && meaning.tied();
    Scalar.Reference reference =
        new Scalar.Reference(
            name,
            referent,
            unsure ? null : select.scope().column(referent),
            meaning,
            select,
            frame.visible(),
            fixed || unsure,
            frame.environment().text());
    select.references.add(reference);
    return reference;
  }

  /** What the nearest SELECT around makes of a name that this one lacks, or null. */
  private @Nullable Scalar correlated(Expr.Name name, Text text) {
    for (NameBinder outer = this.around; outer != null; outer = outer.around) {
      BoundSelect around = outer.select;
      int visible = around.inputs().size();
      Scope.Meaning meaning = around.scope().resolve(name.parts(), visible);
      Expr.Aliased alias = name.simple() ? outer.aliases.get(name.last()) : null;
      if (meaning != null || alias != null) {
        if (alias == null || alias.has(Expr.Name.class::isInstance)) {
          select.correlations.add(around);
        }
        Referent referent =
            meaning == null || alias != null ? Referent.Other.UNKNOWN : meaning.referent();
        Scalar.Reference reference =
            new Scalar.Reference(
                name, referent, null, meaning, around, visible, alias != null, text);
        around.references.add(reference);
        return reference;
      }
    }
    return null;
  }

  private void noteAlias(Expr expr) {
    if (expr instanceof Expr.Aliased aliased) {
      aliases.putIfAbsent(aliased.alias(), aliased);
    }
  }
}
