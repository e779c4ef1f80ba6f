package dev.shardwise.rewriter.optimise;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.Columns;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.relation.Envelope;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Leaves out the columns that the SELECT never names. A column whose name is used for another table
 * stays, since a label shows whether a name is ambiguous.
 */
final class PruneColumns implements SideRule {
  @Override
  public Rule rule() {
    return Rule.PRUNE_COLUMNS;
  }

  @Override
  public Optional<Narrowed> apply(Candidate side, Envelope envelope) {
    BoundSelect select = side.chain().select();
    Relation table = side.input().relation();
    Columns all = side.input().columns();
    if (!side.travels()
        || all == null
        || (table.query() != null && !(table instanceof Relation.View))
        || !select.stars().isEmpty()) {
      return Optional.empty();
    }
    List<Column> readable =
        all.all().stream().filter(one -> one.kind() != Column.Kind.EPHEMERAL).toList();
    List<String> used =
        readable.stream().map(Column::name).filter(name -> isMentioned(name, select)).toList();
    Set<Column.Kind> inStar = side.tools().context().server().nameRules().inStar();
    long dropped =
        readable.stream()
            .filter(one -> inStar.contains(one.kind()) && !isMentioned(one.name(), select))
            .count();
    if (dropped == 0
        || used.isEmpty()
        || used.contains("")
        || used.stream().anyMatch(select::seesWithAlias)) {
      return Optional.empty();
    }
    Phrase why = dropped == 1 ? Phrase.COLUMN_PRUNED : Phrase.COLUMNS_PRUNED;
    return Optional.of(new Narrowed(envelope.keeping(used), why.of(table.label(), dropped)));
  }

  /** Column {@code n.a} of a Nested is also read through {@code ARRAY JOIN n}. */
  private static boolean isMentioned(String column, BoundSelect select) {
    int dot = column.indexOf('.');
    return select.mentioned().contains(column)
        || (dot > 0 && select.mentioned().contains(column.substring(0, dot)));
  }
}
