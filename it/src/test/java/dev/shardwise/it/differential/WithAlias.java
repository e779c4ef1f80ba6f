package dev.shardwise.it.differential;

import java.util.Optional;

/**
 * {@code WITH expression AS name}, over a column named {@code id}. It is computed in whichever
 * SELECT uses it, at any depth, from that SELECT's own column.
 */
record WithAlias(String name, Use use, String expression) {
  /** Where in a SELECT it may stand. */
  enum Use {
    ROW,
    WINDOW,
    AGGREGATE,
    FUNCTION
  }

  static WithAlias of(Dice dice, Context context) {
    String name = context.fresh("y");
    return switch (dice.weighted("form", 20, 30, 15, 15, 15, context.oldAnalyzer() ? 0 : 30, 5)) {
      case 0 -> new WithAlias(name, Use.ROW, dice.oneOf("value", "id", "id % 7", "id + 21"));
      case 1 ->
          new WithAlias(
              name,
              Use.WINDOW,
              dice.oneOf("window", "rank() OVER (ORDER BY id)", "count() OVER ()"));
      case 2 -> new WithAlias(name, Use.AGGREGATE, dice.oneOf("aggregate", "max(id)", "count()"));
      case 3 ->
          new WithAlias(name, Use.ROW, "(" + Conditions.in(dice, context, "id", "id", 1) + ")");
      case 4 -> {
        String query = Queries.numbers(dice.at("subquery"), context.inside(""), 1).sql();
        yield new WithAlias(name, Use.ROW, "(SELECT count() % 90 FROM (" + query + "))");
      }
      case 5 ->
          new WithAlias(
              name,
              Use.FUNCTION,
              dice.chance("holds in", 30)
                  ? "v -> 3 * (" + Conditions.in(dice, context, "v", "id", 1) + ")"
                  : "v -> v % 7 + 1");
      default -> new WithAlias(name, Use.ROW, "7");
    };
  }

  /** The name of one that this SELECT can use in that way, most of the times that there is one. */
  static Optional<String> pick(Dice dice, Context context, Scope scope, Use use) {
    boolean hasId =
        scope.numbers().stream().anyMatch(f -> f.name().equals("id") && scope.namesOnly(f));
    return context.aliases().stream()
        .filter(alias -> hasId && alias.use() == use && dice.chance("uses " + use, 60))
        .map(WithAlias::name)
        .findFirst();
  }

  String definition() {
    return expression + " AS " + name;
  }
}
