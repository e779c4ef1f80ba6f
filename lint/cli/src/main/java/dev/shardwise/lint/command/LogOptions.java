package dev.shardwise.lint.command;

import dev.shardwise.lint.live.QueryLog;
import dev.shardwise.lint.text.InputException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which part of {@code system.query_log} to read, and how much of it to list. */
final class LogOptions {
  private static final Pattern PERIOD = Pattern.compile("(\\d{1,4})([mhd])");

  @Option(
      names = "--since",
      paramLabel = "PERIOD",
      description = "How far back to read the log, such as 30m, 12h or 7d (the default).")
  String since = "7d";

  @Option(
      names = "--cluster",
      paramLabel = "NAME",
      description = "Read the log of each node of this cluster, not only of the one in the URL.")
  @Nullable String cluster;

  @Option(
      names = "--limit",
      paramLabel = "N",
      description = "How many shapes to list. The default is 20.")
  int limit = 20;

  /** Before any server is asked. */
  void check() {
    period();
    if (limit < 1) {
      throw new InputException("--limit must be 1 or more");
    }
  }

  QueryLog.Shapes read(
      Console console, Connection connection, List<String> databases, int mostShapes)
      throws SQLException {
    console.tell("reading the last " + since + " of system.query_log");
    return QueryLog.read(connection, period(), cluster, databases, mostShapes);
  }

  Duration period() {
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
