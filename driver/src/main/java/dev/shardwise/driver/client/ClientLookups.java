package dev.shardwise.driver.client;

import com.clickhouse.client.api.Client;
import com.clickhouse.client.api.ClientConfigProperties;
import com.clickhouse.client.api.query.QuerySettings;
import dev.shardwise.driver.catalog.Channel;
import dev.shardwise.driver.catalog.LookupSource;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;

/** The catalog's look-ups on the application's client, which stays open. */
record ClientLookups(Client client) implements LookupSource {
  private static final List<String> OF_THE_SESSION =
      List.of("session_id", "session_check", "session_timeout");

  @Override
  public <T> T run(BooleanSupplier urgent, Duration limit, Channel.Work<T> work)
      throws SQLException {
    QuerySettings settings =
        new QuerySettings()
            .setDatabase("system")
            .setOption(
                ClientConfigProperties.SOCKET_OPERATION_TIMEOUT.getKey(),
                Math.toIntExact(limit.toMillis()));
    // The client sends no setting whose value is null.
    OF_THE_SESSION.forEach(
        name -> settings.setOption(ClientConfigProperties.serverSetting(name), null));
    return work.on(new ClientChannel(client, settings));
  }

  @Override
  public void close() {}
}
