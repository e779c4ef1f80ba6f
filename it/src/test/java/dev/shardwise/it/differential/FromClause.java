package dev.shardwise.it.differential;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.shardwise.it.differential.Scope.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Builds a FROM clause of up to four tables, with its joins and ARRAY JOIN. */
final class FromClause {
  private static final int MAX_ROWS = 6_000;

  private final Context context;
  private final boolean shadowing;
  private final Scope scope = new Scope();
  private final StringBuilder sql = new StringBuilder();
  private final List<String> whereEqualities = new ArrayList<>();
  private final Source first;
  private double rows;
  private boolean plain = true;
  private boolean choosesRows;

  /**
   * @param shadowing whether aliases of this SELECT may take the names of columns. Then no join
   *     chooses among rows, as the generator could not tell which columns it was matching on.
   */
  FromClause(Dice dice, Context context, boolean shadowing) {
    this.context = context;
    this.shadowing = shadowing;
    first = Source.of(dice.at("first"), context, scope, context.family());
    scope.add(first.qualifier(), first.relation());
    sql.append(first.sql());
    rows = first.relation().rows();
    if (dice.chance("array first", 3)) {
      arrayJoin(dice.at("array"));
    }
    int[] chances = {62, 30, 12};
    for (int i = 0; i < chances.length; i++) {
      int chance = i > 0 && scope.tables() == 1 ? 3 : chances[i];
      boolean refused = context.oldAnalyzer() && scope.tables() > 1 && sql.indexOf("ARRAY") > 0;
      if (!refused && rows < MAX_ROWS / 4.0 && dice.chance("joins " + i, context.nesting(chance))) {
        join(dice.at("join " + i));
      }
    }
    if (!choosesRows && dice.chance("array last", 3)) {
      arrayJoin(dice.at("last array"));
    } else if (plain && dice.chance("join engine", 2)) {
      joinEngine(dice.at("engine"));
    }
  }

  String sql() {
    return sql.toString();
  }

  Scope scope() {
    return scope;
  }

  Source first() {
    return first;
  }

  double rows() {
    return rows;
  }

  /** Whether the clause is its first table and nothing more. */
  boolean plain() {
    return plain;
  }

  boolean choosesRows() {
    return choosesRows;
  }

  /** The conditions of comma and CROSS joins, which belong in WHERE. */
  List<String> whereEqualities() {
    return whereEqualities;
  }

  private void arrayJoin(Dice dice) {
    Field field = scope.number(dice, 70);
    String name = shadowing && dice.chance("shadow", 60) ? field.name() : context.fresh("e");
    String value = field.qualified();
    sql.append(dice.oneOf("kind", " ARRAY JOIN ", " LEFT ARRAY JOIN "))
        .append("[%s, %s + 1] AS %s".formatted(value, value, name));
    scope.addElement(field.column().as(name), field.family());
    rows *= 2;
    plain = false;
  }

  private void joinEngine(Dice dice) {
    if (scope.numbers().stream().anyMatch(field -> field.name().equals("cls"))) {
      sql.append(dice.oneOf("kind", " ANY LEFT", " LEFT ANY"))
          .append(" JOIN class_name USING (cls)");
      List<Column> columns = List.of(Column.text("label", 5));
      scope.add("class_name", new Relation("", columns, 5, Set.of(), "none"));
      plain = false;
    }
  }

