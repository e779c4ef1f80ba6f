package dev.shardwise.lint.command;

import dev.shardwise.driver.catalog.LiveCatalog;
import dev.shardwise.lint.fix.Planning;
import dev.shardwise.lint.live.Audit;
import dev.shardwise.lint.live.AuditReport;
import dev.shardwise.lint.live.CheckingCatalog;
import dev.shardwise.lint.live.Comparison;
import dev.shardwise.lint.live.ComparisonReport;
import dev.shardwise.lint.live.LoggedShape;
import dev.shardwise.lint.live.QueryLog;
import dev.shardwise.lint.live.Traffic;
import dev.shardwise.lint.text.InputException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "audit",
    description = "Ranks the sharding mistakes in system.query_log, and shows what rewrites save.")
final class AuditCommand implements Callable<Integer> {
  private static final Pattern PERIOD = Pattern.compile("(\\d{1,4})([mhd])");

  @Mixin final ServerOptions server = new ServerOptions();

  @Option(
      names = "--since",
      paramLabel = "PERIOD",
      description = "How far back to read, such as 30m, 12h or 7d (the default).")
  String since = "7d";

  @Option(
      names = "--cluster",
      paramLabel = "NAME",
      description = "Read the log of each node of this cluster, not only of the one in the URL.")
  @Nullable String cluster;

  @Option(
      names = "--database",
      paramLabel = "NAME",
      split = ",",
      description = "Only queries that ran with one of these as the current database.")
  List<String> databases = new ArrayList<>();

  @Option(
      names = "--limit",
      paramLabel = "N",
      description = "How many shapes to list. The default is 20.")
  int limit = 20;

  @Option(names = "--format", paramLabel = "FORMAT", description = "text (the default) or json.")
  ListFormat format = ListFormat.TEXT;

  @Mixin final PlanOptions plan = new PlanOptions();

  private final Console console;

  AuditCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws SQLException {
    Duration period = period();
    if (limit < 1) {
      throw new InputException("--limit must be 1 or more");
    }
    try (LiveCatalog catalog = server.open(console);
        Connection connection = catalog.connect()) {
      Planning planning =
          plan.applyTo(
              new Planning(new CheckingCatalog(catalog), catalog.session(), catalog.options()));
      ServerOptions.requireDatabases(catalog, databases);
      console.tell("reading the last " + since + " of system.query_log");
      List<LoggedShape> shapes = QueryLog.read(connection, period, cluster, databases);
      Audit audit = Audit.of(shapes, planning, plan.disabled(), console.progress());
      List<Comparison> compared = Comparison.of(shapes).stream().limit(limit).toList();
      ComparisonReport comparisons =
          new ComparisonReport(compared, traffic(connection, catalog, period, compared));
      console.out.print(
          format == ListFormat.JSON
              ? AuditReport.json(audit, comparisons, limit)
              : AuditReport.text(audit, comparisons, limit));
      return ExitCode.CLEAN;
    }
  }

  /** The rest of the report needs no right to read other nodes. */
  private Traffic traffic(
      Connection connection, LiveCatalog catalog, Duration period, List<Comparison> compared) {
    try {
      return Traffic.read(connection, catalog, period, cluster, compared);
    } catch (SQLException e) {
      console.tell(
          "bytes and partial queries are left out: they need the logs of all nodes, and so GRANT"
              + " REMOTE ON *.*. "
              + e.getMessage());
      return Traffic.UNKNOWN;
    }
  }

  private Duration period() {
    Matcher match = PERIOD.matcher(since);
    if (!match.matches()) {
      throw new InputException(
          "--since " + since + ": give minutes, hours or days, as in 30m, 12h or 7d");
    }
    int count = Integer.parseInt(match.group(1));
    return switch (match.group(2)) {
      case "m" -> Duration.ofMinutes(count);
      case "h" -> Duration.ofHours(count);
      default -> Duration.ofDays(count);
    };
  }
}
