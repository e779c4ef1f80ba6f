package dev.shardwise.rewriter.distribute;

import dev.shardwise.rewriter.bind.Reach;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.catalog.Table;
import java.util.stream.Stream;

/** Rough numbers of rows. They choose among plans that are right, and never make one right. */
public record Sizes(Context context) {
  /** No comparison with it is true. */
  public static final double UNKNOWN = Double.NaN;

  /** For a subquery or view, its largest table: it seldom returns more. */
  public double rows(Relation relation) {
    if (relation.query() == null) {
      Table table =
          relation instanceof Relation.Sharded sharded ? sharded.distributed() : relation.table();
      return table == null ? UNKNOWN : rows(table);
    }
    Reach reach = relation.reach();
    return Stream.concat(reach.sharded().stream(), reach.onOwnNode().stream())
        .filter(read -> read.query() == null)
        .mapToDouble(this::rows)
        .max()
        .orElse(UNKNOWN);
  }

  public double rows(Table table) {
    return context.catalog().size(table).map(size -> (double) size.rows()).orElse(UNKNOWN);
  }

  /** Whether every optimisation applies wherever it is right. */
  public boolean forced() {
    return context.options().smallTableRows() == 0;
  }

  public boolean isLarge(Relation relation) {
    return forced() || rows(relation) >= context.options().smallTableRows();
  }
}
