package dev.shardwise.it.driver;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** For a class path that the other tests must not share. */
final class Jvm {
  private Jvm() {}

  /** Runs a JVM to a good end, and returns all that it prints. */
  static List<String> run(Path home, List<String> classPath, List<String> arguments)
      throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Duser.language=en",
                "-Duser.home=" + home,
                "-Dorg.slf4j.simpleLogger.log.dev.shardwise=info",
                "-cp",
                home + File.pathSeparator + String.join(File.pathSeparator, classPath)));
    command.addAll(arguments);
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    List<String> output = process.inputReader().lines().toList();
    assertThat(process.waitFor()).as(String.join("\n", output)).isZero();
    return output;
  }
}
