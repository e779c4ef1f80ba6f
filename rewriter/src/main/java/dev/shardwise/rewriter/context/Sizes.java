package dev.shardwise.rewriter.context;

import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.rel.ReadSet;
import dev.shardwise.rewriter.rel.Rel;
import java.util.stream.Stream;

/** Rough numbers of rows. They choose among plans that are right, and never make one right. */
public record Sizes(Context context) {
  /** No comparison with it is true. */
  public static final double UNKNOWN = Double.NaN;

  /** For a subquery or view, its largest table: it seldom returns more. */
  public double rows(Rel.Source source) {
    if (source instanceof Rel.Scan scan) {
      return rows(scan.relation());
    }
    ReadSet reads = source.reads();
    return Stream.concat(reads.sharded().stream(), reads.onOwnNode().stream())
        .filter(read -> read.query() == null)
        .mapToDouble(this::rows)
        .max()
        .orElse(UNKNOWN);
  }

  public double rows(Relation stored) {
    Table table =
        stored instanceof Relation.Sharded sharded ? sharded.distributed() : stored.table();
    return table == null ? UNKNOWN : rows(table);
  }

  public double rows(Table table) {
    return context.catalog().size(table).map(size -> (double) size.rows()).orElse(UNKNOWN);
  }

  /** Whether every optimisation applies wherever it is right. */
  public boolean forced() {
    return context.options().smallTableRows() == 0;
  }

  public boolean isLarge(Rel.Source source) {
    return forced() || rows(source) >= context.options().smallTableRows();
  }

  public boolean isLarge(Relation stored) {
    return forced() || rows(stored) >= context.options().smallTableRows();
  }
}
