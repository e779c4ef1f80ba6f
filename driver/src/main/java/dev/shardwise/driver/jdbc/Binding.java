package dev.shardwise.driver.jdbc;

import java.sql.PreparedStatement;
import java.sql.SQLException;

/** A parameter's value, which can be set on any statement at any position. */
interface Binding {
  void applyTo(PreparedStatement statement, int position) throws SQLException;
}
