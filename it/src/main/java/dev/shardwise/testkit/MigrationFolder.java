package dev.shardwise.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.classgraph.ClassGraph;
import io.github.classgraph.Resource;
import io.github.classgraph.ScanResult;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** The SQL files of a folder and its subfolders, and the {@code .conf} files beside them. */
final class MigrationFolder {
  private static final String SQL = ".sql";
  private static final String CONF = ".conf";

  private final String name;
  private final Map<String, File> files = new TreeMap<>();

  /** Decoded when it is used, so that a file that never runs cannot stop the others. */
  static final class File {
    private final String path;
    private final String name;
    private final byte[] bytes;

    private File(String path, String name, byte[] bytes) {
      this.path = path;
      this.name = name;
      this.bytes = bytes;
    }

    String path() {
      return path;
    }

    String name() {
      return name;
    }

    String text() {
      try {
        String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        // A string of several lines then holds the same value, however git checked the file out.
        return text.replaceFirst("^\uFEFF", "").replace("\r\n", "\n");
      } catch (CharacterCodingException e) {
        throw new ClusterException(path + " is not in UTF-8", e);
      }
    }
  }

  private MigrationFolder(String name) {
    this.name = name;
  }

  static MigrationFolder onDisk(Path root) {
    if (!Files.isDirectory(root)) {
      throw new ClusterException("There is no folder " + root.toAbsolutePath());
    }
    MigrationFolder folder = new MigrationFolder(root.toString());
    try (Stream<Path> paths = Files.walk(root, FileVisitOption.FOLLOW_LINKS)) {
      for (Path path : paths.filter(Files::isRegularFile).toList()) {
        if (isWanted(path.toString()) && !isHidden(root.relativize(path))) {
          folder.add(path.toString(), path.getFileName().toString(), Files.readAllBytes(path));
        }
      }
    } catch (IOException | UncheckedIOException e) {
      throw new ClusterException("Cannot read the migrations in " + root + ": " + e, e);
    }
    return folder;
  }

  static MigrationFolder onClassPath(String root) {
    MigrationFolder folder = new MigrationFolder(root);
    try (ScanResult scan = new ClassGraph().acceptPaths(root).scan()) {
      if (scan.getAllResources().isEmpty()) {
        throw new ClusterException("The folder " + root + " is not on the class path");
      }
      for (Resource resource : scan.getAllResources()) {
        String path = resource.getPath();
        if (isWanted(path)) {
          folder.add(path, path.substring(path.lastIndexOf('/') + 1), resource.load());
        }
      }
    } catch (IOException e) {
      throw new ClusterException("Cannot read the migrations in " + root + ": " + e, e);
    }
    return folder;
  }

  /** Of two resources with one path, the first on the class path hides the other. */
  private void add(String path, String fileName, byte[] bytes) {
    files.putIfAbsent(path, new File(path, fileName, bytes));
  }

  private static boolean isWanted(String path) {
    return endsWith(path, SQL) || endsWith(path, SQL + CONF);
  }

  private static boolean endsWith(String path, String suffix) {
    return path.toLowerCase(Locale.ROOT).endsWith(suffix);
  }

  private static boolean isHidden(Path relative) {
    return StreamSupport.stream(relative.spliterator(), false)
        .anyMatch(part -> part.toString().startsWith("."));
  }

  String name() {
    return name;
  }

  List<File> sqlFiles() {
    return files.values().stream().filter(file -> endsWith(file.path(), SQL)).toList();
  }

  /** Whether its {@code .conf} file, if it has one, leaves Flyway's placeholders on. */
  boolean hasPlaceholders(File sql) {
    File conf = files.get(sql.path() + CONF);
    if (conf == null) {
      return true;
    }
    Properties options = new Properties();
    try {
      options.load(new StringReader(conf.text()));
    } catch (IOException | IllegalArgumentException e) {
      throw new ClusterException("Cannot read " + conf.path() + ": " + e, e);
    }
    for (String option : options.stringPropertyNames()) {
      // ClickHouse runs no DDL in a transaction, so executeInTransaction changes nothing.
      if (!option.equals("placeholderReplacement") && !option.equals("executeInTransaction")) {
        throw new ClusterException(conf.path() + ": the kit cannot follow the option " + option);
      }
    }
    return Boolean.parseBoolean(options.getProperty("placeholderReplacement", "true").strip());
  }
}
