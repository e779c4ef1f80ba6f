package dev.shardwise.driver.client;

import com.clickhouse.client.api.Client;
import com.clickhouse.client.api.ClientException;
import com.clickhouse.client.api.query.GenericRecord;
import com.clickhouse.client.api.query.QueryResponse;
import com.clickhouse.client.api.query.QuerySettings;
import dev.shardwise.driver.config.Config;
import dev.shardwise.driver.config.Mode;
import dev.shardwise.driver.execution.Execution;
import dev.shardwise.driver.planning.Backend;
import dev.shardwise.driver.planning.ConnectionPlanner;
import java.net.URI;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Runs queries on a {@code client-v2} {@link Client} as the driver would: with the same plans,
 * validation and second plan. Its methods are named after the client's, and throw what the client
 * throws. Thread-safe: keep one for each client. Closing it leaves the client open.
 */
public final class ShardwiseClient implements AutoCloseable {
  private final Client client;
  private final Config config;
  private final RequestSessions sessions;
  private final Backend backend;
  private final AtomicBoolean closed = new AtomicBoolean();

  /** With the default options. */
  public ShardwiseClient(Client client) {
    this(client, Map.of());
  }

  /**
   * Takes the driver's options.
   *
   * @param options by key, such as {@code shardwise.mode}
   * @throws IllegalArgumentException naming an option that is wrong
   */
  public ShardwiseClient(Client client, Map<String, String> options) {
    this.client = Objects.requireNonNull(client, "client");
    this.config = configOf(options);
    this.sessions = new RequestSessions(client, config.limits().refresh());
    this.backend =
        Backend.acquire(client, hostsOf(client), config, () -> new ClientLookups(client));
  }

  /** As {@link #query(String, Map, QuerySettings)}, with no parameters or settings. */
  public CompletableFuture<QueryResponse> query(String sql) {
    return query(sql, null, null);
  }

  /** As {@link #query(String, Map, QuerySettings)}, with no parameters. */
  public CompletableFuture<QueryResponse> query(String sql, @Nullable QuerySettings settings) {
    return query(sql, null, settings);
  }

  /**
   * Plans a statement and sends it. It returns when the server has begun to answer, also on an
   * asynchronous client, since only then is it known whether a second plan is needed.
   *
   * @throws ClientException also if Shardwise refuses the statement
   */
  public CompletableFuture<QueryResponse> query(
      String sql, @Nullable Map<String, Object> parameters, @Nullable QuerySettings settings) {
    return CompletableFuture.completedFuture(
        run(sql, settings, parameters, (text, own) -> client.query(text, parameters, own).join()));
  }

  /** As {@link #queryAll(String, Map, QuerySettings)}, with no parameters or settings. */
  public List<GenericRecord> queryAll(String sql) {
    return queryAll(sql, null, null);
  }

  /** As {@link #queryAll(String, Map, QuerySettings)}, with no settings. */
  public List<GenericRecord> queryAll(String sql, @Nullable Map<String, Object> parameters) {
    return queryAll(sql, parameters, null);
  }

  /**
   * Plans a statement, and reads all of its rows into memory.
   *
   * @throws ClientException also if Shardwise refuses the statement
   */
  public List<GenericRecord> queryAll(
      String sql, @Nullable Map<String, Object> parameters, @Nullable QuerySettings settings) {
    return run(sql, settings, parameters, (text, own) -> client.queryAll(text, parameters, own));
  }

  /** Ends Shardwise's threads. */
  @Override
  public void close() {
    if (closed.compareAndSet(false, true)) {
      backend.release();
    }
  }

  private <T> T run(
      String sql,
      @Nullable QuerySettings given,
      @Nullable Map<String, Object> parameters,
      BiFunction<String, @Nullable QuerySettings, T> call) {
    Objects.requireNonNull(sql, "sql");
    if (closed.get()) {
      throw new IllegalStateException("The ShardwiseClient is closed.");
    }
    if (config.mode() == Mode.OFF) {
      return call.apply(sql, given);
    }
    QuerySettings settings = Objects.requireNonNullElseGet(given, QuerySettings::new);
    String database =
        Objects.requireNonNullElse(settings.getDatabase(), client.getDefaultDatabase());
    boolean otherRights = sessions.hasOtherRights(settings);
    ConnectionPlanner planner =
        ConnectionPlanner.forRequest(backend, config, sessions.reader(settings), otherRights);
    ClientCall<T> request = new ClientCall<>(client, planner, database, settings, parameters, call);
    try {
      return Execution.run(planner, request, planner.plan(sql, database, request));
    } catch (SQLException error) {
      throw ClientFailure.forTheCaller(error);
    } finally {
      if (!otherRights && planner.hasOtherRoles()) {
        sessions.sawSetRole();
      }
    }
  }

  private static Config configOf(Map<String, String> options) {
    try {
      return Config.of(options);
    } catch (SQLException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  @SuppressWarnings("deprecation") // The client has no other way to name its servers.
  private static String hostsOf(Client client) {
    return client.getEndpoints().stream()
        .map(URI::create)
        .map(endpoint -> endpoint.getHost() + ":" + endpoint.getPort())
        .sorted()
        .collect(Collectors.joining(","));
  }
}
