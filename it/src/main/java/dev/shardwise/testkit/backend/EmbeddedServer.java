package dev.shardwise.testkit.backend;

import static dev.shardwise.testkit.backend.Xml.element;
import static dev.shardwise.testkit.backend.Xml.text;

import com.sun.jna.Native;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The real engine in a JVM of its own.
 *
 * <p>It listens on 127.0.0.2. Its peers go through a {@link Relay} on 127.0.0.1 with the same port
 * number, so that it still knows itself in a cluster. Both its port numbers stay bound on 127.0.0.1
 * for the cluster's life, which keeps other clusters from picking them.
 */
final class EmbeddedServer implements Server {
  private static final String ENGINE_HOST = "127.0.0.2";
  private static final String RELAY_HOST = "127.0.0.1";
  private static final int STOP_SECONDS = 20;

  private final Path library;
  private final Path directory;
  private final int nativePort;
  private final Relay relay;
  private final Socket httpReservation = new Socket();
  private volatile @Nullable Process process;

  EmbeddedServer(Path library, Path directory, Link link) throws IOException {
    this.library = library;
    this.directory = Files.createDirectories(directory);
    ServerSocket listener = new ServerSocket();
    listener.bind(anyPortOf(RELAY_HOST), 1024);
    nativePort = listener.getLocalPort();
    relay = new Relay(listener, new InetSocketAddress(ENGINE_HOST, nativePort), link);
    httpReservation.bind(anyPortOf(RELAY_HOST));
  }

  private static InetSocketAddress anyPortOf(String address) {
    return new InetSocketAddress(address, 0);
  }

  @Override
  public InetSocketAddress peerAddress() {
    return InetSocketAddress.createUnresolved(RELAY_HOST, nativePort);
  }

  @Override
  public URI httpUri() {
    return URI.create("http://" + ENGINE_HOST + ":" + httpReservation.getLocalPort());
  }

  @Override
  public void launch(String config, String users) {
    try {
      Files.writeString(directory.resolve("users.xml"), users);
      Files.writeString(
          directory.resolve("config.xml"), element("clickhouse", ownConfig(), config));
      Files.writeString(
          directory.resolve("start.sql"), "SYSTEM START LISTEN TCP; SYSTEM START LISTEN HTTP;");
      forgetSystemTables(directory.resolve("data"));
      process =
          new ProcessBuilder(command())
              .directory(directory.toFile())
              .redirectErrorStream(true)
              .redirectOutput(directory.resolve("output.log").toFile())
              .start();
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot start a node in " + directory, e);
    }
  }

  /** The engine does not make system.query_log again where it finds an earlier one. */
  static void forgetSystemTables(Path data) throws IOException {
    for (String trace : List.of("metadata/system", "metadata/system.sql", "data/system")) {
      Directories.delete(data.resolve(trace));
    }
  }

  private String ownConfig() {
    return text("listen_host", ENGINE_HOST)
        + text("tcp_port", nativePort)
        + text("http_port", httpUri().getPort())
        + text("path", directory.resolve("data") + "/")
        + text("users_config", directory.resolve("users.xml"))
        + element("logger", text("console", 1));
  }

  private List<String> command() {
    return List.of(
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "-Xmx32m",
        "-Xss8m",
        "-XX:+UseSerialGC",
        "-XX:TieredStopAtLevel=1",
        "-XX:-UsePerfData",
        "-XX:-CreateCoredumpOnCrash",
        "--enable-native-access=ALL-UNNAMED",
        "-Djna.tmpdir=" + directory,
        "-cp",
        locationOf(EngineMain.class) + File.pathSeparator + locationOf(Native.class),
        EngineMain.class.getName(),
        library.toString(),
        "clickhouse",
        "--config-file=config.xml",
        "--log-level=error",
        // After start.sql it waits for more queries, so it lives until its input closes.
        "--queries-file",
        "start.sql",
        "/dev/stdin");
  }

  private static Path locationOf(Class<?> type) {
    try {
      return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new IllegalStateException("Cannot find the jar of " + type, e);
    }
  }

  @Override
  public boolean isAlive() {
    Process current = process;
    return current != null && current.isAlive();
  }

  @Override
  public void stop() {
    Process current = process;
    if (current == null) {
      return;
    }
    try {
      current.getOutputStream().close();
      current.waitFor(STOP_SECONDS, TimeUnit.SECONDS);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      kill();
    }
  }

  @Override
  public void kill() {
    Process current = process;
    if (current != null) {
      current.destroyForcibly().onExit().join();
    }
  }

  @Override
  public String log() {
    try {
      return new String(
          Files.readAllBytes(directory.resolve("output.log")), StandardCharsets.UTF_8);
    } catch (IOException e) {
      return "(no log: " + e + ")";
    }
  }

  void releasePorts() throws IOException {
    relay.close();
    httpReservation.close();
  }
}
