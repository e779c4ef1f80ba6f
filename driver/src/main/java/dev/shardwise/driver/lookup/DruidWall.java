package dev.shardwise.driver.lookup;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;

/**
 * Alibaba Druid's wall filter, where it stands between Shardwise and the server. By default it
 * rejects the comment in every look-up.
 */
public final class DruidWall {
  private static final String CURE =
      "Druid's wall filter rejects SQL that Shardwise writes. Put Shardwise inside the pool, where"
          + " the wall still checks yours: drop the ShardwiseDataSource, and set"
          + " url=jdbc:shardwise:clickhouse://host:8123/database";

  private DruidWall() {}

  /**
   * Throws if a wall on this connection would keep the catalog from ever loading. The wall judges a
   * text when it is prepared, so nothing is sent.
   */
  public static void requireNone(Connection connection) throws SQLException {
    try {
      connection.prepareStatement("SELECT " + Row.MARK + " name FROM system.tables").close();
    } catch (SQLException | RuntimeException e) {
      if (rejected(e)) {
        throw new SQLNonTransientConnectionException(CURE, "08001", e);
      }
    }
  }

  /** A line to add to the message of an error that the wall caused; else empty. */
  static String cureFor(Throwable error) {
    return rejected(error) ? "\n" + CURE : "";
  }

  private static boolean rejected(Throwable error) {
    return String.valueOf(error.getMessage()).startsWith("sql injection violation");
  }
}
