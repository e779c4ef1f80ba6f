package dev.shardwise.rewriter.catalog;

import java.util.List;

/** A cluster's shards, in order. Two clusters that are equal place rows alike. */
public record Cluster(List<Shard> shards) {
  public Cluster {
    shards = List.copyOf(shards);
  }

  /**
   * One shard.
   *
   * @param replicas each as {@code host:port}; their order does not matter
   */
  public record Shard(int weight, List<String> replicas) {
    public Shard {
      replicas = replicas.stream().sorted().toList();
    }
  }
}
