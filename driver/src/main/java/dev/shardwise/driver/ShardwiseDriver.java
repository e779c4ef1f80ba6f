package dev.shardwise.driver;

import dev.shardwise.driver.config.Address;
import dev.shardwise.driver.config.Config;
import dev.shardwise.driver.config.Mode;
import dev.shardwise.driver.jdbc.ShardwiseConnection;
import dev.shardwise.driver.lookup.ConnectionSource;
import dev.shardwise.driver.planning.Backend;
import dev.shardwise.driver.planning.ConnectionPlanner;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The JDBC driver for {@code jdbc:shardwise:} followed by a vendor URL without its {@code jdbc:},
 * as in {@code jdbc:shardwise:clickhouse://host:8123/db}. Options that start with {@code
 * shardwise.} are its own; all others go to the vendor driver untouched.
 */
public final class ShardwiseDriver implements Driver {
  private static final String VERSION = readVersion();

  static {
    try {
      DriverManager.registerDriver(new ShardwiseDriver());
    } catch (SQLException e) {
      throw new ExceptionInInitializerError(e);
    }
  }

  /** Applications need not call this: DriverManager finds the driver by itself. */
  public ShardwiseDriver() {}

  /** The version of Shardwise, such as {@code 0.1.0}. */
  public static String version() {
    return VERSION;
  }

  @Override
  public boolean acceptsURL(@Nullable String url) throws SQLException {
    if (url == null) {
      throw new SQLException("The URL is null.");
    }
    return Address.isShardwiseUrl(url);
  }

  @Override
  public @Nullable Connection connect(String url, @Nullable Properties info) throws SQLException {
    if (!acceptsURL(url)) {
      return null;
    }
    Address address = Address.of(url, info);
    Config config = Config.of(address.options());
    Connection vendor = address.connect();
    if (config.mode() == Mode.OFF) {
      return vendor;
    }
    Backend backend =
        Backend.acquire(
            address.serverAndUser(), address.host(), config, () -> ConnectionSource.at(address));
    return new ShardwiseConnection(
        vendor, ConnectionPlanner.forUrl(vendor, backend, config, address), backend::release);
  }

  /** Shardwise's options, and then the vendor driver's if the URL is complete enough for it. */
  @Override
  public DriverPropertyInfo[] getPropertyInfo(String url, @Nullable Properties info)
      throws SQLException {
    if (!acceptsURL(url)) {
      return new DriverPropertyInfo[0];
    }
    Address address = Address.of(url, info);
    List<DriverPropertyInfo> all = new ArrayList<>(Config.describe(address.options()));
    try {
      Driver vendor = address.vendorDriver();
      Collections.addAll(
          all, vendor.getPropertyInfo(address.vendorUrl(), address.vendorProperties()));
    } catch (SQLException e) {
      // Consoles ask while the user is still typing the URL.
      LoggerFactory.getLogger(ShardwiseDriver.class).debug("The vendor listed no properties");
    }
    return all.toArray(DriverPropertyInfo[]::new);
  }

  @Override
  public int getMajorVersion() {
    return versionPart(0);
  }

  @Override
  public int getMinorVersion() {
    return versionPart(1);
  }

  @Override
  public boolean jdbcCompliant() {
    return false;
  }

  @Override
  public java.util.logging.Logger getParentLogger() throws SQLFeatureNotSupportedException {
    throw new SQLFeatureNotSupportedException("Shardwise logs through SLF4J.");
  }

  private static int versionPart(int index) {
    return Integer.parseInt(VERSION.split("\\D", -1)[index]);
  }

  /** From a resource and not the manifest, which is lost when an application merges jars. */
  private static String readVersion() {
    try (InputStream in = ShardwiseDriver.class.getResourceAsStream("version.properties")) {
      Properties properties = new Properties();
      properties.load(Objects.requireNonNull(in, "version.properties is missing"));
      return properties.getProperty("version", "");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
