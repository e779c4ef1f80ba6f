package dev.shardwise.testkit;

import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;

/** The kit's own line to a node. It does not depend on the JDBC drivers that are under test. */
final class Http {
  private static final HttpClient CLIENT =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .proxy(HttpClient.Builder.NO_PROXY)
          .connectTimeout(Duration.ofSeconds(10))
          .build();

  private Http() {}

  /** The body of the reply. */
  static String post(URI node, String database, String sql) {
    // Without wait_end_of_query, an error in mid-result would come with status 200.
    URI uri = node.resolve("/?wait_end_of_query=1&log_queries=0&database=" + encode(database));
    HttpRequest request =
        HttpRequest.newBuilder(uri).POST(HttpRequest.BodyPublishers.ofString(sql)).build();
    try {
      HttpResponse<String> reply = send(request);
      if (reply.statusCode() != 200) {
        throw new ClusterException(reply.body().strip());
      }
      return reply.body();
    } catch (IOException e) {
      throw new ClusterException("No answer from " + node + ": " + e, e);
    }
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

  private static HttpResponse<String> send(HttpRequest request) throws IOException {
    try {
      return CLIENT.send(request, HttpResponse.BodyHandlers.ofString());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ClusterException("Interrupted while waiting for a node", e);
    }
  }
}
