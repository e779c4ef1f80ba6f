package dev.shardwise.rewriter.rel;

import dev.shardwise.rewriter.bind.AliasColumn;
import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.InputColumn;
import dev.shardwise.rewriter.bind.Text;
import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.text.Span;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The ALIAS columns that a SELECT reads of its joined tables. The new analyzer computes them before
 * the joins, so a row without a match has the default. Only a constant keeps its value there, since
 * it takes the place of the column's name.
 */
public record JoinedAliases(Block block) {
  /** Whether a join pads the columns that one is computed from, or gives them another type. */
  public boolean anyDiffersAfterJoins() {
    BoundSelect select = block.written();
    boolean widens = select != null && Lists.any(select.joins(), step -> !step.usingKeepsTypes());
    return !block.joins().isEmpty()
        && IntStream.range(0, block.tables().size())
            .anyMatch(
                position ->
                    block.pads(position)
                        ? Lists.any(of(position), column -> constant(column) == null)
                        : widens && Lists.any(of(position), this::readsKeyOfUsing));
  }

  private boolean readsKeyOfUsing(ColumnId column) {
    BoundSelect select = block.written();
    InputColumn bound = column.bound();
    return select != null
        && bound != null
        && Lists.any(AliasColumn.mayRead(bound), select.usingNames()::contains);
  }

  /** A subquery around that table would give these the default. */
  public List<ColumnId> constantsOf(int position) {
    if (!block.pads(position)) {
      return List.of();
    }
    BoundSelect select = block.origin();
    return of(position).stream()
        .filter(column -> select == null || !select.usingNames().contains(column.name()))
        .filter(column -> constant(column) != null)
        .toList();
  }

  /** The SELECT with each constant in the place of its column. */
  public Block writtenOut() {
    Map<ColumnId, Expression> values = new HashMap<>(0);
    for (int position = 0; position < block.tables().size(); position++) {
      constantsOf(position).forEach(column -> values.computeIfAbsent(column, this::constant));
    }
    return values.isEmpty() ? block : block.map(table -> table, value -> value.replacing(values));
  }

  private List<ColumnId> of(int position) {
    return block.source(position) instanceof Rel.Scan scan
        ? scan.outputs().stream().filter(column -> column.is(Column.Kind.ALIAS)).toList()
        : List.of();
  }

  private @Nullable Expression constant(ColumnId column) {
    InputColumn bound = column.bound();
    AliasColumn alias = bound == null ? null : AliasColumn.of(bound);
    return alias == null || !alias.isConstant()
        ? null
        : Expression.call(
            "_CAST",
            new Expression.Literal(
                new Text(alias.tokens(), false, ""), new Span(0, alias.tokens().size())),
            new Expression.Constant(column.type().name()));
  }
}
