package dev.shardwise.it.differential;

import static java.util.stream.Collectors.joining;

import dev.shardwise.it.differential.Scope.Field;
import java.util.List;

/** Builds filters, and IN in all its forms. */
final class Conditions {
  static final String GUARD = "(SELECT 0)";

  private Conditions() {}

  static String any(Dice dice, Context context, Scope scope) {
    return switch (dice.weighted("connective", 84, 10, 3, 3)) {
      case 0 -> simple(dice.at("first"), context, scope);
      case 1 ->
          "(%s OR %s)"
              .formatted(
                  simple(dice.at("first"), context, scope),
                  simple(dice.at("second"), context, scope));
      case 2 -> "NOT (" + simple(dice.at("first"), context, scope) + ")";
      // No brackets, so every condition before this one is under the OR too.
      default ->
          simple(dice.at("first"), context, scope)
              + " OR "
              + simple(dice.at("second"), context, scope);
    };
  }

  private static String simple(Dice dice, Context context, Scope scope) {
    Field field = dice.pick("column", scope.readable());
    String number = scope.spell(dice.at("number"), scope.number(dice.at("number"), 50));
    // Whether a negative value meets the unsigned Set table, and fails, depends on the rows' order.
    boolean signed = scope.all().stream().anyMatch(any -> any.family().equals("signed"));
    int in = context.nesting(30);
    int rare = context.nesting(3);
    int correlated = context.oldAnalyzer() ? 0 : context.nesting(4);
    return switch (dice.weighted("form", 60, in, 5, 3, rare, rare, correlated, rare, rare, 5)) {
      case 0 -> comparison(dice, context, field, scope.spell(dice, field));
      case 1 -> in(dice.at("in"), context, scope);
      case 2 -> number + " >= " + scope.spell(dice.at("other"), scope.number(dice.at("other"), 0));
      case 3 ->
          number
              + dice.oneOf("in", " IN ", " NOT IN ")
              + dice.oneOf(
                  "table",
                  "shortlist",
                  signed ? "shortlist" : "blocked",
                  Template.either("school", "truth") + ".shortlist");
      case 4 -> {
        String query = subquery(dice, context, "", 1);
        yield "%s <= (SELECT %s FROM (%s))".formatted(number, "count() % 90", query);
      }
      case 5 ->
          dice.oneOf("exists", "EXISTS (", "EXISTS (", "NOT EXISTS (")
              + subquery(dice, context, "", 1)
              + ")";
      case 6 -> correlated(dice.at("correlated"), context, scope);
      case 7 -> lambda(dice.at("lambda"), context, scope);
      case 8 -> quantified(dice.at("quantified"), context, number);
      default ->
          dice.chance("bare name", 25)
              ? "joinGet('class_name', 'label', toUInt32(ifNull(%s, 0) %% 7)) != 'k1'"
                  .formatted(number)
              : function(dice.at("function"), context, number) + " > 2";
    };
  }

  /** {@code > ALL} and its kin, which the server turns into a scalar subquery. */
  static String quantified(Dice dice, Context context, String number) {
    return "%s %s %s (%s)"
        .formatted(
            number,
            dice.oneOf("operator", ">", ">=", "<", "<="),
            dice.oneOf("quantifier", "ALL", "ANY"),
            subquery(dice, context, "", 1));
  }

  /** A lambda that WITH names, or a look-up that only the initiator can answer. */
  static String function(Dice dice, Context context, String number) {
    String annex = Template.either("annex", "annex_truth");
    return context.aliases().stream()
        .filter(alias -> alias.use() == WithAlias.Use.FUNCTION)
        .map(alias -> alias.name() + "(" + number + ")")
        .findFirst()
        .orElseGet(
            () ->
                dice.oneOf(
                        "look-up",
                        "joinGet('%s.prize', 'points', toUInt32(ifNull(%s, 0)))",
                        "dictGet('%s.rounds', 'round', toUInt64(ifNull(%s, 0)))")
                    .formatted(annex, number));
  }

  /** A function that throws for 0, behind a condition that no planner would copy. */
  static String guarded(Dice dice, Scope scope) {
    return ("%1$s != "
            + GUARD
            + " AND "
            + dice.oneOf(
                "function",
                "intDiv(500, %1$s) != 3",
                "500 %% %1$s != 3",
                "toUInt8(substring('x1', 1 + (%1$s != 0), 1)) = 1"))
        .formatted(scope.number(dice, 20).qualified());
  }

  static String comparison(Dice dice, Context context, Field field) {
    return comparison(dice, context, field, field.qualified());
  }

  /** Many of these hold for a default value or NULL, as the optional side of a join has them. */
  private static String comparison(Dice dice, Context context, Field field, String name) {
    if (field.column().text()) {
      return dice.oneOf(
              "test",
              "%s != ''",
              "%s != 'old'",
              "%s < 's5'",
              "%s NOT LIKE '%%1%%'",
              "length(%s) < 4")
          .formatted(
              field.column().type() == Column.Type.UUID_KEY ? "toString(" + name + ")" : name);
    }
    // Most rows pass, since an empty answer shows little.
    int span = field.column().span();
    int value = span / 2 + dice.below("value", (span + 1) / 2);
    String literal = context.literal(dice, value);
    return switch (dice.weighted("test", 25, 25, 10, 3, 10, 6, 5, 3, 4, 5, 4)) {
      case 0 -> name + " >= " + context.literal(dice, Math.max(1, value - span / 2));
      case 1 -> name + " <= " + literal;
      case 2 -> name + " != " + literal;
      case 3 -> name + " = " + context.literal(dice, value < 10 ? value : 0);
      case 4 ->
          name + dice.oneOf("remainder", " % 3 != ", " % 3 = ") + context.literal(dice, value % 3);
      case 5 -> name + " BETWEEN " + context.literal(dice.at("low"), value / 3) + " AND " + literal;
      case 6 -> name + dice.oneOf("in", " NOT IN ", " IN ") + "(0, 1, 3, 24, " + literal + ")";
      case 7 -> name + dice.oneOf("null", " IS NOT NULL", " IS NOT NULL", " IS NULL");
      case 8 -> literal + " > " + name;
      case 9 -> "ifNull(" + name + ", 0) <= " + literal;
      default ->
          "CASE WHEN %s > 1 AND %s < %s THEN 0 ELSE 1 END = 1".formatted(name, name, literal);
    };
  }

