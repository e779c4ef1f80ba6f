package dev.shardwise.rewriter.cost;

import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.catalog.ColumnSample;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.context.Sizes;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.ColumnId;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.Movability;
import dev.shardwise.rewriter.rel.Rel;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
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
  private final Function<Expression, String> sql;
  private @Nullable Boolean twoAreVeryLarge;
  private final Map<Table, Map<String, ColumnSample>> samples = new HashMap<>();

  /** The conditions that the indexes have judged, and the share of rows that they leave. */
  record Range(List<Expression> conditions, double share) {
    static final Range NONE = new Range(List.of(), 1);
  }

  TableStatistics(Context context, Function<Expression, String> sql) {
    this.context = context;
    this.sizes = new Sizes(context);
    this.sql = sql;
  }

  @Nullable ColumnSample sample(Rel.Source source, ColumnId column) {
    Table table = stored(source);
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
  Range range(Block block, int position, List<Expression> filters) {
    Table table = stored(block.source(position));
    if (table == null
        || sizes.forced()
        || !block.isOwnText()
        || !isVeryLarge(block.source(position))
        || !twoAreVeryLarge()
        || !(context.stored(table).engine() instanceof Engine.Plain engine)) {
      return Range.NONE;
    }
    List<Expression> ranges =
        filters.stream().filter(filter -> mayUseIndex(filter, engine)).toList();
    OptionalLong read =
        ranges.isEmpty()
            ? OptionalLong.empty()
            : context
                .catalog()
                .rowsToRead(table, ranges.stream().map(sql).collect(Collectors.joining(" AND ")));
    // Where the indexes leave every row, they know nothing, unless the rows are sorted by that
    // column.
    double share = read.isEmpty() ? Double.NaN : Math.min(1, read.getAsLong() / sizes.rows(table));
    boolean sortedBy =
        ranges.stream()
            .allMatch(range -> engine.primaryKey().indexOf(range.columns().get(0).name()) == 0);
    return share < 0.5 || (sortedBy && share >= 0) ? new Range(ranges, share) : Range.NONE;
  }

  /** The first column of its primary key, or empty. */
  String sortedBy(Rel.Source source) {
    Table table = stored(source);
    return table != null
            && context.stored(table).engine() instanceof Engine.Plain engine
            && !engine.primaryKey().isEmpty()
        ? engine.primaryKey().get(0)
        : "";
  }

  private boolean twoAreVeryLarge() {
    if (twoAreVeryLarge == null) {
      twoAreVeryLarge =
          context.blocks().stream()
                      .flatMap(block -> block.sources().stream())
                      .filter(source -> source instanceof Rel.Scan && isVeryLarge(source))
                      .limit(2)
                      .count()
                  == 2
              && context.hasInOrJoin();
    }
    return twoAreVeryLarge;
  }

  private boolean isVeryLarge(Rel.Source source) {
    return source.reads().readsShards()
        && sizes.rows(source) >= (double) VERY_LARGE * context.options().smallTableRows();
  }

  /** The catalog does not tell the partition key, which is mostly made of a time. */
  private static boolean mayUseIndex(Expression filter, Engine.Plain engine) {
    List<ColumnId> columns = filter.columns();
    return RANGES.contains(filter.functionName())
        && columns.size() == 1
        && Movability.isStable(filter)
        && !filter.has(part -> part instanceof Expression.Literal literal && literal.isParameter())
        && (engine.primaryKey().contains(columns.get(0).name())
            || columns.get(0).type().name().contains("Date"));
  }

  private Set<String> columnsRead(Table table) {
    return context.blocks().stream()
        .flatMap(block -> block.sources().stream())
        .filter(source -> table.equals(stored(source)))
        .flatMap(source -> source.outputs().stream())
        .filter(column -> !column.isVirtual())
        .map(ColumnId::name)
        .collect(Collectors.toUnmodifiableSet());
  }

  private static @Nullable Table stored(Rel.Source source) {
    return source.relation() instanceof Relation.Sharded sharded
        ? sharded.distributed()
        : source.relation() instanceof Relation.Plain plain ? plain.table() : null;
  }
}
