package dev.shardwise.it.differential;

import dev.shardwise.it.differential.Scope.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Builds queries in the shapes that dashboards send, which the other choices would seldom make up.
 */
final class Analytics {
  private final Dice dice;
  private final Context context;
  private final Scope scope = new Scope();
  private final List<String> with = new ArrayList<>();

  private record Side(String sql, Relation relation, List<Field> fields, Field key) {}

  private Analytics(Dice dice, Context context) {
    this.dice = dice;
    this.context = context;
  }

  static Relation statement(Dice dice, Context context) {
    Analytics query = new Analytics(dice, context);
    String select =
        dice.chance("filtered join", 6)
            ? query.filteredJoin()
            : dice.chance("pinned key", 7)
                ? query.pinnedKey()
                : dice.chance("pair behind", 7)
                    ? query.pairBehindAnother()
                    : switch (dice.weighted("kind", 26, 16, 8, 18, 12, 8, 12)) {
                      case 0 -> query.aggregatedJoin();
                      case 1 -> query.joinedSubqueries();
                      case 2 -> query.setOperation();
                      case 3 -> query.correlated();
                      case 4 -> query.page();
                      case 5 -> query.keyInsideOr();
                      default -> query.filteredCte();
                    };
    String sql =
        (query.with.isEmpty() ? "" : "WITH " + String.join(", ", query.with) + " ") + select;
    // A LIMIT at the end follows an ORDER BY that leaves no ties.
    return new Relation(
        sql, List.of(), 0, Set.of(), "", select.matches(".* ORDER BY [^()]* LIMIT [^()]*"));
  }

  private String aggregatedJoin() {
    Side left =
        dice.chance("subquery", 15) ? derived(dice.at("left"), "a") : table(dice.at("left"), "a");
    StringBuilder from = new StringBuilder(left.sql());
    for (String alias : dice.chance("three", 25) ? List.of("b", "c") : List.of("b")) {
      Dice own = dice.at("join " + alias);
      Field anchor = scope.number(own.at("anchor"), 85);
      from.append(
          join(own, anchor, table(own, alias), "JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN"));
    }
    return grouped(from.toString(), List.of());
  }

  private String joinedSubqueries() {
    Side left = derived(dice.at("left"), "a");
    Side right =
        dice.chance("table", 35) ? table(dice.at("right"), "b") : derived(dice.at("right"), "b");
    String from =
        left.sql()
            + join(
                dice.at("join"),
                left.key(),
                right,
                "JOIN",
                "JOIN",
                "LEFT JOIN",
                "RIGHT JOIN",
                "FULL JOIN");
    return dice.chance("rows", 40)
        ? "SELECT " + columns() + " FROM " + from + where(List.of())
        : grouped(from, List.of());
  }

  private String setOperation() {
    String operation =
        keys(dice.at("first"))
            + dice.oneOf(
                "operator",
                " INTERSECT ",
                " EXCEPT ",
                " INTERSECT DISTINCT ",
                " EXCEPT DISTINCT ",
                " UNION DISTINCT ")
            + keys(dice.at("second"));
    return dice.oneOf(
            "use",
            "SELECT count() FROM (%s)",
            "%s",
            "SELECT k %% 7 AS m, sum(k) FROM (%s) u GROUP BY m")
        .formatted(operation);
  }

  private String keys(Dice own) {
    Scope inner = new Scope();
    Side side = table(own, "t", inner);
    return "SELECT " + side.key().name() + " AS k FROM " + side.sql() + filter(own, inner);
  }

  private String correlated() {
    Side outer =
        dice.chance("subquery", 15) ? derived(dice.at("outer"), "a") : table(dice.at("outer"), "a");
    String from = outer.sql();
    List<String> conditions = new ArrayList<>();
    if (dice.chance("comma", 15)) {
      Side other = table(dice.at("other"), "b");
      from += ", " + other.sql();
      conditions.add(outer.key().qualified() + " = " + other.key().qualified());
    } else if (dice.chance("joins", 25)) {
      from +=
          join(
              dice.at("join"),
              outer.key(),
              table(dice.at("other"), "b"),
              "JOIN",
              "LEFT JOIN",
              "RIGHT JOIN");
    }
    String first = correlation(dice.at("first"), "x");
    if (dice.chance("column", 15)) {
      return "SELECT "
          + dice.oneOf("use", outer.key().qualified() + ", %s AS found", "countIf(%s) AS found")
              .formatted(first)
          + " FROM "
          + from
          + where(conditions);
    }
    conditions.add(
        dice.chance("two", 25)
            ? "("
                + first
                + dice.oneOf("connective", " OR ", " AND ")
                + correlation(dice.at("second"), "y")
                + ")"
            : first);
    return "SELECT "
        + dice.oneOf("result", columns(), "count()")
        + " FROM "
        + from
        + where(conditions);
  }

