package dev.shardwise.rewriter.restate;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.bind.BoundQuery;
import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.ColumnId;
import dev.shardwise.rewriter.bind.Input;
import dev.shardwise.rewriter.bind.Output;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.bind.Scalar;
import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.cost.Estimates;
import dev.shardwise.rewriter.distribute.Sizes;
import dev.shardwise.rewriter.edit.Change;
import dev.shardwise.rewriter.edit.Sql;
import dev.shardwise.rewriter.emit.WhereWriter;
import dev.shardwise.rewriter.optimise.CarryFilter;
import dev.shardwise.rewriter.optimise.EarlyFilters;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.relation.Chain;
import dev.shardwise.rewriter.relation.Envelope;
import dev.shardwise.rewriter.relation.Site;
import dev.shardwise.rewriter.text.Quoting;
import dev.shardwise.rewriter.text.TokenKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Copies a filter on a column of a subquery or CTE into each SELECT that makes it, where it can
 * narrow what is sent. A CTE is written out for that one use. The filter outside stays, and would
 * have dropped each row and group that the copy does.
 */
final class FilterSubquery implements Restater {
  @Override
  public Rule rule() {
    return Rule.FILTER_SUBQUERY;
  }

  @Override
  public List<Restatement> apply(BoundSelect select, Sizes sizes, Estimates estimates) {
    return !Forms.isOrdinary(select)
        ? List.of()
        : select.inputs().stream()
            .filter(input -> Forms.readsLargeTable(input.relation(), sizes) && isWrittenHere(input))
            .flatMap(input -> filtered(select, input).stream())
            .toList();
  }

  static boolean isWrittenHere(Input input) {
    Relation relation = input.relation();
    return !input.source().isFinal()
        && !relation.reach().isCorrelated()
        && (relation instanceof Relation.Cte cte
            ? cte.definition().isPlain() && cte.definition().text().own()
            : relation instanceof Relation.Subquery subquery && !subquery.inViewFunction());
  }

  private static Optional<Restatement> filtered(BoundSelect select, Input input) {
    BoundQuery query = Objects.requireNonNull(input.relation().query());
    List<Envelope.Carried> filters = filters(select, input);
    // A filter on one branch of EXCEPT alone would change what the other keeps.
    if (filters.isEmpty()
        || query.comparesBranches()
        || query.branches().stream()
            .noneMatch(
                branch ->
                    branch.hasInOrJoin()
                        || branch.inputs().stream()
                            .anyMatch(table -> table.relation().query() != null))) {
      return Optional.empty();
    }
    List<Change> inside =
        query.branches().stream()
            .filter(FilterSubquery::mayFilter)
            .flatMap(branch -> narrowing(branch, filters).stream())
            .toList();
    if (inside.isEmpty()) {
      return Optional.empty();
    }
    List<Change> changes =
        input.relation() instanceof Relation.Cte
            ? List.of(Copies.inPlaceOf(input, new Sql().copy(null, query.written().span(), inside)))
            : inside;
    return Optional.of(
        new Restatement(
            Site.of(input), Phrase.FILTERED_INSIDE.of(input.relation().label()), changes));
  }

  private static List<Envelope.Carried> filters(BoundSelect select, Input input) {
    Chain chain = Chain.of(select);
    List<Envelope.Carried> filters = new ArrayList<>(CarryFilter.to(chain, input.index()));
    for (Scalar filter :
        EarlyFilters.whereMayGoFirst(chain, input.index()) ? select.filters() : List.<Scalar>of()) {
      ColumnId column = CarryFilter.comparedWithConstants(filter);
      if (column != null && column.input().equals(input)) {
        filters.add(new Envelope.Carried(filter, column));
      }
    }
    return filters;
  }

  private static boolean mayFilter(BoundSelect branch) {
    return Forms.isOrdinary(branch) && Forms.takesAllRows(branch);
  }

  private static List<Change> narrowing(BoundSelect branch, List<Envelope.Carried> filters) {
    List<Sql> conditions = new ArrayList<>();
    for (Envelope.Carried filter : filters) {
      Output output = output(branch, filter.column());
      if (output != null && excludes(filter.filter(), output.item()) && branch.stars().isEmpty()) {
        return emptying(branch);
      }
      ColumnId column = output == null ? null : output.column();
      Sql name =
          output == null
                  || column == null
                  || !column.type().equals(filter.column().type())
                  || !column.type().isKnown()
                  || isFiltered(branch, column)
              ? null
              : name(output, column);
      if (name != null) {
        conditions.add(Copies.bracketed(Copies.of(filter.filter(), unused -> name)));
      }
    }
    return conditions.isEmpty()
        ? List.of()
        : WhereWriter.adding(branch, new Sql().joined(" AND ", conditions));
  }

  /** It may be this rule's own work. */
  private static boolean isFiltered(BoundSelect branch, ColumnId column) {
    return branch.filters().stream()
        .map(CarryFilter::comparedWithConstants)
        .anyMatch(column::equals);
  }

  private static @Nullable Sql name(Output output, ColumnId column) {
    return output.item().expanded() instanceof Scalar.Reference written
        ? Copies.of(written)
        : column.input().qualifier() == null ? null : Copies.column(column.input(), column.name());
  }

  private static @Nullable Output output(BoundSelect branch, ColumnId column) {
    List<Column> columns = Objects.requireNonNull(column.input().columns()).all();
    int position = columns.stream().map(Column::name).toList().indexOf(column.name());
    List<Output> outputs = branch.outputs();
    return outputs == null || outputs.size() != columns.size() ? null : outputs.get(position);
  }

  /**
   * Whether the filter asks for one word, and the branch gives another, as in {@code 'web' AS
   * channel}.
   */
  private static boolean excludes(Scalar filter, Scalar item) {
    String given = word(item.expanded());
    return given != null
        && filter.is("equals")
        && filter.operands().stream()
            .map(FilterSubquery::word)
            .anyMatch(wanted -> wanted != null && !wanted.equals(given));
  }

  /**
   * Other text may be read as a number, a time or a FixedString, and so be equal to a text that
   * differs.
   */
  private static @Nullable String word(Scalar scalar) {
    boolean text =
        scalar instanceof Scalar.Literal literal
            && literal.text().tokens().kind(literal.written().span().from()) == TokenKind.STRING;
    String written = text ? ((Scalar.Literal) scalar).read() : null;
    return written != null && written.matches("'[A-Za-z][\\w -]*'") ? written : null;
  }

  /** The branch stays for its labels and types, but reads no shard. */
  private static List<Change> emptying(BoundSelect branch) {
    List<Change> changes = new ArrayList<>();
    for (Input table : branch.inputs()) {
      List<Sql> columns =
          branch.columnsRead(table).stream()
              .map(
                  column ->
                      Copies.as(
                          Sql.of(
                              "materialize(defaultValueOfTypeName("
                                  + Quoting.string(column.type().name())
                                  + "))"),
                          column.name()))
              .toList();
      if (table.relation().table() != null
          && table.relation().query() == null
          && table.qualifier() != null
          && !columns.isEmpty()
          && !(table.relation() instanceof Relation.Lookup)) {
        changes.add(
            Copies.inPlaceOf(table, Sql.of("SELECT ").joined(", ", columns).add(" WHERE 0")));
      }
    }
    return changes;
  }
}
