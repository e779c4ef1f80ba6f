package dev.shardwise.testkit;

import static dev.shardwise.testkit.Clauses.areAt;
import static dev.shardwise.testkit.Clauses.isAny;

import dev.shardwise.rewriter.text.Tokens;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What {@link KeeperStandIn} cannot stand in for, as far as a statement's text shows it. */
final class KeeperLimits {
  static final String USE_KEEPER = ", or use the Testcontainers back end with its Keeper.";

  private static final Set<String> KEPT_IN_KEEPER = Set.of("KeeperMap", "S3Queue", "AzureQueue");

  private KeeperLimits() {}

  /** Throws a {@link ClusterException} that gives the reason. */
  static void check(Tokens statement, ClusterSpec spec, int initiator) {
    Optional<OnCluster> clause = OnCluster.in(statement);
    Optional<EngineCall> engine = EngineCall.in(statement);
    boolean replicated = engine.filter(EngineCall::isReplicatedMergeTree).isPresent();
    engine.map(EngineCall::name).ifPresent(KeeperLimits::checkEngine);
    if (replicated && Creation.in(statement, spec.database()).isEmpty()) {
      throw refusal(
          "Without Keeper, only CREATE TABLE and CREATE MATERIALIZED VIEW can name a Replicated engine. Use one of those");
    }
    if (has(statement, "PARALLEL", "WITH") && (replicated || has(statement, "ON", "CLUSTER"))) {
      throw refusal(
          "Without Keeper, these statements cannot run in PARALLEL WITH. Put a semicolon between them");
    }
    if (clause.isPresent()) {
      if (isAny(statement, 0, "BACKUP", "RESTORE")) {
        throw refusal(
            "The nodes share a BACKUP or RESTORE ON CLUSTER through Keeper. Run it on each node");
      }
      checkShards(clause.get().shards(spec, initiator), replicated);
    }
  }

  private static void checkEngine(String engine) {
    if (engine.equals("Replicated")) {
      throw refusal(
          "A Replicated database carries all later DDL to its other nodes, which needs Keeper. Use an Atomic database and ON CLUSTER");
    }
    if (KEPT_IN_KEEPER.contains(engine)) {
      throw refusal("The " + engine + " engine keeps its state in Keeper. Use another engine");
    }
  }

  private static void checkShards(List<Shard> shards, boolean replicated) {
    List<Integer> nodes = shards.stream().flatMap(shard -> shard.nodes().stream()).toList();
    if (Set.copyOf(nodes).size() < nodes.size()) {
      throw new ClusterException(
          "ClickHouse refuses ON CLUSTER for a cluster that names a node twice, as this one does: "
              + nodes);
    }
    for (Shard shard : shards) {
      if (replicated && shard.nodes().size() > 1) {
        throw refusal(
            "Nodes %s are replicas of one shard, and without Keeper a row or an ALTER would not pass between them. Give each shard one replica"
                .formatted(shard.nodes()));
      }
    }
  }

  private static boolean has(Tokens statement, String... words) {
    return Clauses.upTo(statement, 0).anyMatch(at -> areAt(statement, at, words));
  }

  private static ClusterException refusal(String why) {
    return new ClusterException(why + USE_KEEPER);
  }
}
