package dev.shardwise.testkit.backend;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** With a script in place of npm, which hands over a tiny package. */
class EngineCacheTest {
  private final ByteArrayOutputStream progress = new ByteArrayOutputStream();
  @TempDir Path directory;
  private String checksum;

  @BeforeEach
  void makeAPackage() throws Exception {
    Files.writeString(
        Files.createDirectory(directory.resolve("package")).resolve("libchdb.so"), "engine");
    new ProcessBuilder("tar", "-czf", "chdb-lib-1.tgz", "package")
        .directory(directory.toFile())
        .start()
        .waitFor();
    checksum = EngineCache.sha256(directory.resolve("chdb-lib-1.tgz"));
    npm("echo called >> \"$here/calls\"; cp \"$here/chdb-lib-1.tgz\" .");
  }

  private void npm(String body) throws IOException {
    Path script = directory.resolve("npm");
    Files.writeString(script, "#!/bin/sh\nhere=$(dirname \"$0\")\n" + body + "\n");
    assertThat(script.toFile().setExecutable(true)).isTrue();
  }

  private Path library(String pinned) {
    return new EngineCache(
            new EnginePackage("lib", "1", pinned),
            directory.resolve("cache"),
            directory.resolve("npm").toString(),
            new PrintStream(progress, true, UTF_8))
        .library();
  }

  @Test
  void fetchesOnceForManyCallersAndShowsProgress() {
    List<CompletableFuture<Path>> callers =
        Stream.generate(
                () ->
                    CompletableFuture.supplyAsync(
                        () -> library(checksum), work -> new Thread(work).start()))
            .limit(4)
            .toList();

    callers.forEach(caller -> assertThat(caller.join()).hasContent("engine"));
    assertThat(directory.resolve("calls")).hasContent("called");
    assertThat(progress.toString(UTF_8)).containsSubsequence("@chdb/lib@1", "downloading", "done");
  }

  @Test
  void keepsNothingThatHasAnotherChecksum() {
    assertThatThrownBy(() -> library("00")).hasMessageContainingAll(checksum, "00 is pinned");
    assertThat(directory.resolve("cache/chdb-lib-1").toFile().list()).containsExactly("lock");
  }

  @Test
  void showsWhyNpmFailed() throws IOException {
    npm("echo no network; exit 1");

    assertThatThrownBy(() -> library(checksum)).hasMessageContaining("no network");
  }

  @Test
  void saysWhatToInstallWithoutNpm() throws IOException {
    Files.delete(directory.resolve("npm"));

    assertThatThrownBy(() -> library(checksum)).hasMessageContaining("Install Docker, or else npm");
  }

  @Test
  void saysWhatToInstallOnAnotherSystem() {
    assertThatThrownBy(() -> EnginePackage.of("Mac OS X", "aarch64"))
        .hasMessageContainingAll("Mac OS X", "Docker");
  }
}
