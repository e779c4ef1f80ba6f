package dev.shardwise.it.differential;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/**
 * What a SELECT inherits from the statement around it.
 *
 * @param family that of the table which this SELECT's rows will meet
 * @param prepared whether literals may be {@code ?} parameters
 */
record Context(
    int depth,
    List<Relation> ctes,
    List<WithAlias> aliases,
    String family,
    boolean oldAnalyzer,
    boolean prepared,
    AtomicInteger names) {
  private static final int MAX_DEPTH = 3;

  Context inside(String outerFamily) {
    return new Context(depth + 1, ctes, aliases, outerFamily, oldAnalyzer, prepared, names);
  }

  Context with(Relation cte) {
    List<Relation> visible =
        Stream.concat(Stream.of(cte), ctes.stream().filter(c -> !c.sql().equals(cte.sql())))
            .toList();
    return new Context(depth, visible, aliases, family, oldAnalyzer, prepared, names);
  }

  Context with(WithAlias alias) {
    List<WithAlias> visible = Stream.concat(Stream.of(alias), aliases.stream()).toList();
    return new Context(depth, ctes, visible, family, oldAnalyzer, prepared, names);
  }

  boolean shadowed(String table) {
    return ctes.stream().anyMatch(cte -> cte.sql().equals(table));
  }

  /** A chance of further nesting, which falls with depth so that queries stay small. */
  int nesting(int percentAtTop) {
    return depth >= MAX_DEPTH ? 0 : percentAtTop / (1 + 2 * depth);
  }

  String fresh(String prefix) {
    return prefix + names.incrementAndGet();
  }

  String literal(Dice dice, int value) {
    return prepared && dice.chance("parameter", 70) ? Template.parameter(value) : "" + value;
  }
}
