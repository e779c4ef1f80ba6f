package dev.shardwise.driver.flyway;

import dev.shardwise.driver.ShardwiseDriver;
import dev.shardwise.driver.config.Address;
import java.sql.Connection;
import java.sql.Types;
import java.util.ServiceLoader;
import org.flywaydb.core.api.FlywayException;
import org.flywaydb.core.api.ResourceProvider;
import org.flywaydb.core.api.configuration.Configuration;
import org.flywaydb.core.extensibility.Plugin;
import org.flywaydb.core.internal.database.DatabaseType;
import org.flywaydb.core.internal.database.base.BaseDatabaseType;
import org.flywaydb.core.internal.database.base.Database;
import org.flywaydb.core.internal.jdbc.JdbcConnectionFactory;
import org.flywaydb.core.internal.jdbc.StatementInterceptor;
import org.flywaydb.core.internal.parser.Parser;
import org.flywaydb.core.internal.parser.ParsingContext;

/**
 * Tells Flyway the driver for a Shardwise URL. The connection then says that it is ClickHouse, and
 * Flyway's own plugin does the rest. This does not extend that plugin, since every Flyway loads it,
 * also one that migrates another database and has no such plugin.
 */
public final class ShardwiseDatabaseType extends BaseDatabaseType {
  /** Called by Flyway. */
  public ShardwiseDatabaseType() {}

  @Override
  public String getName() {
    return "Shardwise";
  }

  @Override
  public boolean handlesJDBCUrl(String url) {
    return Address.isShardwiseUrl(url);
  }

  @Override
  public String getDriverClass(String url, ClassLoader classLoader) {
    return ShardwiseDriver.class.getName();
  }

  @Override
  public boolean handlesDatabaseProductNameAndVersion(
      String productName, String productVersion, Connection connection) {
    return false;
  }

  @Override
  public int getNullType() {
    return Types.NULL;
  }

  @Override
  public boolean detectUserRequiredByUrl(String url) {
    return !url.contains("user=");
  }

  @Override
  public boolean detectPasswordRequiredByUrl(String url) {
    return !url.contains("password=");
  }

  @Override
  public Database<?> createDatabase(
      Configuration configuration,
      JdbcConnectionFactory connections,
      StatementInterceptor interceptor) {
    return clickHouse(configuration).createDatabase(configuration, connections, interceptor);
  }

  @Override
  public Parser createParser(
      Configuration configuration, ResourceProvider resources, ParsingContext context) {
    return clickHouse(configuration).createParser(configuration, resources, context);
  }

  private static DatabaseType clickHouse(Configuration configuration) {
    for (Plugin plugin : ServiceLoader.load(Plugin.class, configuration.getClassLoader())) {
      if (plugin instanceof DatabaseType type && type.handlesJDBCUrl("jdbc:clickhouse:")) {
        return type;
      }
    }
    throw new FlywayException(
        "Flyway needs org.flywaydb:flyway-database-clickhouse on the class path.");
  }
}
