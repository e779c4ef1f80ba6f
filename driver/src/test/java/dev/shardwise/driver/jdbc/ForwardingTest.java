package dev.shardwise.driver.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shardwise.driver.config.Address;
import dev.shardwise.driver.config.Config;
import dev.shardwise.driver.lookup.ConnectionSource;
import dev.shardwise.driver.planning.Backend;
import dev.shardwise.driver.planning.ConnectionPlanner;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Wrapper;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Hundreds of methods only forward, and each must reach its namesake with its own arguments. */
class ForwardingTest {
  private record Call(String name, List<Class<?>> types, List<Object> arguments) {}

  private final List<Call> calls = new ArrayList<>();
  private ShardwiseConnection connection;

  @BeforeEach
  void connect() throws SQLException {
    Config config = Config.of(Map.of());
    Backend backend = Backend.acquire(this, "test", config, () -> noting(ConnectionSource.class));
    Connection vendor = noting(Connection.class);
    Address address = Address.of("jdbc:shardwise:clickhouse://localhost", new Properties());
    connection =
        new ShardwiseConnection(
            vendor, ConnectionPlanner.forUrl(vendor, backend, config, address), backend::release);
  }

  @AfterEach
  void close() throws SQLException {
    connection.close();
  }

  @Test
  void aResultSetForwardsEveryMethod() throws Exception {
    assertForwards(
        ResultSet.class, new ShardwiseResultSet(noting(ResultSet.class), () -> null), "");
  }

  @Test
  void aConnectionForwardsEveryMethod() throws Exception {
    assertForwards(Connection.class, connection, "");
  }

  @Test
  void aStatementForwardsEveryMethod() throws Exception {
    assertForwards(Statement.class, connection.createStatement(), "getConnection|execute.*Batch");
  }

  @Test
  void aPreparedStatementForwardsEveryMethod() throws Exception {
    assertForwards(
        PreparedStatement.class, connection.prepareStatement(text(0)), "getConnection|addBatch");
  }

  private <T> void assertForwards(Class<T> type, T wrapper, String except) throws Exception {
    List<Method> methods =
        Arrays.stream(type.getMethods())
            .filter(
                method ->
                    method.getDeclaringClass() != Wrapper.class
                        && !method.getName().matches(except))
            .toList();
    for (Method method : methods) {
      Class<?>[] types = method.getParameterTypes();
      Object[] arguments =
          IntStream.range(0, types.length).mapToObj(at -> sample(types[at], at + 1)).toArray();
      calls.clear();

      method.invoke(wrapper, arguments);

      assertThat(calls)
          .as(method.toString())
          .contains(new Call(method.getName(), List.of(types), Arrays.asList(arguments)));
    }
  }

  /** Distinct for each position, so that swapped arguments show. */
  private static Object sample(Class<?> type, int position) {
    if (type == String.class) {
      return text(position);
    }
    if (type == boolean.class) {
      return true;
    }
    if (!type.isPrimitive()) {
      return null;
    }
    Object holder = Array.newInstance(type, 1);
    Array.setByte(holder, 0, (byte) position);
    return Array.get(holder, 0);
  }

  /** A statement that needs no catalog. */
  private static String text(int position) {
    return "SHOW " + position;
  }

  private <T> T noting(Class<T> type) {
    InvocationHandler handler =
        (self, method, arguments) -> {
          calls.add(
              new Call(
                  method.getName(),
                  List.of(method.getParameterTypes()),
                  arguments == null ? List.of() : Arrays.asList(arguments)));
          Class<?> result = method.getReturnType();
          if (result == Statement.class || result == PreparedStatement.class) {
            return noting(result);
          }
          return result.isPrimitive() && result != void.class
              ? Array.get(Array.newInstance(result, 1), 0)
              : null;
        };
    return type.cast(
        Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {type}, handler));
  }
}
