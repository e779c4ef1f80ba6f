package dev.shardwise.driver.jdbc;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A call of the vendor driver that takes SQL. */
interface SqlCall<T extends @Nullable Object> {
  T with(String sql) throws SQLException;
}
