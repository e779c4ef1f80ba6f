package dev.shardwise.lint.command;

import dev.shardwise.driver.catalog.LiveCatalog;
import dev.shardwise.lint.fix.Planning;
import dev.shardwise.lint.live.CheckingCatalog;
import dev.shardwise.lint.schema.OfflineCatalog;
import dev.shardwise.lint.schema.SchemaLoader;
import dev.shardwise.lint.source.SessionSettings;
import dev.shardwise.lint.text.InputException;
import dev.shardwise.lint.text.Workspace;
import dev.shardwise.rewriter.Options;
import dev.shardwise.rewriter.Session;
import dev.shardwise.rewriter.catalog.Catalog;
import dev.shardwise.rewriter.catalog.ServerVersion;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Where the tables come from, and the session that statements are planned for. */
final class CatalogOptions {
  @Mixin final ServerOptions server = new ServerOptions();

  @Option(
      names = "--schema",
      paramLabel = "PATH",
      description =
          "In place of --url: a DDL file, a migrations folder, a Liquibase changelog or a snapshot. May be repeated.")
  List<Path> schema = new ArrayList<>();

  @Option(
      names = "--database",
      paramLabel = "NAME",
      description =
          "The database of unqualified table names. For a log, only the queries that ran in it.")
  @Nullable String database;

  @Option(
      names = "--macro",
      paramLabel = "NAME=VALUE",
      description =
          "A value for $${NAME} in the schema and the statements, and for {NAME} in the schema's cluster names.")
  Map<String, String> macros = new LinkedHashMap<>();

  @Option(
      names = "--server-version",
      paramLabel = "VERSION",
      description = "With --schema: the ClickHouse version to plan for, such as 23.8.")
  @Nullable String serverVersion;

  @Option(
      names = "--setting",
      paramLabel = "NAME=VALUE",
      description = "A server setting that the statements run with, such as enable_analyzer=0.")
  Map<String, String> settings = new LinkedHashMap<>();

  @Option(
      names = "--encoding",
      paramLabel = "CHARSET",
      description =
          "Of the sources and the DDL, but not of XML, which names its own. The default is UTF-8.")
  String encoding = "UTF-8";

  @Mixin final PlanOptions plan = new PlanOptions();

  Workspace workspace(Console console) {
    try {
      return new Workspace(console.directory, Charset.forName(encoding));
    } catch (IllegalArgumentException e) {
      throw new InputException(
          "--encoding " + encoding + ": no such encoding; try GBK or windows-1252", e);
    }
  }

  /** Does the work while the catalog is open. */
  int with(Console console, Workspace workspace, Function<Planning, Integer> work)
      throws SQLException {
    if (isOffline()) {
      OfflineCatalog offline = offline(console, workspace);
      return work.apply(planning(offline, offline.session(), Options.DEFAULTS));
    }
    try (LiveCatalog live = live(console)) {
      checkDatabase(live, console);
      return work.apply(planning(new CheckingCatalog(live), live.session(), live.options()));
    }
  }

  boolean isOffline() {
    if (schema.isEmpty() == (server.url == null)) {
      throw new InputException("give either --url JDBC_URL or --schema PATH");
    }
    return !schema.isEmpty();
  }

  LiveCatalog live(Console console) throws SQLException {
    if (serverVersion != null) {
      throw new InputException("--server-version goes with --schema; a live server has its own");
    }
    return server.open(console);
  }

  OfflineCatalog offline(Console console, Workspace workspace) {
    OfflineCatalog offline =
        new SchemaLoader(workspace, database, macros, console::tell).load(schema, version());
    if (offline.tables(offline.session().database()).isEmpty()) {
      String message =
          "the schema has no table in database "
              + offline.session().database()
              + ", only in "
              + offline.databases();
      if (database != null) {
        throw new InputException(message);
      }
      console.tell(message + "; if statements leave the database out, name it with --database");
    }
    return offline;
  }

  /** A mistyped database would turn every error into a mere unknown table. */
  private void checkDatabase(LiveCatalog live, Console console) {
    String name = database == null ? live.session().database() : database;
    if (database != null || !name.equals("default")) {
      ServerOptions.requireDatabases(live, List.of(name));
    } else if (live.tables(name).isEmpty()) {
      console.tell(
          "database default has no table; if statements leave the database out, name it in the URL or with --database");
    }
  }

  Planning planning(Catalog catalog, Session session, Options options) {
    for (String name : settings.keySet()) {
      if (!Session.SETTINGS.contains(name)) {
        throw new InputException(
            "--setting "
                + name
                + ": no plan depends on it, only on "
                + new TreeSet<>(Session.SETTINGS));
      }
    }
    Map<String, String> all = SessionSettings.overridden(session.settings(), settings);
    Session chosen = new Session(database == null ? session.database() : database, all, Set.of());
    return plan.applyTo(new Planning(catalog, chosen, options));
  }

  private @Nullable ServerVersion version() {
    try {
      return serverVersion == null ? null : ServerVersion.parse(serverVersion);
    } catch (IllegalArgumentException e) {
      throw new InputException("--server-version: " + e.getMessage(), e);
    }
  }
}
