package dev.shardwise.it.differential;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.shardwise.it.differential.Scope.Field;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Builds the columns of one SELECT: plain, computed, grouped, aggregated or over a window. */
final class SelectList {
  /**
   * What the reader of a SELECT needs from it.
   *
   * @param width so many numeric columns, or with 0 any columns
   * @param named whether the columns will be read by name
   * @param firstName the name of the first column, or empty
   */
  record Shape(int width, boolean named, String firstName) {}

  /** One column. {@code origin} names the column that it repeats unchanged, or is empty. */
  record Item(String expression, String alias, Column column, String origin) {
    String sql() {
      return alias.isEmpty() ? expression : expression + " AS " + alias;
    }

    String reference() {
      return alias.isEmpty() ? expression : alias;
    }
  }

  private final Context context;
  private final FromClause from;
  private final Scope scope;
  private final Shape shape;
  private final boolean shadowing;
  private final List<Item> items = new ArrayList<>();
  private final Set<String> taken = new HashSet<>();

  SelectList(Context context, FromClause from, Shape shape, boolean shadowing) {
    this.context = context;
    this.from = from;
    this.scope = from.scope();
    this.shape = shape;
    this.shadowing = shadowing;
    scope.readable(field -> field.qualifier().isEmpty()).forEach(field -> taken.add(field.name()));
  }

  List<Item> items() {
    return items;
  }

  String sql() {
    return items.stream().map(Item::sql).collect(joining(", "));
  }

  /** Keeps a name for a WITH alias. False when it is in use. */
  boolean reserve(String name) {
    return taken.add(name);
  }

  /** The output names of these columns of the first table; empty unless all are there. */
  Set<String> carrying(Set<String> origins) {
    List<Item> carried = items.stream().filter(item -> origins.contains(item.origin())).toList();
    return carried.stream().map(Item::origin).collect(toSet()).equals(origins)
        ? carried.stream().map(item -> item.column().name()).collect(toSet())
        : Set.of();
  }

  /** Adds an alias of WITH, if one can stand here. */
  boolean addAlias(Dice dice, WithAlias.Use use) {
    Optional<String> alias =
        items.isEmpty() || shadowing || !shape.firstName().isEmpty()
            ? Optional.empty()
            : WithAlias.pick(dice, context, scope, use);
    alias.ifPresent(name -> addUnshadowing(dice, name, Column.number("", 30)));
    return alias.isPresent();
  }

  /** A value of each row. The first ones are most often the sharding columns, in order. */
  void addValue(Dice dice) {
    Field field = field(dice);
    String name = scope.spell(dice, field);
    boolean free = shape.width() == 0 && !items.isEmpty();
    int computed = field.column().text() ? 0 : shadowing ? 30 : 7;
    switch (dice.weighted(
        "value",
        85,
        computed,
        free ? context.nesting(10) : 0,
        free ? context.nesting(2) : 0,
        field.column().text() ? 0 : callsFunction())) {
      case 0 -> add(dice, name, field.column(), field.name());
      case 1 -> {
        String form = dice.oneOf("function", "%s + 21", "%s %% 50", "%s * 2", "toUInt32(%s)");
        add(dice, form.formatted(name), field.column(), "");
      }
      case 3 ->
          addUnshadowing(
              dice,
              Conditions.quantified(
                  dice.at("quantified"), context, scope.number(dice.at("tested"), 50).qualified()),
              Column.number("", 2));
      case 4 ->
          add(
              dice,
              Conditions.function(dice.at("function"), context, name),
              Column.number("", 10),
              "");
      default -> {
        String in = Conditions.in(dice.at("in"), context, scope);
        String form = dice.oneOf("use", "%s", "%s", "if(%s, 1, 2)");
        addUnshadowing(dice, form.formatted(in), Column.number("", 2));
      }
    }
  }

  void addAggregate(Dice dice) {
    Field field = scope.number(dice, 40);
    String name = scope.spell(dice, field);
    String call =
        switch (dice.weighted("aggregate", 25, 25, 35, context.nesting(10))) {
          case 0 -> "count()";
          case 1 -> "sum(" + name + ")";
          case 2 -> dice.oneOf("function", "max(", "min(", "uniqExact(") + name + ")";
          default -> "countIf(" + Conditions.in(dice.at("in"), context, scope) + ")";
        };
    addUnshadowing(dice, call, field.column());
  }

  /** Each of these gives rows that tie the same value. */
  void addWindow(Dice dice) {
    String by = scope.spell(dice.at("by"), scope.number(dice.at("by"), 30));
    String call =
        dice.oneOf(
            "window",
            "count() OVER (PARTITION BY %s)",
            "rank() OVER (ORDER BY %s)",
            "dense_rank() OVER (ORDER BY %s DESC)",
            "max(%s) OVER ()");
    addUnshadowing(dice, call.formatted(by), Column.number("", 30));
  }

  private int callsFunction() {
    return context.aliases().stream().anyMatch(alias -> alias.use() == WithAlias.Use.FUNCTION)
        ? 60
        : 3;
  }

  private Field field(Dice dice) {
    if (items.isEmpty()) {
      boolean anyType = shape.width() == 0 && shape.firstName().isEmpty();
      return anyType && !scope.otherKeys().isEmpty()
          ? scope.otherKeys().get(0)
          : scope.number(dice, 80);
    }
    if (items.size() == 1 && items.get(0).column().text()) {
      return scope.number(dice, 80);
    }
    List<Field> keys = scope.readable(field -> field.column().key());
    if (items.size() == 1 && keys.size() > 1 && !dice.chance("other column", 35)) {
      return keys.get(1);
    }
    return dice.pick("column", shape.width() > 0 ? scope.numbers() : scope.readable());
  }

  private void add(Dice dice, String expression, Column column, String origin) {
    String wanted = "";
    if (items.isEmpty() && !shape.firstName().isEmpty() && !from.choosesRows()) {
      wanted = shape.firstName();
    } else if (shadowing && !column.text() && dice.chance("shadow", 60)) {
      wanted = scope.number(dice.at("shadowed"), 80).name();
    }
    if (!wanted.isEmpty() && taken.add(wanted)) {
      items.add(new Item(expression, wanted, Column.key(wanted, column.span()), ""));
      return;
    }
    boolean keepsName = !origin.isEmpty() && from.plain() && !taken.contains(origin);
    if ((keepsName || !shape.named()) && !dice.chance("alias", 20)) {
      if (shape.named()) {
        taken.add(origin);
      }
      items.add(new Item(expression, "", column.as(origin), origin));
    } else {
      String alias = context.fresh("c");
      items.add(new Item(expression, alias, column.as(alias), origin));
    }
  }

  private void addUnshadowing(Dice dice, String expression, Column column) {
    String alias = shape.named() || !dice.chance("no alias", 45) ? context.fresh("c") : "";
    items.add(new Item(expression, alias, column.as(alias), ""));
  }
}
