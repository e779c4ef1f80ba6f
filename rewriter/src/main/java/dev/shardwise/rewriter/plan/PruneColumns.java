package dev.shardwise.rewriter.plan;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.scope.Names;
import dev.shardwise.rewriter.scope.Relation;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Leaves out the columns that the SELECT never names. A column whose name is used for another table
 * stays, since a label shows whether a name is ambiguous.
 */
final class PruneColumns implements Narrowing.Way {
  @Override
  public Rule rule() {
    return Rule.PRUNE_COLUMNS;
  }

  @Override
  public Optional<String> apply(Narrowing side, Subselect subquery) {
    Names names = side.chain.block().names();
    List<Column> all = side.input.columns();
    boolean travels = side.strategy == Strategy.BROADCAST || side.strategy == Strategy.GATHER;
    if (!travels
        || all == null
        || side.input.relation() instanceof Relation.Derived
        || !names.stars().isEmpty()) {
      return Optional.empty();
    }
    Set<String> mentioned = names.mentioned();
    List<Column> readable =
        all.stream().filter(column -> column.kind() != Column.Kind.EPHEMERAL).toList();
    List<String> used =
        readable.stream().map(Column::name).filter(name -> isMentioned(name, mentioned)).toList();
    long dropped =
        readable.stream()
            .filter(
                column -> side.context.server.starIncludes(column) && !used.contains(column.name()))
            .count();
    if (dropped == 0 || used.isEmpty() || used.stream().anyMatch(names::isWithAlias)) {
      return Optional.empty();
    }
    subquery.keepOnly(used);
    return Optional.of(
        side.input.relation().label()
            + " is sent without "
            + dropped
            + (dropped == 1 ? " column" : " columns")
            + " that nothing names.");
  }

  /** Column {@code n.a} of a Nested is also read through {@code ARRAY JOIN n}. */
  private static boolean isMentioned(String column, Set<String> mentioned) {
    int dot = column.indexOf('.');
    return mentioned.contains(column) || (dot > 0 && mentioned.contains(column.substring(0, dot)));
  }
}