  private String correlation(Dice own, String alias) {
    Scope inner = new Scope();
    Side side = table(own, alias, inner);
    List<String> conditions =
        new ArrayList<>(
            List.of(
                own.oneOf("order", "%1$s = %2$s", "%2$s = %1$s")
                    .formatted(
                        side.key().qualified(), scope.number(own.at("outer"), 85).qualified())));
    String value = inner.number(own.at("value"), 0).qualified();
    String other = scope.number(own.at("other"), 0).qualified();
    if (own.chance("second link", 30)) {
      conditions.add(value + own.oneOf("comparison", " = ", " != ", " < ", " >= ") + other);
    }
    if (own.chance("filter", 40)) {
      conditions.add(Conditions.comparison(own, context, own.pick("filtered", inner.readable())));
    }
    String rest = " FROM " + side.sql() + " WHERE " + String.join(" AND ", conditions) + ")";
    if (own.chance("aggregate", 45)) {
      String aggregate =
          own.oneOf(
                  "function",
                  "avg(%s)",
                  "count()",
                  "sum(%s)",
                  "min(%s)",
                  "max(%s) * 2",
                  "count(%s) + 1")
              .formatted(value);
      return own.oneOf(
              "test", other + " > %s", "%s >= 1", "%s = 0", "%s IS NULL", "ifNull(%s, 0) < 9")
          .formatted("(SELECT " + aggregate + rest);
    }
    return own.oneOf("exists", "EXISTS", "NOT EXISTS")
        + " (SELECT "
        + own.oneOf("item", "1", "*", value)
        + rest;
  }

  /**
   * Rows that tie are the same in every column, and a right column is read only where one row can
   * match.
   */
  private String page() {
    Side left = table(dice.at("left"), "a");
    Field other = dice.pick("sorted by", left.fields());
    String filter = filter(dice.at("filter"), scope);
    Side right = table(dice.at("right"), "b");
    Field shown =
        right.relation().uniqueOn(Set.of(right.key().name()))
            ? dice.pick("shown", right.fields())
            : right.key();
    String sorted =
        dice.oneOf("sort", other.qualified(), "v", "2")
            + dice.oneOf("direction", "", " DESC", " DESC NULLS FIRST")
            + ", "
            + left.key().qualified();
    return "SELECT %s, %s AS v, %s FROM %s %s %s ON %s = %s%s ORDER BY %s LIMIT %s"
        .formatted(
            left.key().qualified(),
            other.qualified(),
            shown.qualified(),
            left.sql(),
            dice.oneOf("join", "LEFT JOIN", "LEFT JOIN", "ANY LEFT JOIN", "JOIN"),
            right.sql(),
            left.key().qualified(),
            right.key().qualified(),
            filter,
            sorted,
            dice.oneOf("limit", "9", "20 OFFSET 5", "4, 11", "500"));
  }

  /** A filter that means something else before the join, which chooses or pads rows. */
  private String filteredJoin() {
    Side left = table(dice.at("left"), "a");
    Side right = table(dice.at("right"), "b");
    String on = " ON " + left.key().qualified() + " = " + right.key().qualified();
    String bound = dice.oneOf("comparison", " < ", " >= ") + (1 + dice.below("bound", 60));
    if (dice.chance("pads", 50)) {
      return "SELECT count() FROM %s %s JOIN %s%s WHERE %s%s"
          .formatted(
              left.sql(),
              dice.oneOf("kind of join", "FULL", "RIGHT"),
              right.sql(),
              on,
              left.key().qualified(),
              bound);
    }
    String closest = dice.pick("closest", right.fields()).qualified();
    return "SELECT count(), max(%s) FROM %s ASOF JOIN %s%s AND %s >= %s WHERE %s%s"
        .formatted(
            closest,
            left.sql(),
            right.sql(),
            on,
            dice.pick("moment", left.fields()).qualified(),
            closest,
            closest,
            dice.oneOf("chosen", bound, " % 2 = 0"));
  }

