package dev.shardwise.rewriter.relation;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Walks a plan. */
public final class Plans {
  private Plans() {}

  /**
   * Every pipeline at or below the node, each once. The definition of a closed view is left out.
   */
  public static List<Pipeline> pipelines(Node root) {
    List<Pipeline> all = new ArrayList<>();
    collect(root, new HashSet<>(), all);
    return all;
  }

  /** The queries that those pipelines belong to. */
  public static Set<QueryPlan> queries(Node root) {
    Set<QueryPlan> seen = new LinkedHashSet<>();
    collect(root, seen, new ArrayList<>());
    return seen;
  }

  private static void collect(Node node, Set<QueryPlan> seen, List<Pipeline> all) {
    if (node instanceof Node.ViewScan view && view.opened()) {
      collect(view.definition(), seen, all);
    } else if (node instanceof QueryPlan plan && seen.add(plan)) {
      for (Pipeline pipeline : plan.branches()) {
        all.add(pipeline);
        pipeline.sides().forEach(side -> collect(side.rows(), seen, all));
        pipeline.semiJoins().forEach(in -> collect(in.right(), seen, all));
        pipeline.subqueries().values().forEach(subquery -> collect(subquery, seen, all));
      }
    }
  }

  /** The findings at or below the node. Their sites may be in several texts. */
  public static List<Finding> findings(Node root) {
    List<Finding> all = new ArrayList<>();
    for (Pipeline pipeline : pipelines(root)) {
      all.addAll(pipeline.findings());
      pipeline.joins().forEach(join -> all.addAll(join.findings()));
      for (Side side : pipeline.sides()) {
        all.addAll(side.findings());
        all.addAll(problems(side.rows()));
      }
      for (Operator.SemiJoin in : pipeline.semiJoins()) {
        all.addAll(in.findings());
        all.addAll(problems(in.right()));
      }
    }
    return all;
  }

  private static List<Finding> problems(Node node) {
    return node instanceof Node.ViewScan view ? view.problems() : List.of();
  }
}
