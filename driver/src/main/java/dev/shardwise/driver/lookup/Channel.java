package dev.shardwise.driver.lookup;

import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Carries one look-up to the server: a JDBC statement, or the requests of a client. */
public interface Channel {
  /** Something to do with a channel. */
  interface Work<T> {
    T on(Channel channel) throws SQLException;
  }

  /** The array of strings in the first column of the first row; null if there is no row. */
  @Nullable List<?> firstArray(String sql) throws SQLException;

  /** One column of every row, counted from 1. */
  List<String> column(String sql, int column) throws SQLException;

  /** Ends the running query on the server. Called from any thread. */
  void cancel() throws SQLException;
}
