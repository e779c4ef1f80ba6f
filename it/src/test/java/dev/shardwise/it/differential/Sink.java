package dev.shardwise.it.differential;

import dev.shardwise.it.planner.Answers;
import dev.shardwise.testkit.QueryResult;
import dev.shardwise.testkit.ShardedCluster;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;

/** The table that generated statements write to. What one of them has stored is its answer. */
final class Sink {
  static final String INSERT =
      "INSERT INTO " + Template.either("annex", "annex_truth") + ".sink (id, n) ";

  private Sink() {}

  static boolean isWrittenBy(String sql) {
    return sql.regionMatches(true, 0, "INSERT", 0, "INSERT".length());
  }

  /**
   * Runs the INSERT, and returns its rows, each with whether it is on the shard that its key names.
   *
   * @param reader a connection with no settings that could hide a row
   */
  static QueryResult stored(
      Connection writer, String sql, List<Integer> parameters, Connection reader, boolean sharded)
      throws SQLException {
    String run;
    try (PreparedStatement statement = writer.prepareStatement(sql)) {
      for (int i = 0; i < parameters.size(); i++) {
        statement.setObject(i + 1, parameters.get(i));
      }
      statement.execute();
      run = ShardedCluster.queryId(statement);
    }
    String from =
        sharded
            ? "id % 4 + 1 = _shard_num AS placed FROM annex.sink"
            : "1 AS placed FROM annex_truth.sink";
    return Answers.of(reader, "SELECT id, n, " + from + " WHERE run = ?", List.of(run));
  }
}
