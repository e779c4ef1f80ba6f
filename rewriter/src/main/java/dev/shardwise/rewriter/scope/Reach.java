package dev.shardwise.rewriter.scope;

import java.util.LinkedHashSet;
import java.util.Set;

/** Everything that reading a relation touches, through all its subqueries and views. */
public final class Reach {
  final Set<Relation.Sharded> sharded = new LinkedHashSet<>();
  final Set<Relation> onOwnNode = new LinkedHashSet<>();
  final Set<Relation.Unknown> unknown = new LinkedHashSet<>();
  final Set<Names> correlations = new LinkedHashSet<>();
  boolean recursion;
  boolean varies;
  boolean arrayJoin;
  boolean literalKey;
  boolean namesShardedTable;
  boolean readsOnShards;

  Reach() {}

  public Set<Relation.Sharded> sharded() {
    return sharded;
  }

  /** The tables and views that are read on whichever node runs the relation. */
  public Set<Relation> onOwnNode() {
    return onOwnNode;
  }

  public Set<Relation.Unknown> unknown() {
    return unknown;
  }

  /** Whether it reads a column of a SELECT around it. */
  public boolean correlated() {
    return !correlations.isEmpty();
  }

  /** Whether it reads the recursive CTE that it is part of. */
  public boolean recursion() {
    return recursion;
  }

  /** Whether two nodes with the same tables could get different rows from it. */
  public boolean varies() {
    return varies;
  }

  /** Whether any SELECT in it has an ARRAY JOIN. */
  public boolean arrayJoin() {
    return arrayJoin;
  }

  /** Whether any SELECT in it may group or sort by a literal. */
  public boolean literalKey() {
    return literalKey;
  }

  /** Whether a sharded table stands in its own text, and not only in views. */
  public boolean namesShardedTable() {
    return namesShardedTable;
  }

  /** Whether a SELECT in it has its shards read a table that is not sharded. */
  public boolean readsOnShards() {
    return readsOnShards;
  }

  void add(Reach part, boolean sameNode) {
    sharded.addAll(part.sharded);
    unknown.addAll(part.unknown);
    correlations.addAll(part.correlations);
    recursion |= part.recursion;
    varies |= part.varies;
    arrayJoin |= part.arrayJoin;
    literalKey |= part.literalKey;
    namesShardedTable |= part.namesShardedTable;
    readsOnShards |= part.readsOnShards || (!sameNode && !part.onOwnNode.isEmpty());
    if (sameNode) {
      onOwnNode.addAll(part.onOwnNode);
    }
  }
}
