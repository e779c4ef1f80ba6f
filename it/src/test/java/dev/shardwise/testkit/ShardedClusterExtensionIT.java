package dev.shardwise.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ShardedClusterExtensionIT {
  @RegisterExtension static final ShardedClusterExtension CLUSTER = extension();

  private static ShardedClusterExtension extension() {
    return ShardedClusterExtension.of(
        ShardedCluster.builder()
            .shards(1)
            .withoutKeeper()
            .database("shop")
            .onEveryNode(Script.of("CREATE VIEW answer AS SELECT 42")));
  }

  @Test
  void injectsADataSourceOfTheDatabase(DataSource dataSource) throws SQLException {
    try (Connection connection = dataSource.getConnection()) {
      assertThat(QueryResult.of(connection, "SELECT * FROM answer").rows())
          .containsExactly(List.of("42"));
    }
  }

  @Test
  void injectsEitherUrl(@ClusterUrl String url, @ClusterUrl(plain = true) String plainUrl) {
    assertThat(url).startsWith("jdbc:shardwise:clickhouse://").endsWith("/shop");
    assertThat(plainUrl).isEqualTo(url.replace("shardwise:", ""));
  }

  @Test
  void anotherClassThatDescribesTheSameClusterSharesIt(ShardedCluster cluster) {
    assertThat(extension().cluster()).isSameAs(cluster);
  }
}
