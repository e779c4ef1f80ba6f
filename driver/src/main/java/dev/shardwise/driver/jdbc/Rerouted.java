package dev.shardwise.driver.jdbc;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Wrapper;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for a DatabaseMetaData or CallableStatement, which carry no query to plan, so that what
 * they return leads back to Shardwise's connection. They are large, and on no hot path.
 */
final class Rerouted implements InvocationHandler {
  private final Object vendor;
  private final ShardwiseConnection connection;

  private Rerouted(Object vendor, ShardwiseConnection connection) {
    this.vendor = vendor;
    this.connection = connection;
  }

  static <T> @Nullable T of(Class<T> type, @Nullable T vendor, ShardwiseConnection connection) {
    if (vendor == null) {
      return null;
    }
    Class<?>[] types = {type};
    return type.cast(
        Proxy.newProxyInstance(
            Rerouted.class.getClassLoader(), types, new Rerouted(vendor, connection)));
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments)
      throws Throwable {
    if (arguments != null && method.getDeclaringClass() == Object.class) {
      return proxy == arguments[0];
    }
    if (arguments != null && method.getDeclaringClass() == Wrapper.class) {
      Class<?> wanted = (Class<?>) arguments[0];
      if (wanted.isInstance(proxy) || wanted.isInstance(vendor)) {
        Object found = wanted.isInstance(proxy) ? proxy : vendor;
        return method.getReturnType() == boolean.class ? true : found;
      }
    }
    Object result;
    try {
      result = method.invoke(vendor, arguments);
    } catch (InvocationTargetException e) {
      throw Objects.requireNonNullElse(e.getCause(), e);
    }
    if (method.getReturnType() == Connection.class) {
      return connection;
    }
    if (method.getReturnType() == ResultSet.class && result instanceof ResultSet rows) {
      return new ShardwiseResultSet(rows, () -> ownerOf(rows, proxy));
    }
    return result;
  }

  private @Nullable Statement ownerOf(ResultSet rows, Object proxy) throws SQLException {
    if (proxy instanceof Statement statement) {
      return statement;
    }
    Statement statement = rows.getStatement();
    return statement == null ? null : new ShardwiseStatement(connection, statement);
  }
}
