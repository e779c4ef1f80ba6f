package dev.shardwise.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import org.junit.jupiter.api.Test;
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
