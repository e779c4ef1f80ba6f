package dev.shardwise.testkit.backend;

import static dev.shardwise.testkit.backend.Xml.element;
import static dev.shardwise.testkit.backend.Xml.text;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.Network;
import org.testcontainers.utility.DockerImageName;

/** Servers as containers on one network, with one more container for ClickHouse Keeper. */
public final class ContainerServers implements Servers {
  /** The image of the nodes, unless the user names another. */
  public static final String OFFICIAL_IMAGE = "clickhouse/clickhouse-server:26.7.5.10";

  private static final String KEEPER_HOST = "keeper";
  private static final int KEEPER_PORT = 9181;
  private static final int RAFT_PORT = 9234;

  private final Network network = Network.newNetwork();
  private final List<ContainerServer> servers = new ArrayList<>();
  private final Optional<ContainerServer> keeper;

  /** Starts nothing yet. */
  public ContainerServers(int count, String imageName, boolean withKeeper) {
    DockerImageName image =
        DockerImageName.parse(imageName).asCompatibleSubstituteFor("clickhouse/clickhouse-server");
    for (int number = 1; number <= count; number++) {
      servers.add(
          new ContainerServer(image, network, "node" + number, withKeeper ? keeperClient() : ""));
    }
    // A server with Keeper inside needs no second image, and is up while any node is down.
    keeper =
        withKeeper
            ? Optional.of(new ContainerServer(image, network, KEEPER_HOST, keeperServer()))
            : Optional.empty();
  }

  /** Whether Testcontainers finds a Docker engine. */
  public static boolean dockerAnswers() {
    return DockerClientFactory.instance().isDockerAvailable();
  }

  private static String keeperClient() {
    return element(
            "zookeeper", element("node", text("host", KEEPER_HOST), text("port", KEEPER_PORT)))
        + element("distributed_ddl", text("path", "/clickhouse/task_queue/ddl"));
  }

  private static String keeperServer() {
    return element(
        "keeper_server",
        text("tcp_port", KEEPER_PORT),
        text("server_id", 1),
        text("log_storage_path", "/var/lib/clickhouse/coordination/log"),
        text("snapshot_storage_path", "/var/lib/clickhouse/coordination/snapshots"),
        element("coordination_settings", text("force_sync", false)),
        element(
            "raft_configuration",
            element(
                "server", text("id", 1), text("hostname", "localhost"), text("port", RAFT_PORT))));
  }

  @Override
  public List<? extends Server> all() {
    return servers;
  }

  @Override
  public Optional<? extends Server> keeper() {
    return keeper;
  }

  @Override
  public void close() {
    try (network) {
      servers.forEach(ContainerServer::remove);
      keeper.ifPresent(ContainerServer::remove);
    }
  }
}
