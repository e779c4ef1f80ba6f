package dev.shardwise.driver.jdbc;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** Follows the current database, which the vendor driver keeps for each statement. */
final class StatementDatabase {
  private final ShardwiseConnection connection;
  private String name;
  private boolean pinned;
  private @Nullable String used;

  StatementDatabase(ShardwiseConnection connection) throws SQLException {
    this.connection = connection;
    this.name = connection.database();
    this.pinned = connection.schemaWasSet();
  }

  /** The database as it was last known. */
  String name() {
    return name;
  }

  /**
   * The database in which the vendor's statement would run a text now.
   *
   * @param update whether the vendor will treat the text as one that returns no rows
   */
  String resolve(Statement vendor, boolean update) throws SQLException {
    if (used != null) {
      // Drivers differ in whether a USE lasts, and so do the methods of one driver. But a query
      // would be the end of a statement that closes on completion.
      String now = vendor.isCloseOnCompletion() ? used : currentDatabase(vendor);
      pinned |= now.equals(used);
      name = now;
      used = null;
    }
    return update && !pinned && connection.schemaWasSet() && followsLaterSchema(vendor)
        ? connection.database()
        : name;
  }

  void sawUse(String database) {
    used = database;
  }

  /** Prepares a text in this database, also when the connection has since moved to another. */
  PreparedStatement prepare(SqlCall<PreparedStatement> prepare, String sql, String database)
      throws SQLException {
    pinned = connection.schemaWasSet() || !connection.database().equals(database);
    name = database;
    return in(database, prepare, sql);
  }

  /** The same for a query of our own, which leaves the statement's database as it is. */
  PreparedStatement prepareAside(String sql, String database) throws SQLException {
    return in(database, connection.vendor()::prepareStatement, sql);
  }

  private PreparedStatement in(String database, SqlCall<PreparedStatement> prepare, String sql)
      throws SQLException {
    String current = connection.database();
    if (current.equals(database)) {
      return prepare.with(sql);
    }
    connection.setSchema(database);
    try {
      return prepare.with(sql);
    } finally {
      connection.setSchema(current);
    }
  }

  private static String currentDatabase(Statement vendor) throws SQLException {
    try (ResultSet result = vendor.executeQuery("SELECT currentDatabase()")) {
      result.next();
      return result.getString(1);
    }
  }

  /**
   * In clickhouse-jdbc, a statement that is older than the first setSchema runs its queries in the
   * old database, but its updates in the new one.
   */
  private static boolean followsLaterSchema(Statement vendor) throws SQLException {
    return vendor.unwrap(Statement.class).getClass().getPackageName().equals("com.clickhouse.jdbc");
  }
}
