package dev.shardwise.testkit;

import java.nio.file.Path;
import java.util.List;

/**
 * A folder of Flyway's SQL migrations, with its subfolders, for {@link ClusterBuilder#migrations}.
 * Its files run in the order in which Flyway builds a new database. Flyway itself is not needed,
 * and no history table is made. Immutable.
 */
public final class Migrations {
  private final MigrationFolder folder;
  private final Placeholders placeholders;

  private Migrations(MigrationFolder folder, Placeholders placeholders) {
    this.folder = folder;
    this.placeholders = placeholders;
  }

  /** The migrations in this folder of the file system. */
  public static Migrations folder(Path folder) {
    return new Migrations(MigrationFolder.onDisk(folder), Placeholders.NONE);
  }

  /** The migrations in this folder of the class path, such as {@code db/migration}. */
  public static Migrations resource(String folder) {
    return new Migrations(MigrationFolder.onClassPath(folder), Placeholders.NONE);
  }

  /** These migrations with a value for <code>${name}</code>, in any letter case. */
  public Migrations withPlaceholder(String name, Object value) {
    return new Migrations(folder, placeholders.with(name, value.toString()));
  }

  List<Script> scripts(String database) {
    return MigrationOrder.of(folder).stream().map(file -> script(file, database)).toList();
  }

  private Script script(MigrationFolder.File file, String database) {
    String sql =
        folder.hasPlaceholders(file)
            ? placeholders.withFlywaysOwn(database, file.name()).fill(file.path(), file.text())
            : file.text();
    return new Script(file.path(), sql);
  }

  @Override
  public String toString() {
    return folder.name();
  }
}
