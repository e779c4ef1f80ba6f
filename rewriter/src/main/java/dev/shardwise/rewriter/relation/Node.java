package dev.shardwise.rewriter.relation;

import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.catalog.Table;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The plan for reading one relation. Nodes are shared, so compare them by identity. */
public sealed interface Node permits Node.Scan, Node.ViewScan, QueryPlan {
  /** Where its rows lie, when each shard reads its own. */
  Distribution distribution();

  Summary summary();

  /**
   * A table.
   *
   * @param local what each shard reads in its place, or null
   * @param fansOut whether reading it sends a query to every shard
   */
  record Scan(Relation table, @Nullable Table local, boolean fansOut, Distribution distribution)
      implements Node {
    public static Scan asWritten(Relation table) {
      return new Scan(table, null, false, Distribution.UNKNOWN);
    }

    @Override
    public Summary summary() {
      return fansOut ? Summary.ONE_READ : local == null ? Summary.NOTHING : Summary.EDIT;
    }
  }

  /**
   * A view.
   *
   * @param opened whether its definition, as planned, is written into the query
   * @param hidesTables whether it is then written inside {@code view()}
   * @param problems what is wrong inside it and stays so
   */
  record ViewScan(
      Relation.View view,
      QueryPlan definition,
      boolean opened,
      boolean hidesTables,
      List<Finding> problems)
      implements Node {

    @Override
    public Distribution distribution() {
      return definition.distribution();
    }

    @Override
    public Summary summary() {
      Summary inside = definition.summary();
      return opened ? inside : Summary.reading(inside.fanOuts()).plus(problems);
    }
  }
}
