package dev.shardwise.driver.client;

import com.clickhouse.client.api.Client;
import com.clickhouse.client.api.query.GenericRecord;
import com.clickhouse.client.api.query.QuerySettings;
import dev.shardwise.driver.lookup.Channel;
import dev.shardwise.rewriter.text.Quoting;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Look-ups as requests of the application's client, so with its credentials, proxy and TLS. */
final class ClientChannel implements Channel {
  private final Client client;
  private final QuerySettings settings;
  private volatile String queryId = "";

  ClientChannel(Client client, QuerySettings settings) {
    this.client = client;
    this.settings = settings;
  }

  @Override
  public @Nullable List<?> firstArray(String sql) throws SQLException {
    List<GenericRecord> rows = rows(sql);
    return rows.isEmpty() ? null : rows.get(0).getList(1);
  }

  @Override
  public List<String> column(String sql, int column) throws SQLException {
    return rows(sql).stream().map(row -> row.getString(column)).toList();
  }

  @Override
  public void cancel() throws SQLException {
    rows("KILL QUERY WHERE query_id = " + Quoting.string(queryId));
  }

  private List<GenericRecord> rows(String sql) throws SQLException {
    String id = UUID.randomUUID().toString();
    queryId = id;
    QuerySettings own = new QuerySettings(settings.getAllSettings()).setQueryId(id);
    return ClientFailure.catching(() -> client.queryAll(sql, own));
  }
}
