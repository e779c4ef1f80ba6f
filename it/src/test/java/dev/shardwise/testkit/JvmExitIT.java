package dev.shardwise.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A JVM of its own starts a cluster, and ends without closing it. */
class JvmExitIT {
  @TempDir Path temporary;

  static final class Careless {
    public static void main(String[] arguments) throws IOException {
      ShardedCluster cluster =
          ShardedCluster.builder()
              .shards(1)
              .withoutKeeper()
              .backend(Backend.valueOf(arguments[0]))
              .start();
      System.out.println(cluster.node(1).httpUri());
      System.in.read();
    }

    private Careless() {}
  }

  private Process start() throws IOException {
    return new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-Djava.io.tmpdir=" + temporary,
            "-cp",
            System.getProperty("java.class.path"),
            Careless.class.getName(),
            BackendChoice.of(ShardedCluster.builder().spec()).name())
        .redirectError(ProcessBuilder.Redirect.DISCARD)
        .start();
  }

  private static URI nodeOf(Process jvm) throws IOException {
    URI node = URI.create(jvm.inputReader(UTF_8).readLine());
    assertThat(Http.answers(node)).isTrue();
    return node;
  }

  @Test
  void aJvmThatExitsLeavesNoNodeAndNoFiles() throws Exception {
    Process jvm = start();
    URI node = nodeOf(jvm);

    jvm.getOutputStream().close();

    assertThat(jvm.waitFor()).isZero();
    assertThat(Http.answers(node)).isFalse();
    assertThat(temporary).isDirectoryNotContaining("glob:**/shardwise-cluster-*");
  }

  /** Containers are then removed by Testcontainers' reaper, which is an image of its own. */
  @Test
  void aJvmThatIsKilledLeavesNoNode() throws Exception {
    Process jvm = start();
    URI node = nodeOf(jvm);

    jvm.destroyForcibly();

    assertThat(Polling.await(Duration.ofMinutes(1), () -> !Http.answers(node))).isTrue();
  }
}
