package dev.shardwise.testkit;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a {@link ClusterBuilder} was told, checked and frozen. */
record ClusterSpec(
    String name,
    int shards,
    int replicas,
    Map<String, List<Shard>> clusters,
    boolean internalReplication,
    Map<String, String> macros,
    Map<String, String> settings,
    List<User> users,
    String database,
    List<Step> steps,
    @Nullable Backend backend,
    @Nullable String image) {

  /** An init script, for every node or for the first. */
  record Step(Script script, boolean everyNode) {}

  int nodes() {
    return shards * replicas;
  }

  int shardOf(int node) {
    return (node - 1) / replicas + 1;
  }
}
