package dev.shardwise.lint.liquibase;

import dev.shardwise.lint.text.InputException;
import dev.shardwise.lint.text.RawFile;
import dev.shardwise.lint.text.SourceFile;
import dev.shardwise.lint.text.Workspace;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Finds and opens the files that a changelog names.
 *
 * @param master the changelog that was given
 */
record ChangelogFiles(Workspace workspace, Path master) {

  /** The file that an attribute names, if it is there. */
  Optional<Path> file(Attributes attributes, String attribute) {
    return find(attributes, attribute, Files::isRegularFile);
  }

  /** The changelogs of an {@code includeAll}, in the order of the characters of their paths. */
  List<Path> all(Attributes includeAll) {
    Optional<Path> found = find(includeAll, "path", Files::isDirectory);
    if (found.isEmpty()) {
      return List.of();
    }
    Path folder = found.get();
    int minDepth = includeAll.number("minDepth", 0);
    int maxDepth = Math.max(0, includeAll.number("maxDepth", Integer.MAX_VALUE));
    String ending = includeAll.text("endsWithFilter").orElse("").strip().toLowerCase(Locale.ROOT);
    try (Stream<Path> files = Files.walk(folder, maxDepth, FileVisitOption.FOLLOW_LINKS)) {
      return files
          .filter(
              file ->
                  Files.isRegularFile(file) && folder.relativize(file).getNameCount() >= minDepth)
          .filter(file -> endsWith(file, ending))
          .filter(file -> Changelog.EXTENSIONS.stream().anyMatch(known -> endsWith(file, known)))
          .sorted(Comparator.comparing(workspace::name))
          .toList();
    } catch (IOException e) {
      throw InputException.of(workspace.name(folder), e);
    } catch (UncheckedIOException e) {
      throw InputException.of(workspace.name(folder), Objects.requireNonNull(e.getCause()));
    }
  }

  private static boolean endsWith(Path file, String ending) {
    return file.toString().toLowerCase(Locale.ROOT).endsWith(ending);
  }

  private Optional<Path> find(Attributes attributes, String attribute, Predicate<Path> exists) {
    String path =
        attributes.required(attribute).replace('\\', '/').replaceFirst("^(classpath\\*?:)?/*", "");
    Stream<Path> bases =
        attributes.flag("relativeToChangelogFile", false)
            ? Stream.of(
                Objects.requireNonNull(attributes.entry().place().file().path()).getParent())
            : searchPath();
    try {
      return bases.map(base -> base.resolve(path).normalize()).filter(exists).findFirst();
    } catch (InvalidPathException e) {
      throw attributes.wrong("has a " + attribute + " that is no path: " + e.getReason());
    }
  }

  /** The class path is not known, but its root is a folder above the master changelog. */
  private Stream<Path> searchPath() {
    return Stream.concat(
        Stream.iterate(master.getParent(), Objects::nonNull, Path::getParent),
        Stream.of(workspace.directory()));
  }

  List<Entry> entries(Path path) {
    RawFile raw = workspace.bytes(path);
    if (Stream.of(".yaml", ".yml", ".json").anyMatch(raw::hasExtension)) {
      return YamlEntry.read(raw.decode(StandardCharsets.UTF_8));
    }
    SourceFile file = raw.decode(workspace.encoding());
    if (file.hasExtension(".xml")) {
      return XmlEntry.read(file);
    }
    return FormattedSql.hasHeader(file)
        ? FormattedSql.read(file)
        : List.of(SqlEntry.wholeFile(file));
  }

  SourceFile sql(Path path, Attributes sqlFile) {
    Charset encoding;
    try {
      encoding = sqlFile.text("encoding").map(Charset::forName).orElse(workspace.encoding());
    } catch (IllegalArgumentException e) {
      throw sqlFile.wrong("names an encoding that is not known: " + e.getMessage());
    }
    return workspace.bytes(path).decode(encoding);
  }
}
