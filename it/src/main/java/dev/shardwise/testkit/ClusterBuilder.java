package dev.shardwise.testkit;

import dev.shardwise.testkit.backend.Link;
import dev.shardwise.testkit.backend.Xml;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Describes a cluster. Nodes are counted from 1, shard by shard: with two replicas, nodes 1 and 2
 * hold the first shard.
 */
public final class ClusterBuilder {
  private static final int MAX_NODES = 32;

  private final Map<String, List<Shard>> otherClusters = new LinkedHashMap<>();
  private final Map<String, List<String>> defaultDatabases = new HashMap<>();
  private final Map<String, String> macros = new LinkedHashMap<>();
  private final Map<String, String> settings = new LinkedHashMap<>();
  private final Map<String, User> users = new LinkedHashMap<>();
  // By the database, which a later call may name and a placeholder may hold.
  private final List<Function<String, List<ClusterSpec.Step>>> steps = new ArrayList<>();
  private String name = "main";
  private String database = "default";
  private int shards = 2;
  private int replicas = 1;
  private List<Integer> weights = List.of();
  private boolean internalReplication;
  private boolean keeper = true;
  private @Nullable Backend backend;
  private @Nullable String image;
  private Link link = Link.LOOPBACK;

  ClusterBuilder() {}

  /** The cluster's name in {@code remote_servers}. The default is {@code main}. */
  public ClusterBuilder name(String name) {
    this.name = Xml.requireName("cluster", name);
    return this;
  }

  /** How many shards it has. The default is 2. */
  public ClusterBuilder shards(int shards) {
    this.shards = atLeastOne("shard", shards);
    return this;
  }

  /** How many nodes hold each shard. The default is 1. */
  public ClusterBuilder replicas(int replicas) {
    this.replicas = atLeastOne("replica", replicas);
    return this;
  }

  /** A weight for each shard. By default all are 1. */
  public ClusterBuilder weights(int... weights) {
    this.weights = Arrays.stream(weights).boxed().toList();
    return this;
  }

  /**
   * Whether a Distributed table writes to one replica and leaves the rest to a Replicated engine.
   * By default it writes to every replica, which suits plain MergeTree tables.
   */
  public ClusterBuilder internalReplication(boolean internalReplication) {
    this.internalReplication = internalReplication;
    return this;
  }

  /**
   * Leaves Keeper out of the Testcontainers back end, which saves a container. Scripts then get the
   * same {@link ShardedCluster#replacements()} as on the embedded back end.
   */
  public ClusterBuilder withoutKeeper() {
    this.keeper = false;
    return this;
  }

  /** One more named cluster, over some of the same nodes. */
  public ClusterBuilder cluster(String name, Shard... shards) {
    atLeastOne("shard", shards.length);
    otherClusters.put(Xml.requireName("cluster", name), List.of(shards));
    return this;
  }

  /** One more named cluster, with a shard on each of these nodes, in this order. */
  public ClusterBuilder cluster(String name, int... nodes) {
    return cluster(name, Arrays.stream(nodes).mapToObj(Shard::on).toArray(Shard[]::new));
  }

  /**
   * The {@code default_database} of each shard's replicas, in the order of the shards, for a
   * cluster that {@link #cluster} has named.
   */
  public ClusterBuilder defaultDatabases(String cluster, String... databases) {
    if (otherClusters.getOrDefault(cluster, List.of()).size() != databases.length) {
      throw new IllegalArgumentException(
          "First name a cluster %s with %d shards, one for each database"
              .formatted(cluster, databases.length));
    }
    defaultDatabases.put(cluster, List.of(databases));
    return this;
  }

  /**
   * A macro with one value on every node. Each node already has {@code {cluster}}, {@code {shard}}
   * and {@code {replica}}.
   */
  public ClusterBuilder macro(String name, String value) {
    macros.put(Xml.requireName("macro", name), value);
    return this;
  }

  /** A setting in the default profile, which holds for every user. */
  public ClusterBuilder setting(String name, Object value) {
    settings.put(Xml.requireName("setting", name), value.toString());
    return this;
  }

  /** One more user. The user {@code default} is always there, with no password. */
  public ClusterBuilder user(User user) {
    users.put(user.name(), user);
    return this;
  }

