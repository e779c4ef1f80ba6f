package dev.shardwise.it.differential;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One item of a FROM clause: a table, view, CTE, table function or subquery.
 *
 * @param stored whether it is a plain table, which takes PREWHERE
 */
record Source(String sql, String qualifier, Relation relation, boolean stored) {
  static Source of(Dice dice, Context context, Scope scope, String family) {
    String alias = "" + (char) ('a' + scope.tables());
    if (context.depth() > 0 && !dice.chance("outer alias", 15)) {
      alias += context.depth();
    }
    return of(dice, context, scope, alias, family);
  }

  /** One that takes this alias, unless its own name is free in the scope and is used instead. */
  static Source of(Dice dice, Context context, Scope scope, String alias, String family) {
    int ctes = context.ctes().isEmpty() ? 0 : 60;
    return switch (dice.weighted("source", 72, context.nesting(20), 11, ctes, 2, 3, 1)) {
      case 0 -> stored(dice, context, scope, alias, table(dice, family));
      case 1 -> {
        Relation query = Queries.derived(dice.at("subquery"), context.inside(family), "");
        yield aliased(dice, "(" + query.sql() + ")", alias, query);
      }
      case 2 -> {
        Relation view = dice.pick("view", Tables.VIEWS);
        yield named(dice, scope, name(dice, context, view), alias, view);
      }
      case 3 -> {
        Relation cte = dice.pick("cte", context.ctes());
        yield named(dice, scope, cte.sql(), alias, cte);
      }
      case 4 -> clusterFunction(dice, alias);
      case 5 -> {
        Relation view = dice.pick("view", Tables.PARAMETERIZED_VIEWS);
        yield aliased(dice, name(dice, context, view), alias, view);
      }
      default -> {
        List<Column> columns = List.of(Column.key("number", 40));
        yield aliased(
            dice, "numbers(40)", alias, new Relation("", columns, 40, Set.of("number"), "none"));
      }
    };
  }

  /** Most often a table that is placed like those of the family, or only seems to be. */
  private static Relation table(Dice dice, String family) {
    List<Relation> all =
        Stream.of(Tables.ALIKE, Tables.OTHERS, Tables.OF_OTHER_KEYS).flatMap(List::stream).toList();
    List<Relation> kin = all.stream().filter(table -> table.family().equals(family)).toList();
    boolean byId = kin.isEmpty() || family.equals("id");
    return dice.pick(
        "table",
        switch (dice.weighted("kinship", 40, 20, 40)) {
          case 0 -> byId ? Tables.ALIKE : kin;
          case 1 -> kin.isEmpty() ? all : kin;
          default -> all;
        });
  }

  private static Source stored(
      Dice dice, Context context, Scope scope, String alias, Relation table) {
    String name = name(dice, context, table);
    Source source = named(dice, scope, name, alias, table);
    if (Tables.REPLACING.contains(table.sql()) && dice.chance("final", 60)) {
      // The old analyzer takes no notice of FINAL on a joined table.
      Set<String> unique = context.oldAnalyzer() && scope.tables() > 0 ? Set.of() : Set.of("id");
      Relation merged = new Relation(table.sql(), table.columns(), 80, unique, table.family());
      return new Source(source.sql + " FINAL", source.qualifier, merged, false);
    }
    return new Source(source.sql, source.qualifier, table, true);
  }

  private static Source clusterFunction(Dice dice, String alias) {
    Relation table = dice.pick("table", Tables.ALIKE.subList(0, 3));
    String key = dice.chance("key", 25) ? ", " + table.keys().get(0).name() : "";
    String call = "cluster('main', school." + table.sql() + "_l" + key + ")";
    // The table itself would be the namesake of another read, which changes labels.
    String oneNode = "merge('truth', '^" + table.sql() + "$')";
    return aliased(dice, Template.either(call, oneNode), alias, table);
  }

  static String name(Dice dice, Context context, Relation table) {
    String name = table.sql();
    if (name.startsWith("annex.")) {
      return Template.either("annex", "annex_truth") + name.substring("annex".length());
    }
    String quoted = dice.chance("quoted", 5) ? '"' + name + '"' : name;
    return context.shadowed(name) || dice.chance("database", 12)
        ? Template.either("school", "truth") + "." + quoted
        : quoted;
  }

  private static Source named(Dice dice, Scope scope, String sql, String alias, Relation relation) {
    String own = relation.sql().substring(relation.sql().indexOf('.') + 1);
    return !scope.has(own) && dice.chance("no alias", 20)
        ? new Source(sql, own, relation, false)
        : aliased(dice, sql, alias, relation);
  }

  private static Source aliased(Dice dice, String sql, String alias, Relation relation) {
    return new Source(sql + dice.oneOf("as", " ", " AS ") + alias, alias, relation, false);
  }
}
