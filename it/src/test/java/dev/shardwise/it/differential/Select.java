package dev.shardwise.it.differential;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.shardwise.it.differential.Scope.Field;
import dev.shardwise.it.differential.SelectList.Item;
import dev.shardwise.it.differential.SelectList.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Builds one SELECT. Whatever keeps only some rows is ordered by every column first. */
final class Select {
  private static final int MAX_RESULT_ROWS = 1_500;

  private final Dice dice;
  private final Context context;
  private final Shape shape;
  private final boolean shadowing;
  private final FromClause from;
  private final Scope scope;
  private final SelectList list;
  private final List<String> with;
  private final StringBuilder tail = new StringBuilder();
  private String distinct = "";
  private Set<String> unique = Set.of();
  private boolean sorted;

  private Select(Dice dice, Context context, Shape shape, List<String> ctes) {
    this.dice = dice;
    this.context = context;
    this.shape = shape;
    shadowing = dice.chance("shadowing", 14);
    from = new FromClause(dice.at("from"), context, shadowing);
    scope = from.scope();
    list = new SelectList(context, from, shape, shadowing);
    with = new ArrayList<>(ctes);
  }

  static Relation of(Dice dice, Context context, Shape shape, List<String> ctes) {
    return new Select(dice, context, shape, ctes).build(false);
  }

  /** One that is sorted by all its columns, which have names. */
  static Relation sorted(Dice dice, Context context) {
    return new Select(dice, context, new Shape(0, true, ""), List.of()).build(true);
  }

  private Relation build(boolean mustSort) {
    if (shadowing && dice.chance("with alias", 20)) {
      withAlias(dice.at("with"));
    }
    filter(dice.at("filter"));
    boolean tooLong = context.depth() == 0 && from.rows() > MAX_RESULT_ROWS;
    if (tooLong || dice.chance("grouped", context.depth() == 0 ? 30 : 18)) {
      group(dice.at("group"));
    } else if (!mustSort && takesStar() && dice.chance("star", shape.named() ? 30 : 20)) {
      return star(dice.at("stars"));
    } else {
      project(dice.at("columns"));
    }
    limit(dice.at("limit"), mustSort);
    return relation(list.sql(), list.items().stream().map(Item::column).toList());
  }

  private Relation relation(String columns, List<Column> output) {
    String head = with.isEmpty() ? "" : "WITH " + String.join(", ", with) + " ";
    String sql = head + "SELECT " + distinct + columns + " FROM " + from.sql() + tail;
    return new Relation(sql, output, from.rows(), unique, from.first().relation().family(), sorted);
  }

  private void withAlias(Dice own) {
    String name = scope.number(own.at("name"), 90).name();
    if (!scope.has(name) && list.reserve(name)) {
      with.add(scope.number(own, 30).qualified() + " + 21 AS " + name);
    }
  }

  private void filter(Dice own) {
    if (from.first().stored() && !from.choosesRows() && own.chance("has prewhere", 5)) {
      Scope first = new Scope();
      first.add(from.first().qualifier(), from.first().relation());
      tail.append(" PREWHERE ").append(Conditions.any(own.at("prewhere"), context, first));
    }
    List<String> conditions = new ArrayList<>(from.whereEqualities());
    boolean idle = context.depth() == 0 && scope.tables() == 1;
    if (own.chance("has in", idle ? 100 : context.nesting(18))) {
      conditions.add(Conditions.in(own.at("in"), context, scope));
    }
    int[] chances = {scope.tables() > 1 ? 55 : 35, 15};
    for (int i = 0; i < chances.length; i++) {
      if (own.chance("has " + i, chances[i])) {
        conditions.add(Conditions.any(own.at("condition " + i), context, scope));
      }
    }
    if (own.chance("has guarded", 6)) {
      conditions.add(Conditions.guarded(own.at("guarded"), scope));
    }
    if (!shadowing) {
      WithAlias.pick(own, context, scope, WithAlias.Use.ROW)
          .ifPresent(alias -> conditions.add(alias + own.oneOf("test", " >= 1", " != 3")));
    }
    if (!conditions.isEmpty()) {
      tail.append(" WHERE ").append(String.join(" AND ", conditions));
    }
  }

  private boolean takesStar() {
    return shape.width() == 0
        && shape.firstName().isEmpty()
        && scope.allDetermined()
        && (!shape.named() || (from.plain() && !shadowing));
  }

  private Relation star(Dice own) {
    Relation first = from.first().relation();
    Field field = own.pick("column", scope.readable(f -> !f.qualifier().isEmpty()));
    if (shape.named()) {
      unique = first.unique();
      List<Column> visible = first.columns().stream().filter(column -> !column.hidden()).toList();
      return relation(own.chance("qualified", 15) ? field.qualifier() + ".*" : "*", visible);
    }
    String columns =
        switch (own.weighted("form", 60, 15, 15, 5, 5)) {
          case 0 -> "*";
          case 1 -> field.qualifier() + ".*";
          case 2 -> "*, " + field.qualified();
          case 3 -> "* EXCEPT (" + field.name() + ")";
          default -> "COLUMNS('^[a-m]')";
        };
    return relation(columns, List.of());
  }

