package dev.shardwise.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.testcontainers.dockerclient.DockerClientProviderStrategy;

/**
 * Which releases of Testcontainers get past Docker 29's least API version. The daemon is a stand-in
 * that answers only the first questions, and refuses an older version as Docker 29.0 does.
 */
class DockerApiIT {
  private static final int LEAST_MINOR = 44;
  private static final Pattern VERSION = Pattern.compile("^/v1\\.(\\d+)/");

  private final Set<Integer> asked = new ConcurrentSkipListSet<>();

  @TempDir Path home;

  static final class Client {
    public static void main(String[] arguments) {
      // With no strategy of its own to try, it asks DOCKER_HOST and no socket of this machine.
      DockerClientProviderStrategy.getFirstValidStrategy(List.of());
      System.exit(0);
    }

    private Client() {}
  }

  @ParameterizedTest
  @CsvSource({
    "target/testcontainers-1.21.3.jar, 32, false",
    "target/testcontainers-1.21.4.jar, 44, true",
    ", 44, true"
  })
  void aReleaseConnectsIfItAsksForANewEnoughApi(Path inPlaceOfOurs, int minor, boolean connects)
      throws Exception {
    String classPath = System.getProperty("java.class.path");
    if (inPlaceOfOurs != null) {
      assertThat(inPlaceOfOurs).exists();
      classPath = inPlaceOfOurs + File.pathSeparator + classPath;
    }
    HttpServer daemon =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    daemon.createContext("/", this::answer);
    daemon.start();
    try {
      ProcessBuilder builder =
          new ProcessBuilder(
                  Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                  "-XX:TieredStopAtLevel=1",
                  "-Duser.home=" + home,
                  "-cp",
                  classPath,
                  Client.class.getName())
              .redirectErrorStream(true);
      builder.environment().clear();
      builder.environment().put("DOCKER_HOST", "tcp://127.0.0.1:" + daemon.getAddress().getPort());
      Process client = builder.start();
      String output = new String(client.getInputStream().readAllBytes(), UTF_8);

      assertThat(client.waitFor() == 0).as(output).isEqualTo(connects);
      assertThat(asked).as(output).containsExactly(minor);
    } finally {
      daemon.stop(0);
    }
  }

  private void answer(HttpExchange exchange) throws IOException {
    Matcher version = VERSION.matcher(exchange.getRequestURI().getPath());
    boolean tooOld = false;
    if (version.find()) {
      int minor = Integer.parseInt(version.group(1));
      asked.add(minor);
      tooOld = minor < LEAST_MINOR;
    }
    byte[] body =
        (tooOld ? "{\"message\":\"client version is too old\"}" : "{\"OSType\":\"linux\"}")
            .getBytes(UTF_8);
    try (exchange) {
      exchange.getResponseHeaders().set("Content-Type", "application/json");
      exchange.sendResponseHeaders(tooOld ? 400 : 200, body.length);
      exchange.getResponseBody().write(body);
    }
  }
}
