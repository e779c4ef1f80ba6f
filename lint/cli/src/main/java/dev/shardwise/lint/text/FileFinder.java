package dev.shardwise.lint.text;

import java.io.IOException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileSystems;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.PatternSyntaxException;

/** Finds the files that a path on the command line stands for. */
public final class FileFinder {
  private static final Map<String, List<String>> BUILD_OUTPUT =
      Map.of("target", List.of("pom.xml"), "build", List.of("build.gradle", "build.gradle.kts"));

  private final Workspace workspace;
  private final List<String> extensions;
  private final List<PathMatcher> excluded;

  /**
   * A finder of files with these endings.
   *
   * @param excludes globs, each matched against a path from the working directory and against its
   *     last part
   */
  public FileFinder(Workspace workspace, List<String> extensions, List<String> excludes) {
    this.workspace = workspace;
    this.extensions = extensions;
    this.excluded = excludes.stream().map(FileFinder::glob).toList();
  }

  private static PathMatcher glob(String pattern) {
    try {
      return FileSystems.getDefault().getPathMatcher("glob:" + pattern.replaceAll("^\\./|/$", ""));
    } catch (PatternSyntaxException e) {
      throw new InputException("--exclude " + pattern + ": " + e.getDescription(), e);
    }
  }

  /** A file stands for itself, whatever its ending. The result is in the order of the paths. */
  public List<Path> find(Path given, Consumer<InputException> problems) {
    Path root = workspace.resolve(given);
    if (!Files.isDirectory(root)) {
      return isExcluded(root) || isStrayPipe(root, extensions) ? List.of() : List.of(root);
    }
    List<Path> found = new ArrayList<>();
    try {
      Files.walkFileTree(
          root,
          EnumSet.of(FileVisitOption.FOLLOW_LINKS),
          Integer.MAX_VALUE,
          new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
              return !folder.equals(root) && (isNotSource(folder) || isExcluded(folder))
                  ? FileVisitResult.SKIP_SUBTREE
                  : FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
              if (hasExtension(file, extensions)
                  && !attributes.isOther()
                  && !file.getFileName().toString().startsWith(".")
                  && !isExcluded(file)) {
                found.add(file);
              }
              return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException e) {
              if (!(e instanceof FileSystemLoopException)) {
                problems.accept(InputException.of(workspace.name(file), e));
              }
              return FileVisitResult.CONTINUE;
            }
          });
    } catch (IOException e) {
      problems.accept(InputException.of(workspace.name(root), e));
    }
    Collections.sort(found);
    return found;
  }

  /**
   * Whether it is a pipe or device with a source's ending. Reading what {@code *.sql} has caught
   * would block, while the shell's {@code <(…)} is meant to be read.
   */
  public static boolean isStrayPipe(Path path, List<String> extensions) {
    return Files.exists(path)
        && !Files.isRegularFile(path)
        && !Files.isDirectory(path)
        && hasExtension(path, extensions);
  }

  private static boolean hasExtension(Path file, List<String> extensions) {
    String name = file.getFileName().toString().toLowerCase(Locale.ROOT);
    return extensions.stream().anyMatch(name::endsWith);
  }

  private static boolean isNotSource(Path folder) {
    String name = folder.getFileName().toString();
    return name.startsWith(".")
        || name.equals("node_modules")
        || BUILD_OUTPUT.getOrDefault(name, List.of()).stream()
            .anyMatch(buildFile -> Files.exists(folder.resolveSibling(buildFile)));
  }

  private boolean isExcluded(Path path) {
    Path directory = workspace.directory();
    Path fromHere = path.startsWith(directory) ? directory.relativize(path) : path;
    return excluded.stream()
        .anyMatch(glob -> glob.matches(path.getFileName()) || glob.matches(fromHere));
  }
}
