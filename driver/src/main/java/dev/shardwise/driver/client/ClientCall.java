package dev.shardwise.driver.client;

import com.clickhouse.client.api.Client;
import com.clickhouse.client.api.ClientConfigProperties;
import com.clickhouse.client.api.query.GenericRecord;
import com.clickhouse.client.api.query.QueryResponse;
import com.clickhouse.client.api.query.QuerySettings;
import dev.shardwise.driver.execution.Call;
import dev.shardwise.driver.planning.ConnectionPlanner;
import dev.shardwise.driver.planning.Planned;
import dev.shardwise.driver.validation.Report;
import dev.shardwise.driver.vendor.LookupRequests;
import dev.shardwise.driver.vendor.Retries;
import dev.shardwise.rewriter.text.Quoting;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * One request of the application's. It keeps no warnings, and cannot be cancelled before it is
 * sent.
 */
final class ClientCall<T> implements Call<T> {
  private static final Duration KILL_LIMIT = Duration.ofSeconds(5);

  private final Client client;
  private final ConnectionPlanner planner;
  private final String database;
  private final QuerySettings settings;
  private final @Nullable Map<String, Object> parameters;
  private final BiFunction<String, @Nullable QuerySettings, T> request;
  private volatile @Nullable String queryId;

  ClientCall(
      Client client,
      ConnectionPlanner planner,
      String database,
      QuerySettings settings,
      @Nullable Map<String, Object> parameters,
      BiFunction<String, @Nullable QuerySettings, T> request) {
    this.client = client;
    this.planner = planner;
    this.database = database;
    this.settings = settings;
    this.parameters = parameters;
    this.request = request;
  }

  @Override
  public int timeoutSeconds() {
    return 0;
  }

  @Override
  public boolean isCancelled() {
    return false;
  }

  @Override
  public void planned(Planned planned) {}

  @Override
  public boolean canSendAgain() {
    return true;
  }

  @Override
  public T send(Planned planned) throws SQLException {
    QuerySettings own = copy();
    if (planned.runsOnce()) {
      Retries.sendOnce(own);
    } else if (own.getQueryId() == null && planner.mayRunUnvalidated(planned)) {
      own.setQueryId(UUID.randomUUID().toString());
    }
    queryId = own.getQueryId();
    return ClientFailure.catching(() -> request.apply(planned.sql(), own));
  }

  /** Under an id of the application's it waits for the end, since the next plan has the same. */
  @Override
  public void interrupt() throws SQLException {
    String id = queryId;
    if (id != null) {
      QuerySettings aside = new QuerySettings();
      LookupRequests.detach(aside, KILL_LIMIT);
      ClientFailure.catching(
          () ->
              client.queryAll(
                  "KILL QUERY WHERE query_id = "
                      + Quoting.string(id)
                      + (settings.getQueryId() == null ? " ASYNC" : " SYNC"),
                  aside));
    }
  }

  @Override
  public void discard(T reply) throws SQLException {
    try {
      if (reply instanceof QueryResponse response) {
        response.close();
      }
    } catch (Exception e) {
      throw new SQLException(e);
    }
  }

  @Override
  public @Nullable String valueOf(Report.PartitionTest test) throws SQLException {
    QuerySettings own = copy().setQueryId(UUID.randomUUID().toString());
    own.resetOption(ClientConfigProperties.INPUT_OUTPUT_FORMAT.getKey());
    List<GenericRecord> rows =
        ClientFailure.catching(() -> client.queryAll(test.sql(), parameters, own));
    return rows.isEmpty() ? null : rows.get(0).getString(1);
  }

  @Override
  public void ended(Planned first, @Nullable SQLException error) {
    planner.afterSending(first, database, error);
  }

  /** The application may share its settings among threads. */
  private QuerySettings copy() {
    return QuerySettings.merge(settings, new QuerySettings());
  }
}
