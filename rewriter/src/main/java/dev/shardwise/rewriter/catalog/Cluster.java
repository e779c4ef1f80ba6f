package dev.shardwise.rewriter.catalog;

import java.util.List;
import java.util.Set;

/** A cluster's shards, in order. Two clusters that are equal place and show rows alike. */
public record Cluster(List<Shard> shards) {
  public Cluster {
    shards = List.copyOf(shards);
  }

  /**
   * One shard.
   *
   * @param replicas each as {@code host:port}; their order does not matter
   * @param users those that the initiator logs in to the replicas as, and whose row policies
   *     therefore apply there; empty when they are not known
   */
  public record Shard(int weight, List<String> replicas, Set<String> users) {
    public Shard {
      replicas = replicas.stream().sorted().toList();
      users = Set.copyOf(users);
    }

    /** A shard whose users are not known. */
    public Shard(int weight, List<String> replicas) {
      this(weight, replicas, Set.of());
    }
  }

  /** Whether any shard is on more than one node. */
  public boolean hasReplicas() {
    return shards.stream().anyMatch(shard -> shard.replicas().size() > 1);
  }
}
