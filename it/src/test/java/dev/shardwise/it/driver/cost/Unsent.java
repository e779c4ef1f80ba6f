package dev.shardwise.it.driver.cost;

import com.clickhouse.jdbc.DataSourceImpl;
import dev.shardwise.driver.ShardwiseDataSource;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import javax.sql.DataSource;

/**
 * Shardwise with the real cluster's catalog, around a connection that does nothing. What is left to
 * time is what Shardwise adds.
 */
final class Unsent implements AutoCloseable {
  private final ShardwiseDataSource source;
  private final Connection connection;
  private final Connection session;

  Unsent(String vendorUrl) throws SQLException {
    DataSourceImpl lookups = new DataSourceImpl();
    lookups.setUrl(vendorUrl);
    lookups.setProperties(new Properties());
    session = lookups.getConnection();
    PreparedStatement statement = proxy(PreparedStatement.class, (self, method, arguments) -> null);
    Connection idle =
        proxy(
            Connection.class,
            (self, method, arguments) ->
                switch (method.getName()) {
                  case "prepareStatement" -> statement;
                  case "getSchema" -> "school";
                  case "nativeSQL" -> arguments[0];
                  case "equals" -> self == arguments[0];
                  case "close" -> null;
                  // The session's settings are read once.
                  case "createStatement" -> session.createStatement();
                  case "isWrapperFor" -> false;
                  case "unwrap" -> self;
                  default -> throw new SQLException("This connection cannot " + method.getName());
                });
    source =
        new ShardwiseDataSource(
            proxy(DataSource.class, (self, method, arguments) -> idle),
            lookups,
            Map.of("shardwise.verify_wait", "60s"));
    connection = source.getConnection();
  }

  /** A statement that is not planned would be quick for the wrong reason. */
  void requireRewrite(String sql) throws SQLException {
    if (!connection.nativeSQL(sql).contains("score_l")) {
      throw new IllegalStateException("The join is not colocated");
    }
  }

  PreparedStatement prepare(String sql) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      return statement;
    }
  }

  @Override
  public void close() throws SQLException {
    connection.close();
    session.close();
    source.close();
  }

  private static <T> T proxy(Class<T> type, InvocationHandler handler) {
    return type.cast(
        Proxy.newProxyInstance(Unsent.class.getClassLoader(), new Class<?>[] {type}, handler));
  }
}
