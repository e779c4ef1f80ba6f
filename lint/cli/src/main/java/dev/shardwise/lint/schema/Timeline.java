package dev.shardwise.lint.schema;

import dev.shardwise.lint.text.Place;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/** Counts the statements that build a schema, and knows how many have run before each. */
final class Timeline {
  private final Map<Path, NavigableMap<Integer, Integer>> afterOffset = new HashMap<>();
  private final Map<String, Integer> afterMigration = new HashMap<>();
  private int now;

  int now() {
    return now;
  }

  /** That statement is about to run. */
  void advance(Place statement) {
    Path file = statement.file().path();
    int before = now++;
    if (file != null) {
      afterOffset
          .computeIfAbsent(file, unused -> new TreeMap<>(Map.of(0, before)))
          .put(statement.end(), now);
      afterMigration.put(MigrationOrder.sharedWithUndo(file), now);
    }
  }

  /** For a file whose place in the order is a matter of chance. */
  void forget(Path file) {
    afterOffset.remove(file);
    afterMigration.remove(MigrationOrder.sharedWithUndo(file));
  }

  /** A file that has no part in the schema runs after all of it, unless it undoes a migration. */
  int before(Place statement) {
    Path file = statement.file().path();
    if (file == null) {
      return History.NOW;
    }
    NavigableMap<Integer, Integer> moments = afterOffset.get(file);
    return moments == null
        ? afterMigration.getOrDefault(MigrationOrder.sharedWithUndo(file), History.NOW)
        : Objects.requireNonNull(moments.floorEntry(statement.start())).getValue();
  }
}
