package dev.shardwise.it.differential;

import dev.shardwise.it.differential.Scope.Field;
import dev.shardwise.it.differential.SelectList.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Builds a SELECT that has no ORDER BY, and counts on that of the subquery or view which it reads.
 */
final class OverSortedRows {
  /** In the alias of the sorted rows. Where it stands, no join may swap its sides. */
  static final String MARK = "sorted";

  private OverSortedRows() {}

  static Relation of(Dice dice, Context context, Shape shape, List<String> with) {
    String alias = context.fresh(MARK);
    boolean view = dice.chance("view", 25);
    Relation rows =
        view
            ? Tables.SORTED_VIEW
            : Select.sorted(dice.at("rows"), context.inside(context.family()));
    Scope scope = new Scope();
    scope.add(alias, rows);
    String from = (view ? Source.name(dice, context, rows) : "(" + rows.sql() + ")") + " " + alias;
    if (dice.chance("join", 35)) {
      from += lookUp(dice.at("right"), context, scope);
    }
    if (dice.chance("has in", scope.tables() == 1 ? 55 : 15)) {
      from += " WHERE " + Conditions.in(dice.at("in"), context, scope);
    }
    List<String> values = new ArrayList<>();
    List<Column> columns = new ArrayList<>();
    int form = dice.weighted("form", 30, 15, 10, 20, 25);
    // Under a key of one byte, even one node's any() is not the first row: it keeps four states.
    String group = "toInt64(" + scope.number(dice.at("group"), 20).qualified() + " % 7)";
    int width = shape.width() > 0 ? shape.width() : 2;
    for (int at = 0; at < width; at++) {
      Dice own = dice.at("column " + at);
      Field field = scope.number(own, 60);
      String name =
          at == 0 && !shape.firstName().isEmpty() ? shape.firstName() : context.fresh("c");
      String call =
          form == 4
              ? own.oneOf(
                  "aggregate",
                  "any(%s)",
                  "anyLast(%s)",
                  "groupArray(%s)[2]",
                  "arraySum(groupArray(3)(%s))")
              : "%s";
      values.add(call.formatted(field.qualified()) + " AS " + name);
      columns.add(field.column().as(name));
    }
    String sql =
        (with.isEmpty() ? "" : "WITH " + String.join(", ", with) + " ")
            + "SELECT "
            + (form == 2 ? "DISTINCT ON (" + group + ") " : "")
            + String.join(", ", values)
            + " FROM "
            + from
            + switch (form) {
              case 0 ->
                  " LIMIT "
                      + context.literal(dice, 1 + dice.below("count", 20))
                      + dice.oneOf("offset", "", "", " OFFSET 3");
              case 1 -> " LIMIT " + (1 + dice.below("count", 2)) + " BY " + group;
              case 4 -> dice.chance("grouped", 60) ? " GROUP BY " + group : "";
              default -> "";
            };
    return new Relation(sql, columns, rows.rows(), Set.of(), rows.family(), form != 4);
  }

  /** A join with at most one match for each row, which leaves their order determined. */
  private static String lookUp(Dice dice, Context context, Scope scope) {
    Relation table =
        dice.pick(
            "table",
            Stream.concat(Tables.ALIKE.stream(), Tables.OTHERS.stream())
                .filter(
                    one -> one.keys().size() == 1 && one.uniqueOn(Set.of(one.keys().get(0).name())))
                .toList());
    String left = scope.number(dice.at("left"), 85).qualified();
    String alias = context.fresh("r");
    scope.add(alias, table);
    return "%s %s %s ON %s = %s.%s"
        .formatted(
            dice.oneOf("kind", " LEFT JOIN", " JOIN", " GLOBAL LEFT JOIN"),
            Source.name(dice, context, table),
            alias,
            left,
            alias,
            table.keys().get(0).name());
  }
}
