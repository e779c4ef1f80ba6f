package dev.shardwise.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DemoIT {
  private final ByteArrayOutputStream printed = new ByteArrayOutputStream();

  private int run(String arguments) throws Exception {
    PrintStream out = new PrintStream(printed, true, UTF_8);
    return Demo.run(List.of(arguments.split(" ")), out, out);
  }

  @Test
  void showsTheRefusalTheFanOutAndTheWrongRowsBesideShardwise() throws Exception {
    int exit = run("--shards 3");

    assertThat(printed.toString(UTF_8).replaceAll(" +", " "))
        .containsSubsequence(
            "A JOIN",
            "plain driver - refused with error 288",
            "distributed_product_mode=allow 12 5000",
            "GLOBAL by hand 6 5000",
            "Shardwise 3 5000",
            "score_l",
            "colocate:",
            "An IN",
            "Shardwise 6 ",
            "GLOBAL IN",
            "broadcast:",
            "A RIGHT JOIN",
            "(one node gives 5005)",
            "GLOBAL by hand 6 5015 WRONG",
            "Shardwise 6 5005\n",
            "gather:");
    assertThat(exit).isZero();
  }

  @Test
  @Timeout(180)
  void aKeptClusterTakesTheDdlThatItPrintsOnEveryNode() throws Exception {
    FutureTask<Integer> result = new FutureTask<>(() -> run("--keep --shards 2"));
    Thread demo = new Thread(result);
    demo.start();
    try {
      while (demo.isAlive() && !printed.toString(UTF_8).endsWith("done\n")) {
        Thread.sleep(100);
      }
      String text = printed.toString(UTF_8);
      List<String> nodes = found("(?m)^  http://(\\S+)  node \\d$", text);
      assertThat(nodes).as(text).hasSize(2);
      assertThat(found("(jdbc:shardwise:.*)", text)).containsExactly(url(nodes.get(0)));

      Process shell =
          new ProcessBuilder("sh", "-e", "-c", text.substring(text.indexOf("  for node in")))
              .redirectErrorStream(true)
              .start();

      assertThat(shell.getInputStream()).isEmpty();
      assertThat(shell.waitFor()).isZero();
      for (String node : nodes) {
        try (Connection connection = DriverManager.getConnection(url(node));
            Statement statement = connection.createStatement()) {
          statement.execute("INSERT INTO note VALUES (1, 'odd'), (2, 'even')");
          try (ResultSet rows = statement.executeQuery("SELECT uniqExact(id) FROM note_l")) {
            assertThat(rows.next()).isTrue();
            assertThat(rows.getInt(1)).isEqualTo(1);
          }
        }
      }
    } finally {
      demo.interrupt();
      demo.join();
    }
  }

  private static String url(String hostAndPort) {
    return "jdbc:shardwise:clickhouse://" + hostAndPort + "/school";
  }

  private static List<String> found(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().map(match -> match.group(1)).toList();
  }

  @ParameterizedTest
  @CsvSource({
    "--shards 1, from 2 to 16",
    "--shards 17, from 2 to 16",
    "--shards four, not 'four'",
    "--shards, not ''",
    "--kep, Unknown argument: --kep"
  })
  void refusesBadArguments(String arguments, String message) throws Exception {
    assertThat(run(arguments)).isEqualTo(2);
    assertThat(printed.toString(UTF_8)).contains(message, "Usage:");
  }
}