  private void join(Dice dice) {
    // A row choice could leave undetermined what the WHERE of an earlier comma join reads.
    JoinKind kind = JoinKind.of(dice, !shadowing && whereEqualities.isEmpty());
    Field anchor = scope.number(dice.at("left"), kind == JoinKind.ASOF ? 30 : 75);
    Source right = Source.of(dice.at("right"), context, scope, anchor.family());
    Equalities on = Equalities.between(dice.at("on"), scope, anchor, right, kind);
    double product = rows * right.relation().rows();
    boolean unconditional = !kind.hasCondition() && product < MAX_ROWS && dice.chance("all", 25);
    double joined = kind.chooses() ? rows : unconditional ? product : product / on.span();
    if (joined > MAX_ROWS) {
      return;
    }

    List<Field> leftFields = scope.all();
    List<Field> leftNumbers = scope.numbers();
    List<Field> rightFields = scope.add(right.qualifier(), right.relation());
    boolean global = kind.hasCondition() && dice.chance("global", 7);
    sql.append(kind == JoinKind.COMMA ? "" : " ").append(global ? "GLOBAL " : "");
    sql.append(kind.spell(dice)).append(' ').append(right.sql());
    List<Field> rightMatched = new ArrayList<>(on.right());
    if (!kind.hasCondition()) {
      if (!unconditional) {
        whereEqualities.add(on.sql(dice, Field::qualified));
      }
    } else if (kind == JoinKind.ASOF) {
      rightMatched.add(closestMatch(dice.at("asof"), on, leftNumbers, rightFields));
    } else if (fitsUsing(on, leftFields) && dice.chance("using", scope.tables() == 2 ? 35 : 12)) {
      String names = on.right().stream().map(Field::name).collect(joining(", "));
      boolean bare = on.right().size() == 1 && kind == JoinKind.INNER && dice.chance("bare", 20);
      sql.append(bare ? " USING " + names : " USING (" + names + ")");
    } else {
      sql.append(" ON ")
          .append(condition(dice.at("condition"), kind, on, leftNumbers, rightFields));
    }

    if (kind.choosesRight() && !right.relation().uniqueOn(names(rightMatched))) {
      scope.leaveUndetermined(rightFields, rightMatched);
    }
    if (kind.choosesLeft() && !(plain && first.relation().uniqueOn(names(on.left())))) {
      scope.leaveUndetermined(leftFields, on.left());
    }
    rows = Math.max(joined, Math.max(rows, right.relation().rows()));
    choosesRows |= kind.chooses();
    plain = false;
  }

  /** USING must mean these very columns, wherever a row choice depends on it. */
  private boolean fitsUsing(Equalities on, List<Field> leftFields) {
    Set<String> names = names(on.right());
    long onLeft = leftFields.stream().filter(field -> names.contains(field.name())).count();
    // One node takes a name of two tables on the left only if they are one and the same table.
    boolean anyWillDo = shadowing && scope.allDetermined() && !scope.readsATableTwice();
    return on.sameNames() && (onLeft == names.size() || anyWillDo);
  }

  private Field closestMatch(Dice dice, Equalities on, List<Field> left, List<Field> right) {
    List<Field> numbers = right.stream().filter(field -> !field.column().text()).toList();
    List<Field> unused = numbers.stream().filter(field -> !on.right().contains(field)).toList();
    Field closest = dice.pick("right", unused.isEmpty() ? numbers : unused);
    sql.append(" ON ")
        .append(on.sql(dice, Field::qualified))
        .append(" AND ")
        .append(dice.pick("left", left).qualified())
        .append(dice.oneOf("operator", " >= ", " > ", " <= ", " < "))
        .append(closest.qualified());
    return closest;
  }

  private String condition(
      Dice dice, JoinKind kind, Equalities on, List<Field> left, List<Field> right) {
    if (kind.chooses()) {
      String filter = Conditions.comparison(dice, context, dice.pick("column", right));
      return on.sql(dice, Field::qualified) + (dice.chance("filter", 15) ? " AND " + filter : "");
    }
    String equalities =
        on.sql(
            dice, f -> scope.namesOnly(f) ? scope.spell(dice.at(f.qualified()), f) : f.qualified());
    List<Field> numbers = right.stream().filter(field -> !field.column().text()).toList();
    String otherLeft = dice.pick("left", left).qualified();
    String otherRight = dice.pick("right", numbers).qualified();
    int or = rows < 400 ? 4 : 0;
    return switch (dice.weighted(
        "form", 66, 5, 12, context.oldAnalyzer() ? 0 : 4, or, 4, 2, context.nesting(3))) {
      case 0 -> equalities;
      case 1 -> "(" + equalities + ")";
      case 2 ->
          equalities
              + " AND "
              + Conditions.comparison(dice, context, dice.pick("column", scope.readable()));
      case 3 -> equalities + " AND " + otherLeft + " < " + otherRight;
      case 4 -> equalities + " OR " + otherLeft + " = " + otherRight;
      case 5 ->
          on.left().get(0).column().text()
              ? equalities
              : on.left().get(0).qualified() + " + 1 = " + on.right().get(0).qualified();
      case 6 -> on.left().get(0).qualified() + " <=> " + on.right().get(0).qualified();
      default -> equalities + " AND " + Conditions.in(dice.at("in"), context, scope);
    };
  }

  private static Set<String> names(List<Field> fields) {
    return fields.stream().map(Field::name).collect(toSet());
  }
}
