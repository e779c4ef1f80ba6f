package dev.shardwise.it.benchmark;

import dev.shardwise.testkit.Node;
import dev.shardwise.testkit.ShardedCluster;
import java.io.IOException;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One generated table of TPC-H or TPC-DS.
 *
 * @param columns each with its type
 * @param placedBy the sharding key, or null for a table that every node has whole
 * @param rows each as a line of TabSeparated
 */
record TpcTable(
    String name,
    List<String> columns,
    List<String> primaryKey,
    String placedBy,
    Supplier<Stream<String>> rows) {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  /** Fills the database, and its one-node copy on the first node. */
  void load(ShardedCluster cluster, String database, String copy) throws IOException {
    String layout =
        "(%s) ENGINE = MergeTree ORDER BY (%s)"
            .formatted(String.join(", ", columns), String.join(", ", primaryKey));
    String table = database + "." + name;
    Node first = cluster.node(1);
    byte[] data = rows.get().collect(Collectors.joining("\n")).getBytes(StandardCharsets.UTF_8);
    first.execute("CREATE TABLE %s.%s %s".formatted(copy, name, layout));
    insert(first, copy + "." + name, data);
    if (placedBy == null) {
      for (Node node : cluster.nodes()) {
        node.execute("CREATE TABLE " + table + layout);
        insert(node, table, data);
      }
    } else {
      cluster.executeOnEveryNode(
          "CREATE TABLE %1$s_l %2$s; CREATE TABLE %1$s AS %1$s_l ENGINE = Distributed(main, %3$s, %4$s_l, %5$s)"
              .formatted(table, layout, database, name, placedBy));
      first.execute("INSERT INTO %s SELECT * FROM %s.%s".formatted(table, copy, name));
    }
  }

  private static void insert(Node node, String table, byte[] data) throws IOException {
    String query =
        URLEncoder.encode("INSERT INTO " + table + " FORMAT TabSeparated", StandardCharsets.UTF_8);
    HttpRequest request =
        HttpRequest.newBuilder(node.httpUri().resolve("/?query=" + query))
            .POST(HttpRequest.BodyPublishers.ofByteArray(data))
            .build();
    HttpResponse<String> response =
        HTTP.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
    if (response.statusCode() != 200) {
      throw new IOException("Cannot fill " + table + ": " + response.body());
    }
  }
}
