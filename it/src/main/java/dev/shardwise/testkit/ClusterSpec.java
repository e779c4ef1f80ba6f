package dev.shardwise.testkit;

import dev.shardwise.testkit.backend.Link;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a {@link ClusterBuilder} was told, checked and frozen. */
record ClusterSpec(
    String name,
    int shards,
    int replicas,
    Map<String, List<Shard>> clusters,
    Map<String, List<String>> defaultDatabases,
    boolean internalReplication,
    boolean keeper,
    Map<String, String> macros,
    Map<String, String> settings,
    List<User> users,
    String database,
    List<Step> steps,
    @Nullable Backend backend,
    @Nullable String image,
    Link link) {

  /** An init script, for every node or for the first. */
  record Step(Script script, boolean everyNode) {}

  /** One empty node with the same settings, on which every cluster's name means that node. */
  ClusterSpec onOneNode(Backend chosen) {
    Map<String, List<Shard>> single = new LinkedHashMap<>();
    clusters.keySet().forEach(cluster -> single.put(cluster, List.of(Shard.on(1))));
    return new ClusterSpec(
        name, 1, 1, single, Map.of(), false, false, macros, settings, List.of(), database,
        List.of(), chosen, image, link);
  }

  boolean hasKeeperOn(Backend chosen) {
    return keeper && chosen == Backend.TESTCONTAINERS;
  }

  int nodes() {
    return shards * replicas;
  }

  int shardOf(int node) {
    return (node - 1) / replicas + 1;
  }
}
