package dev.shardwise.rewriter.relation;

import dev.shardwise.rewriter.bind.BoundQuery;
import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.Input;
import dev.shardwise.rewriter.bind.JoinStep;
import dev.shardwise.rewriter.bind.Naming;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.bind.Scalar;
import dev.shardwise.rewriter.bind.Standing;
import dev.shardwise.rewriter.syntax.Clauses.Feature;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The plan for one SELECT: a first table, and the operators that its rows pass through.
 *
 * @param chain null, as {@code first} is, for a SELECT without FROM
 * @param onShards whether the shards run its joins and INs
 * @param subqueries the plan for each scalar subquery
 * @param additions what its conditions get, for the server to run them as one node does
 */
public record Pipeline(
    BoundSelect select,
    @Nullable Chain chain,
    boolean onShards,
    @Nullable Side first,
    List<Operator.Join> joins,
    List<Operator.SemiJoin> semiJoins,
    Map<BoundQuery, QueryPlan> subqueries,
    Naming naming,
    List<Addition> additions,
    List<Finding> findings) {

  /** Something that is added to a condition, and changes no row. */
  public sealed interface Addition {}

  /** A condition of WHERE that may throw for a row that fails any of {@code before}. */
  public record Guard(Scalar condition, List<Scalar> before) implements Addition {}

  /** A key for an ON that has none: the same value for all rows of the two tables so called. */
  public record ConstantKey(JoinStep step, String left, String right) implements Addition {}

  /** An equality of WHERE that must not become the key of a comma join. */
  public record LateFilter(Scalar equality) implements Addition {}

  /** The first table, and then that of each join. */
  public List<Side> sides() {
    List<Side> sides = new ArrayList<>(joins.size() + 1);
    if (first != null) {
      sides.add(first);
    }
    joins.forEach(join -> sides.add(join.right()));
    return sides;
  }

  /** The plans of its tables, and of the right sides of its INs. */
  public List<Node> reads() {
    return Stream.concat(
            sides().stream().map(Side::rows), semiJoins.stream().map(Operator.SemiJoin::right))
        .toList();
  }

  /** Those of its first table, its joins and its INs. */
  public List<Proof> proofs() {
    List<Proof> all = new ArrayList<>(1);
    Stream.ofNullable(first == null ? null : first.envelopeOrPlain().placed()).forEach(all::add);
    joins.forEach(join -> Stream.ofNullable(join.proof()).forEach(all::add));
    semiJoins.forEach(in -> Stream.ofNullable(in.proof()).forEach(all::add));
    return all;
  }

  /** Where the rows lie after the last join. */
  public Distribution joined() {
    Distribution rows = first == null ? Distribution.UNKNOWN : first.distribution();
    for (Operator.Join join : joins) {
      rows = join.apply(rows);
    }
    return rows;
  }

  /** Where the result lies; nowhere, unless the shards' results add up to the whole. */
  public Distribution distribution() {
    Distribution rows = joined();
    for (Operator stage : Stages.of(select)) {
      rows = stage.apply(rows);
    }
    return rows;
  }

  /** Whether what becomes of a row depends on no other row, so that it may lie anywhere. */
  public boolean treatsRowsAlone() {
    return !select.merges()
        && !select.has(Feature.DISTINCT)
        && Stages.of(select).stream()
            .allMatch(
                stage -> stage instanceof Operator.Filter || stage instanceof Operator.Project);
  }

  public Summary summary() {
    Summary sum = (first == null ? Summary.NOTHING : first.summary()).plus(findings);
    for (Operator.Join join : joins) {
      sum = sum.plus(join.right().summary()).plus(join.findings());
    }
    for (Operator.SemiJoin in : semiJoins) {
      sum = sum.plus(in.right().summary()).plus(in.findings());
    }
    for (QueryPlan subquery : subqueries.values()) {
      sum = sum.plus(subquery.summary());
    }
    return sum;
  }

  /** What the plan puts in the place of each table that it changes. */
  public Map<Input, Standing> standings() {
    Map<Input, Standing> standings = new LinkedHashMap<>();
    for (Side side : sides()) {
      Standing standing = side.standing();
      if (standing != null) {
        standings.put(side.input(), standing);
      } else if (side.input().relation() instanceof Relation.Cte
          && side.rows().summary().rewrites()
          && select.tiesEqualReads()) {
        // The server may no longer take two reads of it for the very same.
        standings.put(side.input(), new Standing.Replaced(null));
      }
    }
    return standings;
  }

  /** With another plan for the table at that position. */
  public Pipeline with(int position, Side side) {
    return position == 0
        ? new Pipeline(
            select,
            chain,
            onShards,
            side,
            joins,
            semiJoins,
            subqueries,
            naming,
            additions,
            findings)
        : with(position - 1, joins.get(position - 1).with(side));
  }

  public Pipeline with(int index, Operator.Join join) {
    List<Operator.Join> all = new ArrayList<>(joins);
    all.set(index, join);
    return new Pipeline(
        select, chain, onShards, first, all, semiJoins, subqueries, naming, additions, findings);
  }

  public Pipeline withSemiJoins(List<Operator.SemiJoin> others) {
    return new Pipeline(
        select, chain, onShards, first, joins, others, subqueries, naming, additions, findings);
  }

  public Pipeline named(Naming other) {
    return new Pipeline(
        select, chain, onShards, first, joins, semiJoins, subqueries, other, additions, findings);
  }

  public Pipeline adding(List<? extends Addition> more) {
    List<Addition> all = Stream.<Addition>concat(additions.stream(), more.stream()).toList();
    return new Pipeline(
        select, chain, onShards, first, joins, semiJoins, subqueries, naming, all, findings);
  }

  public Pipeline noting(List<Finding> more) {
    List<Finding> all = Stream.concat(findings.stream(), more.stream()).toList();
    return new Pipeline(
        select, chain, onShards, first, joins, semiJoins, subqueries, naming, additions, all);
  }
}
