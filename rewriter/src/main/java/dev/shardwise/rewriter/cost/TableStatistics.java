package dev.shardwise.rewriter.cost;

import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.ColumnId;
import dev.shardwise.rewriter.bind.Input;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.bind.Scalar;
import dev.shardwise.rewriter.catalog.ColumnSample;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.dialect.Functions;
import dev.shardwise.rewriter.distribute.Context;
import dev.shardwise.rewriter.distribute.Sizes;
import dev.shardwise.rewriter.syntax.Tokens;
import dev.shardwise.rewriter.text.Quoting;
import dev.shardwise.rewriter.text.Span;
import dev.shardwise.rewriter.text.TokenKind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the catalog can tell of the stored tables of one statement. Asks it as little as it can. */
final class TableStatistics {
  private static final Set<String> RANGES =
      Set.of("between", "less", "lessorequals", "greater", "greaterorequals");

  /** A range is worth a look at the indexes only between tables this many times a small one. */
  private static final int VERY_LARGE = 20;

  private final Context context;
  private final Sizes sizes;
  private final Map<Table, Map<String, ColumnSample>> samples = new HashMap<>();

  /** The conditions that the indexes have judged, and the share of rows that they leave. */
  record Range(List<Scalar> conditions, double share) {
    static final Range NONE = new Range(List.of(), 1);
  }

  TableStatistics(Context context) {
    this.context = context;
    this.sizes = new Sizes(context);
  }

  @Nullable ColumnSample sample(ColumnId column) {
    Table table = stored(column.input().relation());
    return table == null || sizes.forced()
        ? null
        : samples
            .computeIfAbsent(table, unused -> context.catalog().sample(table, columnsRead(table)))
            .get(column.name());
  }

  /**
   * The plan then holds for these very literals, so that one for a narrow range never meets a wide
   * one. A {@code ?} has no value yet, and is left to {@link Selectivity}.
   */
  Range range(BoundSelect select, Input input, List<Scalar> filters) {
    Table table = stored(input.relation());
    if (table == null
        || sizes.forced()
        || !select.text().own()
        || !isVeryLarge(input)
        || select.inputs().stream().filter(this::isVeryLarge).count() < 2
        || !(context.stored(table).engine() instanceof Engine.Plain engine)) {
      return Range.NONE;
    }
    List<Scalar> ranges = filters.stream().filter(filter -> mayUseIndex(filter, engine)).toList();
    OptionalLong read =
        ranges.isEmpty()
            ? OptionalLong.empty()
            : context
                .catalog()
                .rowsToRead(
                    table,
                    ranges.stream()
                        .map(range -> "(" + text(select, range) + ")")
                        .collect(Collectors.joining(" AND ")));
    // Where the indexes leave every row, they know nothing, unless the rows are sorted by that
    // column.
    double share = read.isEmpty() ? Double.NaN : Math.min(1, read.getAsLong() / sizes.rows(table));
    boolean sortedBy =
        ranges.stream().allMatch(range -> engine.primaryKey().indexOf(column(range).name()) == 0);
    return share < 0.5 || (sortedBy && share >= 0) ? new Range(ranges, share) : Range.NONE;
  }

  private boolean isVeryLarge(Input input) {
    return input.relation().reach().readsShards()
        && sizes.rows(input.relation()) >= (double) VERY_LARGE * context.options().smallTableRows();
  }

  /** The catalog does not tell the partition key, which is mostly made of a time. */
  private static boolean mayUseIndex(Scalar filter, Engine.Plain engine) {
    return filter instanceof Scalar.Call call
        && RANGES.contains(call.function())
        && filter.references().size() == 1
        && !filter.has(TableStatistics::needsStatement)
        && (engine.primaryKey().contains(column(filter).name())
            || column(filter).type().name().contains("Date"));
  }

  private static boolean needsStatement(Scalar part) {
    if (part instanceof Scalar.Literal literal) {
      TokenKind kind = literal.text().tokens().kind(part.written().span().from());
      return kind == TokenKind.QUESTION_MARK || kind == TokenKind.SERVER_PARAMETER;
    }
    return part instanceof Scalar.Call call
        ? call.nature() != Scalar.Nature.DETERMINISTIC && !Functions.readsClock(call.function())
        : !(part instanceof Scalar.Reference);
  }

  private static ColumnId column(Scalar range) {
    return (ColumnId) range.references().get(0).referent();
  }

  private static String text(BoundSelect select, Scalar range) {
    Tokens tokens = select.text().tokens();
    Span whole = range.written().span();
    Span name = range.references().get(0).written().span();
    return String.join(
            " ",
            tokens.text(new Span(whole.from(), name.from())),
            Quoting.name(column(range).name()),
            tokens.text(new Span(name.to(), whole.to())))
        .strip();
  }

  private Set<String> columnsRead(Table table) {
    return context.selects().stream()
        .flatMap(
            select ->
                select.inputs().stream()
                    .filter(input -> table.equals(stored(input.relation())))
                    .flatMap(input -> select.columnsRead(input).stream()))
        .map(ColumnId::name)
        .collect(Collectors.toUnmodifiableSet());
  }

  private static @Nullable Table stored(Relation relation) {
    return relation instanceof Relation.Sharded sharded
        ? sharded.distributed()
        : relation instanceof Relation.Plain plain ? plain.table() : null;
  }
}
