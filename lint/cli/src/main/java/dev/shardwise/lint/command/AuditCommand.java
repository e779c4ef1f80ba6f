package dev.shardwise.lint.command;

import dev.shardwise.driver.catalog.LiveCatalog;
import dev.shardwise.lint.advice.LeavingGlobal;
import dev.shardwise.lint.fix.Planning;
import dev.shardwise.lint.live.Audit;
import dev.shardwise.lint.live.AuditReport;
import dev.shardwise.lint.live.CheckingCatalog;
import dev.shardwise.lint.live.Comparison;
import dev.shardwise.lint.live.ComparisonReport;
import dev.shardwise.lint.live.LoggedShape;
import dev.shardwise.lint.live.Traffic;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "audit",
    description = "Ranks the sharding mistakes in system.query_log, and shows what rewrites save.")
final class AuditCommand implements Callable<Integer> {
  @Mixin final ServerOptions server = new ServerOptions();

  @Mixin final LogOptions log = new LogOptions();

  @Option(
      names = "--database",
      paramLabel = "NAME",
      split = ",",
      description = "Only queries that ran with one of these as the current database.")
  List<String> databases = new ArrayList<>();

  @Option(names = "--format", paramLabel = "FORMAT", description = "text (the default) or json.")
  ListFormat format = ListFormat.TEXT;

  @Mixin final PlanOptions plan = new PlanOptions();

  private final Console console;

  AuditCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws SQLException {
    log.check();
    try (LiveCatalog catalog = server.open(console);
        Connection connection = catalog.connect()) {
      Planning planning =
          plan.applyTo(
              new Planning(new CheckingCatalog(catalog), catalog.session(), catalog.options()));
      ServerOptions.requireDatabases(catalog, databases);
      List<LoggedShape> shapes =
          log.read(console, connection, databases, Integer.MAX_VALUE).shapes();
      Audit planned = Audit.of(shapes, planning, plan.disabled(), console.progress());
      List<Comparison> compared = Comparison.of(shapes).stream().limit(log.limit).toList();
      Traffic traffic =
          traffic(
              connection,
              catalog,
              Stream.concat(
                      planned.ranked().stream().map(Audit.Entry::logged),
                      compared.stream().flatMap(Comparison::sides))
                  .distinct()
                  .toList());
      Audit audit = planned.counted(traffic);
      List<AuditReport.Part> parts =
          List.of(
              new ComparisonReport(compared, traffic),
              new LeavingGlobal(shapes, planning, log.limit, console.progress()));
      console.out.print(
          format == ListFormat.JSON
              ? AuditReport.json(audit, parts, log.limit)
              : AuditReport.text(audit, parts, log.limit));
      return ExitCode.CLEAN;
    }
  }

  /** The rest of the report needs no right to read other nodes. */
  private Traffic traffic(Connection connection, LiveCatalog catalog, List<LoggedShape> shapes) {
    try {
      return Traffic.read(connection, catalog, log.period(), log.cluster, shapes);
    } catch (SQLException e) {
      console.tell(
          "partial queries are not counted: that needs the logs of all nodes, and so GRANT REMOTE ON *.*. "
              + e.getMessage());
      return Traffic.UNKNOWN;
    }
  }
}
