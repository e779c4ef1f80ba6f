package dev.shardwise.driver.client;

import com.clickhouse.client.api.Client;
import com.clickhouse.client.api.query.QuerySettings;
import dev.shardwise.driver.lookup.Channel;
import dev.shardwise.driver.lookup.LookupSource;
import dev.shardwise.driver.vendor.LookupRequests;
import java.sql.SQLException;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** The catalog's look-ups on the application's client, which stays open. */
record ClientLookups(Client client) implements LookupSource {

  @Override
  public <T> T run(BooleanSupplier urgent, Duration limit, Channel.Work<T> work)
      throws SQLException {
    QuerySettings settings = new QuerySettings();
    LookupRequests.detach(settings, limit);
    return work.on(new ClientChannel(client, settings));
  }

  @Override
  public void close() {}
}