  /**
   * One value of a key. It may be the one that a join pads with, or one that the key cannot hold.
   */
  private String pinnedKey() {
    Side left = table(dice.at("left"), "a");
    String from = left.sql();
    if (dice.chance("joins", 55)) {
      from +=
          join(
              dice.at("join"),
              left.key(),
              table(dice.at("right"), "b"),
              "JOIN",
              "LEFT JOIN",
              "LEFT JOIN",
              "RIGHT JOIN",
              "FULL JOIN");
    }
    List<String> conditions = new ArrayList<>(List.of(pin(dice.at("pin"), left.key())));
    if (dice.chance("subquery", 35)) {
      Side other = table(dice.at("other"), "t", new Scope());
      conditions.add(
          dice.oneOf(
                  "test",
                  "%s IN (SELECT %s FROM %s WHERE %s)",
                  "%s NOT IN (SELECT %s FROM %s WHERE %s)",
                  "%s < (SELECT count(%s) FROM %s WHERE %s) + 20")
              .formatted(
                  scope.number(dice.at("tested"), 50).qualified(),
                  other.key().qualified(),
                  other.sql(),
                  pin(dice.at("other pin"), other.key())));
    }
    return dice.chance("rows", 50)
        ? "SELECT " + columns() + " FROM " + from + where(conditions)
        : grouped(from, conditions);
  }

  private String pin(Dice own, Field key) {
    int value = own.chance("default", 15) ? 0 : own.below("value", 60);
    return key.qualified()
        + " = "
        + (context.prepared()
            ? Template.parameter(value)
            : own.oneOf("literal", "%d", "%d", "%d", "'%d'", "%d.0", "-%d", "42949673%02d")
                .formatted(value));
  }

  /** Two tables that may be placed alike, of which one is joined to a third by another column. */
  private String pairBehindAnother() {
    Side first =
        dice.chance("any first", 30)
            ? table(dice.at("first"), "a")
            : side(dice.at("largest"), "score", "a", Tables.ALIKE.get(1), scope);
    Field anchor =
        dice.pick(
            "anchor", first.fields().stream().filter(field -> !field.column().text()).toList());
    Side one = table(dice.at("one"), "b");
    Side other = table(dice.at("other"), "c");
    String tie =
        anchor.qualified() + " = " + dice.pick("tied", List.of(one, other)).key().qualified();
    String pair = one.key().qualified() + " = " + other.key().qualified();
    List<String> conditions = new ArrayList<>();
    String from;
    if (dice.chance("commas", 50)) {
      from = String.join(", ", first.sql(), one.sql(), other.sql());
      conditions.addAll(List.of(tie, pair));
    } else {
      from =
          "%s JOIN %s ON %s %s %s ON %s"
              .formatted(
                  one.sql(),
                  other.sql(),
                  pair,
                  dice.oneOf("kind", "JOIN", "JOIN", "JOIN", "LEFT JOIN", "RIGHT JOIN"),
                  first.sql(),
                  tie);
    }
    if (dice.chance("fourth", 40)) {
      Field key = scope.number(dice.at("fourth anchor"), 50);
      from +=
          join(
              dice.at("fourth join"),
              key,
              table(dice.at("fourth table"), "d"),
              "JOIN",
              "LEFT JOIN",
              "LEFT JOIN",
              "RIGHT JOIN");
    }
    return dice.chance("rows", 30)
        ? "SELECT " + columns() + " FROM " + from + where(conditions)
        : grouped(from, conditions);
  }

