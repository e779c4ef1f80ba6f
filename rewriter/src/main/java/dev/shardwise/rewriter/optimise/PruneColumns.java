package dev.shardwise.rewriter.optimise;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.bind.Columns;
import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.rel.ColumnId;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Wrappers;
import dev.shardwise.rewriter.spelling.EditForm;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Leaves out the columns that the SELECT never names. A column whose name is used for another table
 * stays, since a label shows whether a name is ambiguous.
 *
 * <pre>Exchange(Scan)  becomes  Exchange(Project(Scan))</pre>
 */
final class PruneColumns implements SideRule {
  @Override
  public Rule id() {
    return Rule.PRUNE_COLUMNS;
  }

  @Override
  public Optional<Narrowed> apply(JoinSide side) {
    Rel.Source table = side.source();
    Columns all = table.subject().declared();
    EditForm form = side.tools().form(side.plan());
    if (!side.travels()
        || all == null
        || (table instanceof Rel.Derived derived && !derived.isView())
        || form.hasStar()) {
      return Optional.empty();
    }
    List<String> read = Lists.map(table.outputs(), ColumnId::name);
    Set<Column.Kind> inStar = side.tools().context().server().nameRules().inStar();
    long dropped =
        all.all().stream()
            .filter(one -> inStar.contains(one.kind()) && !read.contains(one.name()))
            .count();
    return dropped == 0 || read.isEmpty() || !table.outputs().stream().allMatch(form::mayName)
        ? Optional.empty()
        : Optional.of(
            new Narrowed(
                side.with(Wrappers.pruned(side.table())),
                (dropped == 1 ? Phrase.COLUMN_PRUNED : Phrase.COLUMNS_PRUNED)
                    .of(table.label(), dropped)));
  }
}
