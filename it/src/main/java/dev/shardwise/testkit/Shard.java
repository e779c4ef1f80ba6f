package dev.shardwise.testkit;

import java.util.Arrays;
import java.util.List;

/**
 * One shard of a named cluster.
 *
 * @param nodes the numbers of the nodes that are its replicas, counted from 1
 * @param weight its share of the rows that a Distributed table places
 */
public record Shard(List<Integer> nodes, int weight) {
  /** Checks that it has a node, and that its weight is not negative. */
  public Shard {
    nodes = List.copyOf(nodes);
    if (nodes.isEmpty()) {
      throw new IllegalArgumentException("A shard needs at least one node");
    }
    if (weight < 0) {
      throw new IllegalArgumentException("A shard's weight cannot be negative: " + weight);
    }
  }

  /** A shard of weight 1, with a replica on each of these nodes. */
  public static Shard on(int... nodes) {
    return new Shard(Arrays.stream(nodes).boxed().toList(), 1);
  }

  /** This shard with another weight. */
  public Shard withWeight(int weight) {
    return new Shard(nodes, weight);
  }
}
