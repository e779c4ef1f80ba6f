package dev.shardwise.testkit;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** A user's query, with the values of its parameters and the server settings to run it under. */
record Query(String sql, List<@Nullable Object> parameters, Map<String, String> settings) {
  record Answer(String queryId, QueryResult result) {}

  static Query of(String sql, @Nullable Object[] parameters) {
    return new Query(sql, Arrays.asList(parameters.clone()), Map.of());
  }

  Query withSetting(String name, Object value) {
    Map<String, String> more = new HashMap<>(settings);
    more.put(name, value.toString());
    return new Query(sql, parameters, more);
  }

  Answer run(String url) throws SQLException {
    Properties properties = new Properties();
    settings.forEach((name, value) -> properties.setProperty("clickhouse_setting_" + name, value));
    try (Connection connection = DriverManager.getConnection(url, properties);
        PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int at = 0; at < parameters.size(); at++) {
        statement.setObject(at + 1, parameters.get(at));
      }
      QueryResult result = QueryResult.of(statement.executeQuery());
      return new Answer(ShardedCluster.queryId(statement), result);
    }
  }
}
