package dev.shardwise.lint.schema;

import dev.shardwise.lint.liquibase.Changelog;
import dev.shardwise.lint.text.FileFinder;
import dev.shardwise.lint.text.InputException;
import dev.shardwise.lint.text.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * Picks the files of a folder to read: its SQL and changelogs, less those that a changelog names.
 */
record SchemaFolder(Workspace workspace, Map<String, String> macros) {

  List<Path> files(Path folder) {
    List<Path> found =
        new FileFinder(workspace, Changelog.EXTENSIONS, List.of())
                .find(
                    folder,
                    problem -> {
                      throw problem;
                    })
                .stream()
                .filter(file -> isSql(file) || isChangelog(file))
                .toList();
    Set<Path> parts = new HashSet<>();
    // A master lies above its parts more often than not, and then each is opened once.
    for (Path file : found.stream().sorted(Comparator.comparing(Path::getNameCount)).toList()) {
      if (!isSql(file) && !parts.contains(file)) {
        parts.addAll(partsOf(file));
      }
    }
    return MigrationOrder.of(found.stream().filter(file -> !parts.contains(file)).toList());
  }

  private Set<Path> partsOf(Path file) {
    Changelog changelog = new Changelog(workspace, file, macros, warning -> {});
    try {
      changelog.read();
      return changelog.parts();
    } catch (InputException e) {
      // It may need its master's properties. If it has no master, reading it reports this.
      return changelog.parts();
    }
  }

  /** Beside migrations there may be data of any size. */
  private boolean isChangelog(Path file) {
    return Files.isRegularFile(file)
        && file.toFile().length() <= Workspace.MAX_BYTES
        && Changelog.isStructured(workspace.bytes(file));
  }

  private static boolean isSql(Path file) {
    return file.toString().toLowerCase(Locale.ROOT).endsWith(".sql");
  }
}
