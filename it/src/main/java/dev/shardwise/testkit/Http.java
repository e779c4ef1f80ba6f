package dev.shardwise.testkit;

import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HexFormat;

/** The kit's own line to a node. It does not depend on the JDBC drivers that are under test. */
final class Http {
  private static final HttpClient CLIENT =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .proxy(HttpClient.Builder.NO_PROXY)
          .connectTimeout(Duration.ofSeconds(10))
          .build();

  private Http() {}

  /** The reply to a statement. */
  static String post(URI node, String database, String sql) {
    return new String(bytes(node, database, sql), StandardCharsets.UTF_8);
  }

  /** The reply to a query in a binary format. */
  static byte[] bytes(URI node, String database, String sql) {
    return exchange(node, "database=" + encode(database), sql.getBytes(StandardCharsets.UTF_8));
  }

  /** Sends an INSERT with its data. */
  static void insert(URI node, String sql, byte[] data) {
    exchange(node, "query=" + encode(sql), data);
  }

  private static byte[] exchange(URI node, String parameter, byte[] body) {
    // Without wait_end_of_query, an error in mid-result would come with status 200.
    URI uri = node.resolve("/?wait_end_of_query=1&log_queries=0&" + parameter);
    HttpRequest request =
        HttpRequest.newBuilder(uri).POST(HttpRequest.BodyPublishers.ofByteArray(body)).build();
    try {
      HttpResponse<byte[]> reply = send(request);
      if (reply.statusCode() != 200) {
        throw new ClusterException(new String(reply.body(), StandardCharsets.UTF_8).strip());
      }
      return reply.body();
    } catch (IOException e) {
      throw new ClusterException("No answer from " + node + ": " + e, e);
    }
  }

  /** The text of a value that a query gave as {@code hex(...)}, and so with no escapes. */
  static String unhex(String hex) {
    return new String(HexFormat.of().parseHex(hex), StandardCharsets.UTF_8);
  }

  static boolean answers(URI node) {
    HttpRequest request =
        HttpRequest.newBuilder(node.resolve("/?log_queries=0&query=SELECT+1"))
            .timeout(Duration.ofSeconds(10))
            .build();
    try {
      send(request);
      return true;
    } catch (IOException notYet) {
      return false;
    }
  }

  static String encode(String text) {
    return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
  }

  private static HttpResponse<byte[]> send(HttpRequest request) throws IOException {
    try {
      return CLIENT.send(request, HttpResponse.BodyHandlers.ofByteArray());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ClusterException("Interrupted while waiting for a node", e);
    }
  }
}
