package dev.shardwise.lint.command;

import static java.util.Objects.requireNonNull;

import dev.shardwise.lint.source.Sources;
import dev.shardwise.lint.text.FileFinder;
import dev.shardwise.lint.text.InputException;
import dev.shardwise.lint.text.Problems;
import dev.shardwise.lint.text.SourceFile;
import dev.shardwise.lint.text.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads the files that the paths of a call stand for. */
final class Inputs {
  static final Path STANDARD_INPUT = Path.of("-");

  private Inputs() {}

  /** A path that yields no file is a problem, so that a typing mistake cannot pass a build. */
  static List<SourceFile> read(
      List<Path> paths, List<String> excludes, Workspace workspace, Problems problems) {
    FileFinder finder = new FileFinder(workspace, Sources.EXTENSIONS, excludes);
    Map<Path, SourceFile> files = new LinkedHashMap<>();
    for (Path path : paths) {
      int known = problems.messages().size();
      List<Path> found = finder.find(path, problems::add);
      List<SourceFile> read =
          problems.attemptEach(found, file -> read(file, workspace)).stream()
              .flatMap(Optional::stream)
              .toList();
      read.forEach(file -> files.putIfAbsent(identity(requireNonNull(file.path())), file));
      // Build tools pass each changed file by name, and some of those are not for us.
      boolean isFile = Files.isRegularFile(workspace.resolve(path));
      boolean isStrayPipe = FileFinder.isStrayPipe(workspace.resolve(path), Sources.EXTENSIONS);
      boolean passedOver = (isFile || isStrayPipe) && paths.size() > 1;
      if (read.isEmpty() && !passedOver && problems.messages().size() == known) {
        String cause =
            isFile && !found.isEmpty()
                ? "not a MyBatis mapper, as it has no <mapper> element"
                : isStrayPipe ? "not a regular file" : nothingFound(excludes);
        problems.add(new InputException(workspace.name(path) + ": " + cause));
      }
    }
    if (files.isEmpty() && problems.messages().isEmpty()) {
      problems.add(new InputException(nothingFound(excludes)));
    }
    return List.copyOf(files.values());
  }

  private static Optional<SourceFile> read(Path path, Workspace workspace) {
    return Optional.of(workspace.bytes(path))
        .filter(Sources::accepts)
        .map(file -> file.decode(workspace.encoding()));
  }

  private static String nothingFound(List<String> excludes) {
    return "no .sql file, MyBatis mapper or .java file was found"
        + (excludes.isEmpty() ? "" : " that is not excluded");
  }

  /** A file that is reached through a link as well is still one file. */
  private static Path identity(Path path) {
    try {
      return path.toRealPath();
    } catch (IOException e) {
      return path;
    }
  }
}