  /**
   * The database that URLs name and scripts run in. The kit creates it on every node, so a script
   * that creates it too needs {@code IF NOT EXISTS}. The default is {@code default}.
   */
  public ClusterBuilder database(String database) {
    if (database.isEmpty()) {
      throw new IllegalArgumentException("The name of the database is empty");
    }
    this.database = database;
    return this;
  }

  /** A script to run on each node, such as the schema. Scripts run in the order of these calls. */
  public ClusterBuilder onEveryNode(Script script) {
    steps.add(unused -> List.of(new ClusterSpec.Step(script, true)));
    return this;
  }

  /** A script to run on node 1 alone, such as inserts, or statements with {@code ON CLUSTER}. */
  public ClusterBuilder onFirstNode(Script script) {
    steps.add(unused -> List.of(new ClusterSpec.Step(script, false)));
    return this;
  }

  /** A Flyway folder, whose files run as if Flyway were connected to node 1. */
  public ClusterBuilder migrations(Migrations migrations) {
    steps.add(
        itsDatabase ->
            migrations.scripts(itsDatabase).stream()
                .map(script -> new ClusterSpec.Step(script, false))
                .toList());
    return this;
  }

  /** Forces a back end, whatever the property {@code shardwise.testkit.backend} says. */
  public ClusterBuilder backend(Backend backend) {
    this.backend = backend;
    return this;
  }

  /**
   * The image of the nodes, whatever the property {@code shardwise.testkit.image} says. The cluster
   * then needs Docker, unless the embedded back end is forced.
   */
  public ClusterBuilder image(String image) {
    this.image = image;
    return this;
  }

  /**
   * Slows down what the nodes send one another, to one shared link of that speed and one-way delay.
   * Only the embedded back end can, so this forces it.
   */
  public ClusterBuilder network(long bitsASecond, Duration delay) {
    if (bitsASecond < 1 || delay.isNegative()) {
      throw new IllegalArgumentException(
          "A network needs a positive speed, and a delay of at least 0");
    }
    this.link = new Link(bitsASecond, delay);
    return backend(Backend.EMBEDDED);
  }

  /**
   * Starts the nodes, waits for them and runs the scripts.
   *
   * @throws ClusterException if no back end can be had, a node does not start or a script fails
   */
  public ShardedCluster start() {
    return ShardedCluster.start(spec());
  }

  ClusterSpec spec() {
    if ((long) shards * replicas > MAX_NODES) {
      throw new IllegalArgumentException(
          "%d shards of %d replicas are more than the limit of %d nodes"
              .formatted(shards, replicas, MAX_NODES));
    }
    Map<String, List<Shard>> clusters = new LinkedHashMap<>();
    clusters.put(name, mainShards());
    otherClusters.forEach(
        (other, itsShards) -> {
          requireKnownNodes(other, itsShards);
          if (clusters.put(other, itsShards) != null) {
            throw new IllegalArgumentException("Two clusters are named " + other);
          }
        });
    return new ClusterSpec(
        name,
        shards,
        replicas,
        clusters,
        Map.copyOf(defaultDatabases),
        internalReplication,
        keeper,
        Map.copyOf(macros),
        Map.copyOf(settings),
        List.copyOf(users.values()),
        database,
        steps.stream().flatMap(step -> step.apply(database).stream()).toList(),
        backend,
        image,
        link);
  }

  private List<Shard> mainShards() {
    if (!weights.isEmpty() && weights.size() != shards) {
      throw new IllegalArgumentException(
          "There are %d weights for %d shards".formatted(weights.size(), shards));
    }
    return IntStream.range(0, shards)
        .mapToObj(
            shard ->
                Shard.on(
                        IntStream.rangeClosed(shard * replicas + 1, (shard + 1) * replicas)
                            .toArray())
                    .withWeight(weights.isEmpty() ? 1 : weights.get(shard)))
        .toList();
  }

  private void requireKnownNodes(String cluster, List<Shard> itsShards) {
    for (Shard shard : itsShards) {
      for (int node : shard.nodes()) {
        if (node < 1 || node > shards * replicas) {
          throw new IllegalArgumentException(
              "The cluster %s names node %d, but the nodes are 1 to %d"
                  .formatted(cluster, node, shards * replicas));
        }
      }
    }
  }

  private static int atLeastOne(String what, int count) {
    if (count < 1) {
      throw new IllegalArgumentException("A cluster needs at least one " + what + ", not " + count);
    }
    return count;
  }
}