  private String keyInsideOr() {
    Side left = table(dice.at("left"), "a");
    Side right = table(dice.at("right"), "b");
    List<String> branches = new ArrayList<>();
    for (int at = 0; at < 2 + dice.below("branches", 2); at++) {
      Dice own = dice.at("branch " + at);
      Field key = own.chance("other key", 12) ? scope.number(own, 0) : left.key();
      branches.add(
          "(%s = %s AND %s AND %s)"
              .formatted(
                  key.qualified(),
                  right.key().qualified(),
                  Conditions.comparison(own.at("left"), context, own.pick("left", left.fields())),
                  Conditions.comparison(
                      own.at("right"), context, own.pick("right", scope.readable()))));
    }
    return "SELECT %s FROM %s%s"
        .formatted(
            dice.oneOf("result", columns(), "count()"),
            left.sql(),
            dice.oneOf("form", ", %s WHERE %s", " JOIN %s ON %s", " LEFT JOIN %s ON %s")
                .formatted(right.sql(), String.join(" OR ", branches)));
  }

  private String filteredCte() {
    String first = taggedGroups(dice.at("first"), "web");
    with.add(
        "w AS ("
            + (dice.chance("union", 60)
                ? first + " UNION ALL " + taggedGroups(dice.at("second"), "shop")
                : first)
            + ")");
    Relation cte =
        new Relation(
            "w",
            List.of(Column.key("k", 100), Column.number("g", 8), Column.number("n", 4)),
            100,
            Set.of(),
            "id");
    scope.add("a", cte);
    scope.add("b", cte);
    List<String> conditions =
        new ArrayList<>(
            List.of(
                Conditions.comparison(
                    dice.at("test"), context, dice.pick("tested", scope.readable()))));
    if (dice.chance("tag", 70)) {
      conditions.add(
          dice.oneOf("side", "a", "b") + ".tag = " + dice.oneOf("word", "'web'", "'shop'"));
    }
    return "SELECT "
        + columns()
        + ", b.tag AS tag FROM w a "
        + dice.oneOf("join", "JOIN", "JOIN", "LEFT JOIN", "FULL JOIN")
        + " w b ON a.k = b.k"
        + where(conditions);
  }

  private String taggedGroups(Dice own, String tag) {
    Scope inner = new Scope();
    Side left = table(own.at("left"), "t", inner);
    Side right = table(own.at("right"), "u", inner);
    return "SELECT %s AS k, %s AS g, count() AS n, '%s' AS tag FROM %s %s %s ON %1$s = %s GROUP BY k, g%s"
        .formatted(
            left.key().qualified(),
            inner.number(own.at("group"), 0).qualified(),
            tag,
            left.sql(),
            own.oneOf("join", "JOIN", "LEFT JOIN"),
            right.sql(),
            right.key().qualified(),
            own.oneOf("tail", "", "", "", " WITH ROLLUP", " ORDER BY k, g LIMIT 25"));
  }

  private String grouped(String from, List<String> conditions) {
    List<String> items = new ArrayList<>();
    boolean groups = dice.chance("groups", 70);
    if (groups) {
      items.add(scope.spell(dice.at("group"), dice.pick("group", scope.readable())));
    }
    for (int at = 0; at <= dice.below("aggregates", 3); at++) {
      Dice own = dice.at("aggregate " + at);
      String call =
          own.oneOf(
                  "function",
                  "count()",
                  "COUNT(*)",
                  "count(1)",
                  "sum(%s)",
                  "SUM(%s)",
                  "count(%s)",
                  "avg(%s)",
                  "min(%s)",
                  "max(%s)",
                  "uniqExact(%s)",
                  "count(DISTINCT %s)",
                  "countIf(%s != 1)",
                  "countIf(%s = 0)",
                  "sum(%s + 1)",
                  "sumIf(%1$s, %1$s > 2)",
                  "max(%s + 1)",
                  "sum(%s) / count()",
                  "medianExact(%s)")
              .formatted(scope.number(own, 30).qualified());
      items.add(call + (own.chance("no alias", 35) ? "" : " AS " + context.fresh("c")));
    }
    String tail =
        !groups
            ? ""
            : " GROUP BY "
                + items.get(0)
                + dice.oneOf("tail", "", "", "", " HAVING count() > 1", " WITH ROLLUP");
    return "SELECT " + String.join(", ", items) + " FROM " + from + where(conditions) + tail;
  }

  private String join(Dice own, Field anchor, Side right, String... kinds) {
    String head = " " + own.oneOf("kind", kinds) + " " + right.sql();
    if (scope.tables() == 2
        && anchor.name().equals(right.key().name())
        && own.chance("using", 25)) {
      return head + " USING (" + anchor.name() + ")";
    }
    String filter =
        own.chance("filter", 15)
            ? " AND " + Conditions.comparison(own, context, own.pick("filtered", right.fields()))
            : "";
    return head + " ON " + anchor.qualified() + " = " + right.key().qualified() + filter;
  }

