package dev.shardwise.lint.command;

import dev.shardwise.driver.catalog.LiveCatalog;
import dev.shardwise.lint.advice.Advice;
import dev.shardwise.lint.advice.AdviceReport;
import dev.shardwise.lint.advice.Advisor;
import dev.shardwise.lint.advice.Use;
import dev.shardwise.lint.fix.Planning;
import dev.shardwise.lint.live.QueryLog;
import dev.shardwise.lint.live.Rows;
import dev.shardwise.lint.move.MoveScript;
import dev.shardwise.lint.schema.OfflineCatalog;
import dev.shardwise.lint.source.Placeholders;
import dev.shardwise.lint.source.Sources;
import dev.shardwise.lint.text.InputException;
import dev.shardwise.lint.text.Problems;
import dev.shardwise.lint.text.Workspace;
import dev.shardwise.rewriter.Options;
import dev.shardwise.rewriter.catalog.TableName;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "advise",
    description = "Says which sharding key each table should have, for a query log or for sources.")
final class AdviseCommand implements Callable<Integer> {
  /** Those that took the most time. */
  private static final int MOST_SHAPES = 5_000;

  @Parameters(
      paramLabel = "PATH",
      description = "Files and folders with the workload. The default is the log of --url.")
  List<Path> paths = new ArrayList<>();

  @Mixin final CatalogOptions catalog = new CatalogOptions();

  @Mixin final LogOptions log = new LogOptions();

  @Option(
      names = "--exclude",
      paramLabel = "GLOB",
      description = "Files or folders to pass over. May be repeated.")
  List<String> excludes = new ArrayList<>();

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "text (the default), json, or sql for a script that moves the rows.")
  MoveFormat format = MoveFormat.TEXT;

  @Option(
      names = "--max-skew",
      paramLabel = "RATIO",
      description =
          "Advise no key that gives a shard more than this times its share. The default is 1.5.")
  double maxSkew = 1.5;

  @Option(
      names = "--max-copy-rows",
      paramLabel = "N",
      description = "Put no larger table on every node. The default is 1000000.")
  long maxCopyRows = 1_000_000;

  private final Console console;

  AdviseCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws SQLException {
    log.check();
    if (!(maxSkew >= 1) || maxCopyRows < 0) {
      throw new InputException("--max-skew must be 1 or more, and --max-copy-rows 0 or more");
    }
    if (catalog.isOffline() && paths.isEmpty()) {
      throw new InputException(
          "--schema has no log: also give the files or folders that hold your queries");
    }
    if (catalog.isOffline() && format == MoveFormat.SQL) {
      throw new InputException(
          "--format sql needs --url, since the script lists each table's partitions");
    }
    Workspace workspace = catalog.workspace(console);
    if (catalog.isOffline()) {
      OfflineCatalog offline = catalog.offline(console, workspace);
      Planning planning = catalog.planning(offline, offline.session(), Options.DEFAULTS);
      return print(
          ofSources(advisor(planning, null, offline.viewsBySource()), planning, workspace));
    }
    // As for audit, a log may be read for several databases.
    List<String> databases =
        catalog.database == null ? List.of() : List.of(catalog.database.split(",", -1));
    try (LiveCatalog live = catalog.live(console);
        Connection connection = live.connect()) {
      ServerOptions.requireDatabases(live, databases);
      catalog.database = databases.isEmpty() ? null : databases.get(0);
      Planning planning = catalog.planning(live, live.session(), live.options());
      Advisor advisor = advisor(planning, connection, Rows.viewsBySource(connection));
      Advice advice =
          paths.isEmpty()
              ? ofLog(advisor, connection, databases)
              : ofSources(advisor, planning, workspace);
      if (format == MoveFormat.SQL) {
        console.out.print(MoveScript.of(live, advice.moves(), console.progress()));
        return ExitCode.CLEAN;
      }
      return print(advice);
    }
  }

  private Advisor advisor(
      Planning planning, @Nullable Connection connection, Map<TableName, List<TableName>> views) {
    return new Advisor(planning, connection, views, new Advisor.Limits(maxSkew, maxCopyRows));
  }

  private Advice ofLog(Advisor advisor, Connection connection, List<String> databases)
      throws SQLException {
    QueryLog.Shapes logged = log.read(console, connection, databases, MOST_SHAPES);
    return advisor.advise(Use.ofSlowest(logged.shapes()), logged.allRuns(), console.progress());
  }

  /** Advice for a part of the workload could harm the rest, so an unreadable file ends the run. */
  private Advice ofSources(Advisor advisor, Planning planning, Workspace workspace) {
    Problems problems = new Problems();
    Sources sources =
        Sources.of(
            Inputs.read(paths, excludes, workspace, problems),
            Placeholders.of(catalog.macros, name -> planning.catalog().table(name).isPresent()),
            problems);
    if (!problems.messages().isEmpty()) {
      throw new InputException(String.join("\n", problems.messages()));
    }
    return advisor.advise(
        Use.of(sources.queries(), planning),
        sources.queries().size() + (long) sources.unread().size(),
        console.progress());
  }

  private int print(Advice advice) {
    console.out.print(
        format == MoveFormat.JSON
            ? AdviceReport.json(advice, log.limit)
            : AdviceReport.text(advice, log.limit));
    return ExitCode.CLEAN;
  }
}
