package dev.shardwise.driver.placement;

import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.text.Quoting;

/**
 * What a node reads of its own.
 *
 * @param sql as it follows FROM
 * @param arguments as it follows the cluster's name in {@code cluster()}, which would take a dot in
 *     a table's name for the end of its database
 */
record Source(String sql, String arguments) {
  static final Source ONE = system("one");
  static final Source TABLES = system("tables");
  static final Source PARTS = system("parts");
  static final Source REPLICAS = system("replicas");
  static final Source SETTINGS = system("settings");

  static Source of(TableName table) {
    return new Source(
        table.database().isEmpty() ? Quoting.name(table.table()) : table.sql(),
        Quoting.string(table.database()) + ", " + Quoting.string(table.table()));
  }

  static Source ofFunction(String call) {
    return new Source(call, call);
  }

  static Source ofSelect(String select) {
    return ofFunction("view(" + select + ")");
  }

  private static Source system(String table) {
    return new Source("system." + table, "system." + table);
  }
}
