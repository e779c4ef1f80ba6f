package dev.shardwise.maven;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A local Maven repository with this build's artifacts. Every other group is a link into the real
 * one, so that nothing is copied, and nothing of ours is installed there.
 */
final class ScratchRepository {
  static final String VERSION = System.getProperty("shardwise.version");

  private static final Path ROOT = Path.of("../..");
  private static final Map<String, String> MODULES =
      Map.of(
          "shardwise", ".",
          "shardwise-rewriter", "rewriter",
          "shardwise-driver", "driver",
          "shardwise-cli", "lint/cli",
          "shardwise-maven-plugin", "lint/maven-plugin");

  private ScratchRepository() {}

  static Path create(Path repository) throws IOException {
    Path real = Path.of(System.getProperty("localRepository"));
    linkAllBut("dev", real, repository);
    if (Files.exists(real.resolve("dev"))) {
      linkAllBut("shardwise", real.resolve("dev"), repository.resolve("dev"));
    }
    for (Map.Entry<String, String> module : MODULES.entrySet()) {
      Path source = ROOT.resolve(module.getValue());
      Path folder = repository.resolve("dev/shardwise/" + module.getKey() + "/" + VERSION);
      String name = module.getKey() + "-" + VERSION;
      Files.createDirectories(folder);
      Files.copy(source.resolve("pom.xml"), folder.resolve(name + ".pom"));
      if (!module.getValue().equals(".")) {
        Files.copy(source.resolve("target/" + name + ".jar"), folder.resolve(name + ".jar"));
      }
    }
    return repository;
  }

  /** JUnit warns of each link that leaves a temporary folder, when it cleans up. */
  static void unlink(Path repository) throws IOException {
    try (Stream<Path> entries = Files.walk(repository, 2)) {
      for (Path link : entries.filter(Files::isSymbolicLink).toList()) {
        Files.delete(link);
      }
    }
  }

  private static void linkAllBut(String left, Path from, Path to) throws IOException {
    Files.createDirectories(to);
    try (Stream<Path> entries = Files.list(from)) {
      for (Path entry : entries.filter(path -> !path.endsWith(left)).toList()) {
        Files.createSymbolicLink(to.resolve(entry.getFileName()), entry);
      }
    }
  }
}