  private String columns() {
    return scope.number(dice.at("first column"), 70).qualified()
        + ", "
        + dice.pick("second column", scope.readable()).qualified()
        + " AS second";
  }

  private String where(List<String> given) {
    List<String> conditions = new ArrayList<>(given);
    if (dice.chance("where", 45)) {
      conditions.add(
          Conditions.comparison(dice.at("where"), context, scope.number(dice.at("filtered"), 50)));
    }
    return conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions);
  }

  private String filter(Dice own, Scope tables) {
    return own.chance("filter", 50)
        ? " WHERE " + Conditions.comparison(own, context, own.pick("filtered", tables.readable()))
        : "";
  }

  private Side table(Dice own, String alias) {
    return table(own, alias, scope);
  }

  private Side table(Dice own, String alias, Scope into) {
    Relation table =
        own.pick(
            "table",
            List.of(Tables.ALIKE, Tables.OTHERS, Tables.VIEWS)
                .get(own.weighted("kinship", 60, 32, 8)));
    return side(own, Source.name(own, context, table), alias, table, into);
  }

  /** A subquery or CTE that keeps, groups or only filters by a key. */
  private Side derived(Dice own, String alias) {
    Scope inner = new Scope();
    Side table = table(own, "t", inner);
    Field key = table.key();
    Field value = inner.number(own.at("value"), 0);
    int form = own.weighted("form", 40, 15, 35, 10);
    String rows = " FROM " + table.sql() + filter(own, inner);
    if (form != 2 && own.chance("joins", 25)) {
      String other = dice.oneOf("joined", "fee u", "fee AS u", "(SELECT student_id FROM fee) u");
      rows =
          " FROM "
              + table.sql()
              + own.oneOf("join", ", %s WHERE %s", " JOIN %s ON %s", " LEFT JOIN %s ON %s")
                  .formatted(other, key.qualified() + " = u.student_id");
    }
    String select =
        switch (form) {
          case 0 ->
              "SELECT %s, sum(%s) AS total%s GROUP BY %s"
                  .formatted(
                      key.name(),
                      value.name(),
                      rows,
                      own.oneOf("by", key.name(), key.name(), "1", "1", "ALL", "-2", "(1)"));
          case 1 ->
              own.oneOf(
                      "one of each",
                      "SELECT DISTINCT %s, %s AS total%s",
                      "SELECT DISTINCT %s, %s AS total%s",
                      "SELECT %s, %s AS total%s ORDER BY 2 DESC LIMIT 1 BY 1",
                      "SELECT %s, %s AS total%s ORDER BY total LIMIT 2 BY %1$s")
                  .formatted(key.name(), value.name(), rows);
          case 2 -> "SELECT *" + rows;
          default ->
              "SELECT %1$s, rank() OVER (PARTITION BY %2$s ORDER BY %1$s) AS total%3$s"
                  .formatted(key.name(), own.pick("partition", List.of(key, value)).name(), rows);
        };
    List<Column> columns =
        form == 2
            ? table.relation().columns().stream().filter(column -> !column.hidden()).toList()
            : List.of(Column.key(key.name(), key.column().span()), Column.number("total", 60));
    boolean cte = own.chance("cte", 35);
    if (cte) {
      with.add("w" + alias + " AS (" + select + ")");
    }
    return side(
        own.at("derived"),
        cte ? "w" + alias : "(" + select + ")",
        alias,
        new Relation("", columns, 100, Set.of(), "id"),
        scope);
  }

  private static Side side(Dice own, String sql, String alias, Relation relation, Scope into) {
    List<Field> fields = into.add(alias, relation);
    List<Field> keys = fields.stream().filter(field -> field.column().key()).toList();
    List<Field> numbers =
        fields.stream()
            .filter(field -> !field.column().text() && !field.column().hidden())
            .toList();
    return new Side(
        sql + " " + alias,
        relation,
        fields,
        own.pick("key", keys.isEmpty() || own.chance("off key", 12) ? numbers : keys));
  }
}
