package dev.shardwise.testkit.backend;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Path;

/**
 * The entry point of the image that .ci/images/embedded makes, for machines that cannot pull the
 * official one: the embedded engine, behind relays on the container's own address.
 */
final class StandInServer {
  private StandInServer() {}

  public static void main(String[] arguments) throws IOException {
    // The engine is still running then, and must not see the C library's exit handlers.
    Runtime.getRuntime().addShutdownHook(new Thread(() -> Runtime.getRuntime().halt(0)));
    for (int port : new int[] {8123, 9000}) {
      relay(port);
    }
    EmbeddedServer.forgetSystemTables(Path.of("/var/lib/clickhouse"));
    EngineMain.main(
        new String[] {
          "/opt/libchdb.so",
          "clickhouse",
          "--config-file=/etc/clickhouse-server/config.xml",
          "--log-level=error",
          "--queries-file",
          "/etc/clickhouse-server/start.sql",
          "/opt/never-written"
        });
  }

  private static Relay relay(int port) throws IOException {
    return new Relay(
        new ServerSocket(port, 1024, InetAddress.getLocalHost()),
        new InetSocketAddress("127.0.0.2", port),
        Link.LOOPBACK);
  }
}
