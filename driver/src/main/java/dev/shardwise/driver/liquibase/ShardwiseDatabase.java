package dev.shardwise.driver.liquibase;

import dev.shardwise.driver.ShardwiseDriver;
import dev.shardwise.driver.config.Address;
import liquibase.database.DatabaseConnection;
import liquibase.database.core.UnsupportedDatabase;
import org.jspecify.annotations.Nullable;

/**
 * Tells Liquibase the driver for a Shardwise URL. It claims no connection, which leaves that to the
 * ClickHouse extension.
 */
public final class ShardwiseDatabase extends UnsupportedDatabase {
  /** Called by Liquibase. */
  public ShardwiseDatabase() {}

  @Override
  public String getShortName() {
    return "shardwise";
  }

  @Override
  public @Nullable String getDefaultDriver(String url) {
    return Address.isShardwiseUrl(url) ? ShardwiseDriver.class.getName() : null;
  }

  @Override
  public boolean isCorrectDatabaseImplementation(DatabaseConnection connection) {
    return false;
  }
}
