package dev.shardwise.it.differential;

import dev.shardwise.it.differential.SelectList.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Builds whole queries: their CTEs, and set operations over SELECTs. */
final class Queries {
  private Queries() {}

  /** The outermost query, whose columns need no names. */
  static Relation statement(Dice dice, Context context) {
    return query(dice, context, new Shape(0, false, ""));
  }

  /** A query for FROM or WITH. Its first column takes the given name, if there is one. */
  static Relation derived(Dice dice, Context context, String firstName) {
    return query(dice, context, new Shape(0, true, firstName));
  }

  /** A query of so many numeric columns, for IN. */
  static Relation numbers(Dice dice, Context context, int width) {
    return query(dice, context, new Shape(width, false, ""));
  }

  private static Relation query(Dice dice, Context outer, Shape shape) {
    Context context = outer;
    List<String> with = new ArrayList<>();
    for (int i = 0; i < 2; i++) {
      if (dice.chance("has cte " + i, context.nesting(with.size() == i ? 12 + 12 * i : 1))) {
        context = define(dice.at("cte " + i), context, with);
      }
    }
    if (dice.chance("has alias", context.nesting(10))) {
      WithAlias alias = WithAlias.of(dice.at("alias"), context);
      with.add(alias.definition());
      context = context.with(alias);
    }
    if (dice.chance("over sorted rows", context.nesting(12))) {
      return OverSortedRows.of(dice.at("sorted"), context, shape, with);
    }
    if (!dice.chance("set operation", context.depth() < 3 ? 6 : 0)) {
      return Select.of(dice.at("select"), context, shape, with);
    }
    int width = shape.width() > 0 ? shape.width() : 1 + dice.below("width", 2);
    String operator =
        dice.oneOf(
            "operator",
            "UNION ALL",
            "UNION ALL",
            "UNION DISTINCT",
            "INTERSECT",
            "EXCEPT",
            "INTERSECT DISTINCT",
            "EXCEPT DISTINCT");
    Shape branch = new Shape(width, shape.named(), shape.firstName());
    Relation first = Select.of(dice.at("select"), context, branch, with);
    Relation second = Select.of(dice.at("second"), context, branch, List.of());
    String format = with.isEmpty() && dice.chance("brackets", 25) ? "(%s) %s (%s)" : "%s %s %s";
    return new Relation(
        format.formatted(first.sql(), operator, second.sql()),
        first.columns(),
        first.rows() + second.rows(),
        Set.of(),
        first.family());
  }

  /** Only the statement's first CTE takes a table's name, since CTEs also see those after them. */
  private static Context define(Dice dice, Context context, List<String> with) {
    boolean shadows = context.depth() == 0 && with.isEmpty() && dice.chance("shadows", 35);
    Relation table = dice.pick("table", Tables.ALIKE.subList(0, 4));
    String name = shadows ? table.sql() : context.fresh("w");
    String firstName = shadows ? table.keys().get(0).name() : "";
    Relation body = derived(dice.at("body"), context.inside(context.family()), firstName);
    with.add(name + " AS (" + body.sql() + ")");
    return context.with(body.withSql(name));
  }
}