  /** An IN with a subquery, most often from sharding key to sharding key. */
  static String in(Dice dice, Context context, Scope scope) {
    if (!scope.otherKeys().isEmpty() && !dice.chance("by numbers", 25)) {
      return inByOtherKey(dice, context, scope, dice.pick("key", scope.otherKeys()));
    }
    Field anchor = scope.number(dice, 75);
    List<Field> fields = List.of(anchor);
    if (scope.keysBeside(anchor).size() == 2 && !dice.chance("half a key", 30)) {
      fields = scope.keysBeside(anchor);
    } else if (dice.chance("tuple", 4)) {
      fields = List.of(anchor, scope.number(dice.at("second"), 0));
    }
    String left =
        fields.stream().map(f -> scope.spell(dice.at(f.qualified()), f)).collect(joining(", "));
    if (fields.size() > 1) {
      left = dice.oneOf("brackets", "(", "(", "tuple(") + left + ")";
    } else if (dice.chance("expression", 7)) {
      left = dice.oneOf("function", "%s + 1", "toUInt64(%s)", "(%s)", "%s %% 50").formatted(left);
    }
    return in(dice, context, left, anchor.family(), fields.size());
  }

  static String in(Dice dice, Context context, String left, String family, int width) {
    List<String> forms =
        List.of(
            "%s IN (%s)",
            "%s NOT IN (%s)",
            "%s GLOBAL IN (%s)",
            "%s GLOBAL NOT IN (%s)",
            "%s = ANY (%s)",
            "%s != ALL (%s)",
            "in(%s, (%s))",
            "notIn(%s, (%s))",
            "%s IN((%s))",
            "nullIn(%s, (%s))");
    return forms
        .get(dice.weighted("spelling", 56, 20, 5, 2, 4, 3, 4, 2, 3, 1))
        .formatted(left, subquery(dice, context, family, width));
  }

  private static String inByOtherKey(Dice dice, Context context, Scope scope, Field key) {
    Relation table =
        dice.pick(
            "table",
            Tables.OF_OTHER_KEYS.stream()
                .filter(any -> any.columns().get(0).type() == key.column().type())
                .toList());
    Scope inner = new Scope();
    String alias = context.fresh("k");
    inner.add(alias, table);
    String filter =
        dice.chance("filter", 60)
            ? " WHERE " + any(dice.at("filter"), context.inside(table.family()), inner)
            : "";
    return "%s %s (SELECT %s FROM %s %s%s)"
        .formatted(
            scope.spell(dice, key),
            dice.oneOf("operator", "IN", "IN", "NOT IN", "GLOBAL IN"),
            table.columns().get(0).name(),
            Source.name(dice, context, table),
            alias,
            filter);
  }

  /** A subquery that reads a column of this SELECT. */
  private static String correlated(Dice dice, Context context, Scope scope) {
    Field outer = scope.number(dice.at("outer"), 70);
    Scope inner = new Scope();
    Source source =
        Source.of(dice.at("from"), context.inside(""), scope, context.fresh("x"), outer.family());
    inner.add(source.qualifier(), source.relation());
    String rest =
        " FROM %s WHERE %s = %s"
            .formatted(
                source.sql(), inner.number(dice.at("inner"), 70).qualified(), outer.qualified());
    if (dice.chance("filter", 40)) {
      rest += " AND " + comparison(dice, context, dice.pick("filtered", inner.readable()));
    }
    String value = inner.number(dice.at("value"), 0).qualified();
    return switch (dice.weighted("form", 45, 25, 10, 30)) {
      case 0 -> "EXISTS (SELECT 1" + rest + ")";
      case 1 -> "NOT EXISTS (SELECT 1" + rest + ")";
      case 2 ->
          outer.qualified()
              + dice.oneOf("quantifier", " > ALL", " <= ANY")
              + " (SELECT "
              + value
              + rest
              + ")";
      default -> "(SELECT max(" + value + ")" + rest + ") > 1";
    };
  }

  /** The lambda's argument often has the name of a sharding column, but not its value. */
  private static String lambda(Dice dice, Context context, Scope scope) {
    Field key = scope.number(dice, 90);
    String argument = dice.chance("shadow", 60) ? key.name() : context.fresh("v");
    String element = scope.number(dice.at("element"), 30).qualified();
    return "arrayExists(%s -> %s, [%s + 1])"
        .formatted(argument, in(dice, context, argument, key.family(), 1), element);
  }

  private static String subquery(Dice dice, Context context, String family, int width) {
    return Queries.numbers(dice.at("subquery"), context.inside(family), width).sql();
  }
}
