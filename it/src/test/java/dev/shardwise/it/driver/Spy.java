package dev.shardwise.it.driver;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;

/** Another registered driver, in front of the vendor's, that notes what passes through it. */
final class Spy implements AutoCloseable {
  private final String prefix = "jdbc:" + Lab.newName("spy") + ":";
  private final List<Connection> connections = new CopyOnWriteArrayList<>();
  private final List<String> sent = new CopyOnWriteArrayList<>();
  private final Driver driver = proxy(Driver.class, this::asDriver);

  Spy() throws SQLException {
    DriverManager.registerDriver(driver);
  }

  /** The same Shardwise URL, with this driver inside it. */
  String inside(String url) {
    return url.replace("jdbc:shardwise:", prefix.replace("jdbc:", "jdbc:shardwise:"));
  }

  /** The texts that plain statements have executed, the driver's own look-ups too. */
  List<String> sent() {
    return sent;
  }

  int openConnections() throws SQLException {
    int open = 0;
    for (Connection connection : connections) {
      open += connection.isClosed() ? 0 : 1;
    }
    return open;
  }

  @Override
  public void close() throws SQLException {
    DriverManager.deregisterDriver(driver);
  }

  private Object asDriver(Object self, Method method, Object[] arguments) throws Throwable {
    boolean ours =
        arguments != null && arguments[0] instanceof String url && url.startsWith(prefix);
    return switch (method.getName()) {
      case "acceptsURL" -> ours;
      case "connect" -> ours ? connect((String) arguments[0], (Properties) arguments[1]) : null;
      default -> call(this, method, arguments);
    };
  }

  private Connection connect(String url, Properties properties) throws SQLException {
    Connection vendor = DriverManager.getConnection(url.replace(prefix, "jdbc:"), properties);
    connections.add(vendor);
    return proxy(
        Connection.class,
        (self, method, arguments) -> {
          Object result = call(vendor, method, arguments);
          return method.getName().equals("createStatement") ? noting((Statement) result) : result;
        });
  }

  private Statement noting(Statement vendor) {
    return proxy(
        Statement.class,
        (self, method, arguments) -> {
          if (method.getName().startsWith("execute") && arguments != null) {
            sent.add((String) arguments[0]);
          }
          return call(vendor, method, arguments);
        });
  }

  private static Object call(Object target, Method method, Object[] arguments) throws Throwable {
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }

  private static <T> T proxy(Class<T> type, InvocationHandler handler) {
    return type.cast(
        Proxy.newProxyInstance(Spy.class.getClassLoader(), new Class<?>[] {type}, handler));
  }
}