  private void project(Dice own) {
    int width = shape.width() > 0 ? shape.width() : 1 + own.weighted("width", 15, 45, 30, 10);
    // Whatever reads a query by its columns' names needs a number among them.
    width = shape.width() == 0 && !scope.otherKeys().isEmpty() ? Math.max(width, 2) : width;
    for (int i = 0; i < width; i++) {
      Dice column = own.at("column " + i);
      if (list.addAlias(column, WithAlias.Use.WINDOW) || list.addAlias(column, WithAlias.Use.ROW)) {
        continue;
      }
      if (i > 0 && own.chance("window " + i, 10)) {
        list.addWindow(column);
      } else {
        list.addValue(column);
      }
    }
    if (from.plain() && !shadowing && shape.firstName().isEmpty()) {
      unique = list.carrying(from.first().relation().unique());
    }
    if (own.chance("distinct", 9)) {
      distinct = "DISTINCT ";
      unique = names(list.items());
    }
    if (!context.oldAnalyzer() && own.chance("qualify", 2)) {
      String by = scope.number(own.at("partition"), 30).qualified();
      tail.append(" QUALIFY rank() OVER (ORDER BY ").append(by).append(") <= 20");
    }
  }

  private void group(Dice own) {
    boolean needsKey = shape.named() || shape.width() > 0;
    int keys = own.weighted("keys", needsKey ? 8 : 45, 65, 20);
    int width = shape.width() > 0 ? shape.width() : keys + 1 + own.below("aggregates", 2);
    keys = Math.min(keys, width);
    for (int i = 0; i < keys; i++) {
      list.addValue(own.at("key " + i));
    }
    List<Item> groups = List.copyOf(list.items());
    for (int i = keys; i < width; i++) {
      Dice column = own.at("aggregate " + i);
      if (!list.addAlias(column, WithAlias.Use.AGGREGATE)) {
        list.addAggregate(column);
      }
    }
    List<String> by = new ArrayList<>(groups.stream().map(Item::reference).toList());
    boolean unseenKey = own.chance("unseen key", 12);
    if (unseenKey) {
      by.add(scope.number(own.at("unseen"), 30).qualified());
    }
    if (by.isEmpty()) {
      return;
    }
    String listed = String.join(", ", by);

    int form = own.weighted("form", 80, unseenKey ? 0 : 8, unseenKey ? 0 : 4, 5, 3);
    tail.append(" GROUP BY ")
        .append(
            switch (form) {
              case 0 -> listed;
              case 1 -> "ALL";
              case 2 -> positions(keys);
              case 3 ->
                  listed + own.oneOf("subtotals", " WITH ROLLUP", " WITH CUBE", " WITH TOTALS");
              default -> "GROUPING SETS ((" + listed + "), ())";
            });
    if (form <= 2 && !unseenKey && !shadowing) {
      unique = names(groups);
    }
    having(own.at("having"), groups);
  }

  private void having(Dice own, List<Item> groups) {
    int form = own.weighted("form", 65, 15, context.nesting(25));
    if (form == 1) {
      tail.append(" HAVING count() > ").append(context.literal(own, own.below("least", 3)));
    } else if (form == 2) {
      String left =
          groups.isEmpty() || groups.get(0).column().text() || own.chance("aggregate", 25)
              ? "count()"
              : groups.get(0).reference();
      String family = from.first().relation().family();
      tail.append(" HAVING ").append(Conditions.in(own, context, left, family, 1));
    }
  }

  private void limit(Dice own, boolean mustSort) {
    List<Item> items = list.items();
    int fills = items.get(0).column().text() ? 0 : 2;
    int form =
        own.weighted(
            "form", mustSort ? 0 : 78, 11, 4, distinct.isEmpty() ? 2 : 0, mustSort ? 60 : 5, fills);
    if (form == 0) {
      return;
    }
    sorted = true;
    if (form == 5) {
      fill(own, items);
      return;
    }
    List<String> order = new ArrayList<>();
    if (distinct.isEmpty()
        && !items.get(0).column().text()
        && own.chance("by in", context.nesting(15))) {
      String family = from.first().relation().family();
      order.add(Conditions.in(own.at("in"), context, items.get(0).reference(), family, 1));
    }

    order.add(
        own.chance("positions", 25)
            ? positions(items.size())
            : items.stream().map(Item::reference).collect(joining(", ")));
    tail.append(" ORDER BY ").append(String.join(", ", order));
    tail.append(own.oneOf("direction", "", " DESC"));
    Item last = items.get(items.size() - 1);
    String group =
        last.column().text() || own.chance("by column", 60)
            ? last.reference()
            : "(" + last.reference() + ") % 7";
    int count = 5 + own.below("count", 30);
    switch (form) {
      case 1 ->
          tail.append(" LIMIT ")
              .append(context.literal(own, count))
              .append(own.chance("offset", 20) ? " OFFSET 3" : "");
      case 2 -> tail.append(" LIMIT ").append(1 + count % 2).append(" BY ").append(group);
      case 3 -> distinct = "DISTINCT ON (" + group + ") ";
      default -> {}
    }
  }

  /** The rows that it adds have default values, so none of its columns is unique. */
  private void fill(Dice own, List<Item> items) {
    List<String> order = new ArrayList<>(items.stream().map(Item::reference).toList());
    order.set(
        0,
        order.get(0) + own.oneOf("range", " WITH FILL", " WITH FILL TO 130", " WITH FILL STEP 2"));
    tail.append(" ORDER BY ")
        .append(String.join(", ", order))
        .append(" LIMIT ")
        .append(20 + own.below("count", 200));
    unique = Set.of();
  }

  private static String positions(int count) {
    return IntStream.rangeClosed(1, count).mapToObj(String::valueOf).collect(joining(", "));
  }

  private static Set<String> names(List<Item> items) {
    return items.stream().map(item -> item.column().name()).collect(toSet());
  }
}
