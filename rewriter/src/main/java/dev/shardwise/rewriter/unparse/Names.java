package dev.shardwise.rewriter.unparse;

import dev.shardwise.rewriter.bind.Scalar;
import dev.shardwise.rewriter.edit.Sql;
import dev.shardwise.rewriter.rel.ColumnId;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.SubqueryRef;
import dev.shardwise.rewriter.rel.TableRef;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the columns are called in one SELECT of ours. */
final class Names {
  final Map<TableRef, String> tables = new HashMap<>();
  final Map<ColumnId, Sql> columns = new HashMap<>();

  /** Aggregates and window functions, which are written where they are read. */
  final Map<ColumnId, Expression> calls = new HashMap<>(0);

  /** Where the SELECT has one table and its names are bare, that table. */
  @Nullable TableRef only;

  /** A subquery in a key of GROUP BY, if there is one. */
  @Nullable SubqueryRef subqueryKey;

  private final @Nullable Names outer;

  Names(@Nullable Names outer) {
    this.outer = outer;
  }

  Sql of(ColumnId column) {
    Sql known = columns.get(column);
    String table = tables.get(column.table());
    if (known != null || table != null) {
      return known != null
          ? known
          : new Sql().path(List.of(Objects.requireNonNull(table), column.name()));
    }
    return only != null && only.equals(column.table())
        ? new Sql().name(column.name())
        : ofOuter(column);
  }

  /** A column that two tables of one SELECT gave would be written as that of the last. */
  void requireNew(List<ColumnId> added) {
    for (ColumnId column : added) {
      if (columns.containsKey(column) || tables.containsKey(column.table())) {
        throw new IllegalStateException("Two tables of one SELECT give the same column");
      }
    }
  }

  Sql ofOuter(ColumnId column) {
    return Objects.requireNonNull(outer, column.name()).of(column);
  }

  /** Whether the user's own spelling of a name serves for that column. */
  boolean keeps(Scalar written, Expression value) {
    return value.bare() instanceof ColumnId column
        && only != null
        && only.equals(column.table())
        && written instanceof Scalar.Reference name
        && (name.written().parts().equals(List.of(column.name()))
            || name.written().parts().equals(Arrays.asList(only.qualifier(), column.name())));
  }
}
