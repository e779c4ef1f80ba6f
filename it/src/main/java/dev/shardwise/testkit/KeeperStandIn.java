package dev.shardwise.testkit;

import static dev.shardwise.testkit.Clauses.areAt;

import dev.shardwise.rewriter.text.Tokens;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs statements that were written for a cluster with Keeper on one that has none, and notes what
 * it replaced. {@link KeeperLimits} has passed them.
 */
final class KeeperStandIn {
  private static final Logger LOG = LoggerFactory.getLogger(ShardedCluster.class);

  private final ClusterSpec spec;
  private final IntFunction<Node> nodes;
  private final PlainTwins twins;
  private final Set<String> replacements = new LinkedHashSet<>();

  KeeperStandIn(ClusterSpec spec, IntFunction<Node> nodes) {
    this.spec = spec;
    this.nodes = nodes;
    this.twins = new PlainTwins(spec);
  }

  synchronized List<String> replacements() {
    return List.copyOf(replacements);
  }

  void run(Place place, String sql, Node initiator) {
    Tokens written = Tokens.of(sql);
    Optional<OnCluster> clause = OnCluster.in(written);
    if (clause.isPresent()
        || EngineCall.in(written).filter(EngineCall::isReplicatedMergeTree).isPresent()
        || tendsReplica(written)) {
      // The server parses the text as it is written, so that no replacement hides a syntax error.
      place.on(initiator, () -> initiator.send("EXPLAIN AST " + sql));
    }
    if (clause.isEmpty()) {
      runOn(List.of(initiator), place, written, Optional.empty());
      return;
    }
    List<Integer> numbers =
        clause.get().shards(spec, initiator.number()).stream()
            .flatMap(shard -> shard.nodes().stream())
            .toList();
    // ON CLUSTER gives a new table one UUID on all its nodes.
    Optional<String> uuid = Optional.of(UUID.randomUUID().toString());
    runOn(numbers.stream().map(nodes::apply).toList(), place, clause.get().removed(), uuid);
    note(
        place,
        "ON CLUSTER %s became a run on each of nodes %s".formatted(clause.get().name(), numbers));
  }

  private void runOn(List<Node> targets, Place place, Tokens statement, Optional<String> uuid) {
    Optional<Creation> creation = Creation.in(statement, spec.database());
    if (creation.isPresent()) {
      create(targets, place, creation.get(), creation.get().uuid().or(() -> uuid));
    } else {
      targets.forEach(node -> place.on(node, () -> runOn(node, place, statement)));
    }
  }

  private void runOn(Node node, Place place, Tokens statement) {
    if (tendsReplica(statement) && twin(node, statement, 3).isPresent()) {
      note(
          place,
          "SYSTEM %s REPLICA was left out, as the table has no other replica"
              .formatted(statement.value(1)));
      return;
    }
    node.send(statement.sql());
    if (areAt(statement, 0, "ALTER", "TABLE") && namesAWindow(statement)) {
      twin(node, statement, 2).ifPresent(PlainTwins::deduplicate);
    }
  }

  private synchronized Optional<StoredTable> twin(Node node, Tokens statement, int nameAt) {
    return twins.named(node, WrittenName.at(statement, nameAt, spec.database()));
  }

  private static boolean tendsReplica(Tokens statement) {
    return areAt(statement, 0, "SYSTEM", "SYNC", "REPLICA")
        || areAt(statement, 0, "SYSTEM", "RESTART", "REPLICA");
  }

  private static boolean namesAWindow(Tokens statement) {
    return IntStream.range(0, statement.size())
        .mapToObj(statement::value)
        .anyMatch(word -> word.equals(PlainTwins.WINDOW) || word.equals(PlainTwins.PLAIN_WINDOW));
  }

  /** Every node's path is checked first, so that a refusal leaves no table behind. */
  private synchronized void create(
      List<Node> targets, Place place, Creation creation, Optional<String> uuid) {
    Map<Node, PlainTwins.Claim> claims = new LinkedHashMap<>();
    for (Node node : targets) {
      place.on(
          node,
          () -> twins.claim(creation, node, uuid).ifPresent(claim -> claims.put(node, claim)));
    }
    requireOwnPaths(place, claims);
    Optional<EngineCall> engine = creation.replicatedEngine();
    String sql = engine.map(EngineCall::plainStatement).orElse(creation.tokens().sql());
    for (Node node : targets) {
      PlainTwins.Claim claim = claims.get(node);
      place.on(node, () -> node.send(sql));
      if (claim != null) {
        place.on(node, () -> twins.add(creation, node, claim));
      }
    }
    if (!claims.isEmpty()) {
      note(
          place,
          "%s has %s, with %s"
              .formatted(
                  creation.name(),
                  engine
                      .map(call -> call.plainName() + " in place of " + call.name())
                      .orElse("the plain engine of the table that it copies"),
                  PlainTwins.PLAIN_WINDOW));
    }
  }

  private static void requireOwnPaths(Place place, Map<Node, PlainTwins.Claim> claims) {
    Map<String, Node> byPath = new HashMap<>();
    claims.forEach(
        (node, claim) -> {
          Node other = byPath.put(claim.path(), node);
          if (other != null) {
            throw place.refusal(
                "The Keeper path %s is the same on %s and %s, so they would be replicas and share their rows. That needs Keeper. Put {shard} in the path%s"
                    .formatted(claim.pattern(), other, node, KeeperLimits.USE_KEEPER));
          }
        });
  }

  private synchronized void note(Place place, String what) {
    String replacement = place + ": " + what;
    if (replacements.add(replacement)) {
      LOG.info("No Keeper: {}", replacement);
    }
  }
}
