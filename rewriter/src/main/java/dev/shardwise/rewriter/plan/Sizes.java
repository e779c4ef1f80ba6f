package dev.shardwise.rewriter.plan;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.catalog.TableSize;
import dev.shardwise.rewriter.scope.Reach;
import dev.shardwise.rewriter.scope.Relation;
import dev.shardwise.rewriter.syntax.Expr;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Rough numbers of rows. They choose among plans that are right, and never make one right. */
record Sizes(Context context) {
  /** No comparison with it is true. */
  static final double UNKNOWN = Double.NaN;

  /** The share of rows taken to pass a comparison with constants, and any other filter. */
  private static final double EQUALITY_SHARE = 0.1;

  private static final double OTHER_SHARE = 0.5;

  /** For a subquery or view, its largest table: it seldom returns more. */
  double rows(Relation relation) {
    if (relation.query() == null) {
      Table table =
          relation instanceof Relation.Sharded sharded ? sharded.distributed() : relation.table();
      return table == null
          ? UNKNOWN
          : context.catalog.size(table).map(TableSize::rows).map(Long::doubleValue).orElse(UNKNOWN);
    }
    Reach reach = context.reach(relation);
    List<Relation> tables = new ArrayList<>(reach.sharded());
    reach.onOwnNode().stream().filter(read -> read.query() == null).forEach(tables::add);
    return tables.stream().mapToDouble(this::rows).max().orElse(UNKNOWN);
  }

  static double share(List<Expr> filters) {
    double share = 1;
    for (Expr filter : filters) {
      boolean narrow =
          filter instanceof Expr.Equality || (filter instanceof Expr.In in && !in.negated());
      share *= narrow ? EQUALITY_SHARE : OTHER_SHARE;
    }
    return share;
  }

  /** Whether every optimisation applies wherever it is right. */
  boolean forced() {
    return context.options.smallTableRows() == 0;
  }

  boolean isLarge(Relation relation) {
    return forced() || rows(relation) >= context.options.smallTableRows();
  }

  boolean isMuchLarger(double one, double other, int ratio) {
    return forced() || one >= other * ratio;
  }

  List<Choice> checkBroadcast(Site site, double rows) {
    long limit = context.options.maxBroadcastRows();
    if (!context.allows(Rule.LARGE_BROADCAST) || !(rows > limit)) {
      return List.of();
    }
    String reason =
        String.format(
            Locale.ROOT,
            "About %,.0f rows are sent to every shard, and the limit is %,d. Filter them, or shard both tables by the join key.",
            rows,
            limit);
    return List.of(Choice.doubt(site, Rule.LARGE_BROADCAST, reason));
  }
}
