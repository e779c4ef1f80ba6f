package dev.shardwise.rewriter.restate;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.bind.BoundQuery;
import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.Input;
import dev.shardwise.rewriter.bind.Output;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.cost.Estimates;
import dev.shardwise.rewriter.distribute.Sizes;
import dev.shardwise.rewriter.distribute.Totality;
import dev.shardwise.rewriter.edit.Change;
import dev.shardwise.rewriter.edit.Sql;
import dev.shardwise.rewriter.emit.WhereWriter;
import dev.shardwise.rewriter.optimise.EarlyFilters;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.relation.Chain;
import dev.shardwise.rewriter.relation.Site;
import dev.shardwise.rewriter.syntax.Clauses.Feature;
import dev.shardwise.rewriter.syntax.Select.Place;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Puts a large table in the place of a subquery or CTE that only filters it and picks its columns,
 * so that it can go first and stay on its shards. The filter moves to WHERE, which is the same for
 * a side that no join pads or chooses from.
 */
final class MergeSubquery implements Restater {
  @Override
  public Rule rule() {
    return Rule.MERGE_SUBQUERY;
  }

  @Override
  public List<Restatement> apply(BoundSelect select, Sizes sizes, Estimates estimates) {
    if (!select.hasInOrJoin()
        || !Forms.isOrdinary(select)
        || !select.stars().isEmpty()
        || !cannotThrowSooner(select)) {
      return List.of();
    }
    return select.inputs().stream()
        .max(Comparator.comparingDouble(input -> estimates.rows(input.relation())))
        .filter(
            input ->
                FilterSubquery.isWrittenHere(input)
                    && input.qualifier() != null
                    && onlyPicksRows(Objects.requireNonNull(input.relation().query()), sizes))
        .filter(input -> mayFilterLater(select, input))
        .map(input -> merged(select, input))
        .stream()
        .toList();
  }

  /** The subquery's filter may have guarded them. */
  private static boolean cannotThrowSooner(BoundSelect select) {
    return Stream.concat(select.in(Place.WHERE).stream(), select.in(Place.ON).stream())
        .allMatch(Totality::holdsFor);
  }

  private static boolean mayFilterLater(BoundSelect select, Input input) {
    return Objects.requireNonNull(input.relation().query()).first().filters().isEmpty()
        || EarlyFilters.whereMayGoFirst(Chain.of(select), input.index());
  }

  private static boolean onlyPicksRows(BoundQuery query, Sizes sizes) {
    BoundSelect inner = query.first();
    List<Output> outputs = inner.outputs();
    return query.branches().size() == 1
        && inner.inputs().size() == 1
        && Forms.isLargeTable(inner.inputs().get(0), sizes)
        && !inner.inputs().get(0).source().isFinal()
        && inner.with().isEmpty()
        && Forms.isOrdinary(inner)
        && Forms.takesAllRows(inner)
        && !inner.merges()
        && !inner.has(Feature.DISTINCT)
        && !inner.has(Feature.ORDER_BY)
        && inner.filters().stream()
            .allMatch(filter -> filter.isSelfContained() && Totality.holdsFor(filter))
        && outputs != null
        && outputs.stream()
            .map(Output::column)
            .allMatch(column -> column != null && column.is(Column.Kind.ORDINARY))
        && outputs.stream()
            .allMatch(
                output -> output.label().equals(Objects.requireNonNull(output.column()).name()));
  }

  private static Restatement merged(BoundSelect select, Input input) {
    BoundSelect inner = Objects.requireNonNull(input.relation().query()).first();
    Relation table = inner.inputs().get(0).relation();
    Sql name = Sql.of(Objects.requireNonNull(table.table()).name().sql());
    List<Change> changes =
        new ArrayList<>(
            List.of(
                new Change(
                    input.source().span(),
                    Change.Side.INSTEAD,
                    Change.Layer.TABLE,
                    Copies.as(name, Objects.requireNonNull(input.qualifier())))));
    List<Sql> filters =
        inner.filters().stream()
            .map(
                filter ->
                    Copies.bracketed(
                        Copies.of(filter, one -> Copies.column(input, Forms.column(one).name()))))
            .toList();
    if (!filters.isEmpty()) {
      changes.addAll(WhereWriter.adding(select, new Sql().joined(" AND ", filters)));
    }
    return new Restatement(Site.of(input), Phrase.SUBQUERY_MERGED.of(table.label()), changes);
  }
}
