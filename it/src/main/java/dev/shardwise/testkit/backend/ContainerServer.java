package dev.shardwise.testkit.backend;

import static dev.shardwise.testkit.backend.Xml.element;
import static dev.shardwise.testkit.backend.Xml.text;

import com.github.dockerjava.api.command.CreateContainerCmd;
import com.github.dockerjava.api.model.ExposedPort;
import com.github.dockerjava.api.model.PortBinding;
import com.github.dockerjava.api.model.Ports;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import org.testcontainers.clickhouse.ClickHouseContainer;
import org.testcontainers.containers.Network;
import org.testcontainers.images.builder.Transferable;
import org.testcontainers.utility.DockerImageName;

/** A server in a container, which is stopped and started in place so that its data lasts. */
final class ContainerServer implements Server {
  private static final int HTTP_PORT = 8123;
  private static final int NATIVE_PORT = 9000;
  private static final int STOP_SECONDS = 20;

  private final ClickHouseContainer container;
  private final String host;
  private final String ownConfig;
  private int publishedPort;

  ContainerServer(DockerImageName image, Network network, String host, String config) {
    this.host = host;
    this.ownConfig =
        config
            + text("interserver_http_host", host)
            // A container may come back from a restart with another address.
            + text("disable_internal_dns_cache", 1)
            + element("logger", text("level", "warning"), text("console", 1));
    this.container =
        new BareContainer(image)
            .withNetwork(network)
            .withNetworkAliases(host)
            .withExposedPorts(HTTP_PORT)
            .withCreateContainerCmdModifier(this::publish);
  }

  /** Docker would pick another port at each restart, so the kit picks one. */
  private void publish(CreateContainerCmd command) {
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      publishedPort = free.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot find a free port", e);
    }
    // The user default has no password, so the port is for this machine alone where it can be.
    Ports.Binding binding =
        container.getHost().equals("localhost")
            ? Ports.Binding.bindIpAndPort("127.0.0.1", publishedPort)
            : Ports.Binding.bindPort(publishedPort);
    Objects.requireNonNull(command.withHostName(host).getHostConfig())
        .withPortBindings(new PortBinding(binding, ExposedPort.tcp(HTTP_PORT)));
  }

  @Override
  public InetSocketAddress peerAddress() {
    return InetSocketAddress.createUnresolved(host, NATIVE_PORT);
  }

  @Override
  public URI httpUri() {
    return URI.create("http://" + container.getHost() + ":" + publishedPort);
  }

  @Override
  public void launch(String config, String users) {
    if (container.getContainerId() != null) {
      container.getDockerClient().startContainerCmd(container.getContainerId()).exec();
      return;
    }
    add("config.d", element("clickhouse", ownConfig, config));
    add("users.d", users);
    container.start();
  }

  private void add(String directory, String xml) {
    container.withCopyToContainer(
        Transferable.of(xml.getBytes(StandardCharsets.UTF_8)),
        "/etc/clickhouse-server/" + directory + "/shardwise.xml");
  }

  @Override
  public boolean isAlive() {
    return container.isRunning();
  }

  @Override
  public void stop() {
    if (isAlive()) {
      container
          .getDockerClient()
          .stopContainerCmd(container.getContainerId())
          .withTimeout(STOP_SECONDS)
          .exec();
    }
  }

  @Override
  public void kill() {
    if (isAlive()) {
      container.getDockerClient().killContainerCmd(container.getContainerId()).exec();
    }
  }

  @Override
  public String log() {
    return container.getLogs();
  }

  void remove() {
    container.stop();
  }

  /** Takes its users from the kit's files alone, and leaves the waiting to the kit. */
  private static final class BareContainer extends ClickHouseContainer {
    BareContainer(DockerImageName image) {
      super(image);
    }

    @Override
    protected void configure() {
      withEnv("CLICKHOUSE_SKIP_USER_SETUP", "1");
    }

    @Override
    protected void waitUntilContainerStarted() {}
  }
}
