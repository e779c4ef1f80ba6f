package dev.shardwise.it.driver;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.shardwise.rewriter.text.Tokens;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * A proxy on loopback, in front of the lab's first node, that makes it act as another server would.
 */
final class Imitation implements AutoCloseable {
  private static final Set<String> OF_ONE_HOP =
      Set.of(
          "connection",
          "content-length",
          "host",
          "keep-alive",
          "transfer-encoding",
          "expect",
          "upgrade");

  static {
    // Or each reply waits 40 ms for an acknowledgement.
    System.setProperty("sun.net.httpserver.nodelay", "true");
  }

  /** A query, with the headers that name its user. */
  record Request(String sql, Map<String, List<String>> headers) {
    Request with(String other) {
      return new Request(other, headers);
    }

    Request asDefaultUser() {
      Map<String, List<String>> others = new HashMap<>(headers);
      others.keySet().removeIf(name -> name.matches("(?i)authorization|x-clickhouse-(user|key)"));
      return new Request(sql, others);
    }
  }

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Reply(int status, Map<String, List<String>> headers, byte[] body) {
    static Reply error(int code) {
      return new Reply(
          500,
          Map.of("X-ClickHouse-Exception-Code", List.of("" + code)),
          ("Code: " + code + ". DB::Exception: imitated").getBytes(StandardCharsets.UTF_8));
    }
  }

  /** Answers a request, mostly by way of the real server. */
  interface Quirk {
    Reply answer(Request request, Function<Request, Reply> server);
  }

  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final HttpServer proxy;

  Imitation(Quirk quirk) throws IOException {
    proxy = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    proxy.setExecutor(threads);
    proxy.createContext("/", exchange -> serve(exchange, quirk));
    proxy.start();
  }

  /** Before 25.10: in a subquery, such a function has the initiator's value on every node. */
  static Reply foldingServerFunctions(Request request, Function<Request, Reply> server) {
    Map<String, String> folded =
        Map.of(
            "shardNum",
            "toUInt32(0)",
            "shardCount",
            "toUInt32(0)",
            "hostName",
            "'initiator'",
            "tcpPort",
            "toUInt16(1)",
            "uptime",
            "toUInt32(1)",
            "getMacro",
            "'1'");
    Tokens text = Tokens.of(request.sql());
    StringBuilder sql = new StringBuilder();
    int done = 0;
    int subqueryEnd = -1;
    for (int at = 0; at < text.size(); at++) {
      subqueryEnd =
          at > subqueryEnd && text.is(at, "(") && text.is(at + 1, "SELECT")
              ? text.closer(at)
              : subqueryEnd;
      if (at < subqueryEnd && text.is(at + 1, "(") && folded.containsKey(text.value(at))) {
        sql.append(request.sql(), done, text.start(at)).append(folded.get(text.value(at)));
        done = text.end(text.closer(at + 1));
      }
    }
    return server.apply(request.with(sql + request.sql().substring(done)));
  }

  /** The lab's URL, by way of this proxy. It cannot write the server's compression. */
  String url(String... parameters) {
    return Lab.url(parameters)
            .replace(
                Lab.node(1).httpUri().getAuthority(), "127.0.0.1:" + proxy.getAddress().getPort())
        + "&compress=0";
  }

  Connection connect(String... parameters) throws SQLException {
    return DriverManager.getConnection(url(parameters));
  }

  @Override
  public void close() {
    proxy.stop(0);
    threads.shutdownNow();
  }

  private void serve(HttpExchange exchange, Quirk quirk) throws IOException {
    try (exchange) {
      Request request =
          new Request(
              new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8),
              exchange.getRequestHeaders());
      Reply reply = quirk.answer(request, sent -> forward(exchange.getRequestURI(), sent));
      copy(reply.headers(), exchange.getResponseHeaders()::add);
      exchange.sendResponseHeaders(
          reply.status(), reply.body().length == 0 ? -1 : reply.body().length);
      exchange.getResponseBody().write(reply.body());
    }
  }

  private Reply forward(URI path, Request request) {
    HttpRequest.Builder builder =
        HttpRequest.newBuilder(Lab.node(1).httpUri().resolve(path))
            .POST(HttpRequest.BodyPublishers.ofString(request.sql()));
    copy(request.headers(), builder::header);
    HttpResponse<byte[]> response =
        client.sendAsync(builder.build(), HttpResponse.BodyHandlers.ofByteArray()).join();
    return new Reply(response.statusCode(), response.headers().map(), response.body());
  }

  private static void copy(Map<String, List<String>> headers, BiConsumer<String, String> to) {
    headers.forEach(
        (name, values) ->
            values.stream()
                .filter(unused -> !OF_ONE_HOP.contains(name.toLowerCase(Locale.ROOT)))
                .forEach(value -> to.accept(name, value)));
  }
}
