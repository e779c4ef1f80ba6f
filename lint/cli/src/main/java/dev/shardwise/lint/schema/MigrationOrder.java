package dev.shardwise.lint.schema;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The order in which Flyway builds a new database: the latest baseline, the later versions, then
 * the repeatable migrations. Files with other names come first, by the numbers in their paths.
 */
final class MigrationOrder {
  private static final Pattern FLYWAY =
      Pattern.compile("(?i)(?:([VBU])(\\d+(?:[._]\\d+)*)|R)(?:__(.*))?\\.sql");
  private static final Pattern DIGITS = Pattern.compile("\\d+");
  private static final int DIGITS_WIDTH = 32;

  private MigrationOrder() {}

  private enum Kind {
    OTHER,
    BASELINE,
    VERSIONED,
    REPEATABLE,
    UNDO
  }

  private record Migration(Path path, Kind kind, String order) {}

  static List<Path> of(List<Path> files) {
    if (files.size() == 1) {
      return files;
    }
    List<Migration> all = files.stream().map(MigrationOrder::classify).toList();
    String baseline =
        all.stream()
            .filter(migration -> migration.kind == Kind.BASELINE)
            .map(Migration::order)
            .max(Comparator.naturalOrder())
            .orElse("");
    return all.stream()
        .filter(
            migration ->
                switch (migration.kind) {
                  case OTHER, REPEATABLE -> true;
                  case BASELINE -> migration.order.equals(baseline);
                  case VERSIONED -> migration.order.compareTo(baseline) > 0;
                  case UNDO -> false;
                })
        .sorted(Comparator.comparing(Migration::kind).thenComparing(Migration::order))
        .map(Migration::path)
        .toList();
  }

  /** The same for a migration and the file that undoes it. */
  static String sharedWithUndo(Path path) {
    Matcher flyway = FLYWAY.matcher(path.getFileName().toString());
    return flyway.matches() && flyway.group(2) != null
        ? path.resolveSibling(flyway.group(2)).toString()
        : path.toString().replaceFirst("(?i)\\.(up|down)\\.sql$", "");
  }

  private static Migration classify(Path path) {
    String name = path.getFileName().toString();
    Matcher flyway = FLYWAY.matcher(name);
    if (!flyway.matches()) {
      boolean undo = name.toLowerCase(Locale.ROOT).endsWith(".down.sql");
      return new Migration(path, undo ? Kind.UNDO : Kind.OTHER, padded(path.toString()));
    }
    if (flyway.group(1) == null) {
      return new Migration(
          path, Kind.REPEATABLE, String.valueOf(flyway.group(3)).replace('_', ' '));
    }
    Kind kind =
        switch (flyway.group(1).toUpperCase(Locale.ROOT)) {
          case "B" -> Kind.BASELINE;
          case "U" -> Kind.UNDO;
          default -> Kind.VERSIONED;
        };
    String version = flyway.group(2).replace('_', '.').replaceFirst("(\\.0+)+$", "");
    return new Migration(path, kind, padded(version));
  }

  /** Makes 2 sort before 10. */
  private static String padded(String text) {
    return DIGITS
        .matcher(text)
        .replaceAll(n -> "0".repeat(Math.max(0, DIGITS_WIDTH - n.group().length())) + n.group());
  }
}
