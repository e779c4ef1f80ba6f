package dev.shardwise.lint.command;

import dev.shardwise.driver.catalog.LiveCatalog;
import dev.shardwise.lint.text.InputException;
import dev.shardwise.rewriter.catalog.Table;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How to reach a cluster. */
final class ServerOptions {
  private static final List<String> PASSWORD_VARIABLES =
      List.of("SHARDWISE_PASSWORD", "CLICKHOUSE_PASSWORD");

  @Option(
      names = "--url",
      paramLabel = "JDBC_URL",
      description =
          "A live cluster, with or without 'shardwise:'. The password is read from SHARDWISE_PASSWORD.")
  @Nullable String url;

  @Option(names = "--user", paramLabel = "NAME", description = "The user, if the URL has none.")
  @Nullable String user;

  LiveCatalog open(Console console) throws SQLException {
    return open(console, new Properties());
  }

  /** With these options of the driver, unless the URL has them. */
  LiveCatalog open(Console console, Properties properties) throws SQLException {
    if (url == null) {
      throw new InputException("this command needs a live cluster: give --url JDBC_URL");
    }
    if (!url.startsWith("jdbc:")) {
      throw new InputException(
          "--url takes a JDBC URL, such as jdbc:clickhouse://host:8123/database");
    }
    if (user != null) {
      properties.setProperty("user", user);
    }
    PASSWORD_VARIABLES.stream()
        .map(variable -> console.environment.getOrDefault(variable, ""))
        .filter(password -> !password.isEmpty())
        .findFirst()
        .ifPresent(password -> properties.setProperty("password", password));
    return LiveCatalog.open(url, properties);
  }

  static void requireDatabases(LiveCatalog catalog, List<String> databases) {
    List<String> known = catalog.databases();
    for (String database : databases) {
      if (!known.contains(database)) {
        throw new InputException("this user sees no database " + database + ", only " + known);
      }
    }
  }

  /** The tables of the named databases, or of all. */
  static List<Table> tables(LiveCatalog catalog, List<String> databases) {
    requireDatabases(catalog, databases);
    return catalog.databases().stream()
        .filter(database -> databases.isEmpty() || databases.contains(database))
        .flatMap(database -> catalog.tables(database).stream())
        .toList();
  }
}
