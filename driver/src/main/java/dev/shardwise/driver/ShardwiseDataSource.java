package dev.shardwise.driver;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.shardwise.driver.config.Config;
import dev.shardwise.driver.config.Mode;
import dev.shardwise.driver.jdbc.ShardwiseConnection;
import dev.shardwise.driver.lookup.BorrowedConnections;
import dev.shardwise.driver.lookup.ConnectionSource;
import dev.shardwise.driver.lookup.DruidWall;
import dev.shardwise.driver.lookup.WaitingConnections;
import dev.shardwise.driver.planning.Backend;
import dev.shardwise.driver.planning.ConnectionPlanner;
import dev.shardwise.driver.session.SessionChanges;
import dev.shardwise.driver.session.SessionTracker;
import dev.shardwise.driver.vendor.Vendor;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLNonTransientConnectionException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import javax.sql.DataSource;

/**
 * Plans the statements of any other DataSource's connections. Close it to end its threads; that
 * leaves the DataSource inside it open.
 */
public final class ShardwiseDataSource implements DataSource, AutoCloseable {
  private final DataSource delegate;
  private final DataSource lookups;
  private final Config config;
  private final SessionChanges sessionChanges = new SessionChanges();

  /** Each lasts as long as one of its connections, or its catalog. */
  private final Cache<List<String>, Account> accounts =
      Caffeine.newBuilder().executor(Runnable::run).weakValues().build();

  /** By physical connection, whose state outlasts a borrow from a pool. */
  private final Cache<Connection, Tracked> sessions =
      Caffeine.newBuilder().executor(Runnable::run).weakKeys().build();

  private volatile boolean closed;

  private record Tracked(Account account, SessionTracker session) {}

  /** One user, and the key of that user's catalog. */
  private final class Account {
    final WaitingConnections waiting = new WaitingConnections();
    final ConnectionSource.Opener opener;

    /** Those of its first connection, and so of its look-ups. */
    final List<String> roles;

    Account(ConnectionSource.Opener opener, List<String> roles) {
      this.opener = opener;
      this.roles = roles;
    }

    Backend acquire() {
      return Backend.acquire(
          this, "DataSource", config, () -> new BorrowedConnections(opener, waiting, roles));
    }

    /** The catalog lingers, so that checks outlast short-lived connections. */
    void release(Backend backend) {
      backend.releaseSoon();
      if (closed) {
        Backend.endLingering(this::equals);
      }
    }
  }

  /** With the default options. */
  public ShardwiseDataSource(DataSource delegate) throws SQLException {
    this(delegate, Map.of());
  }

  /**
   * Borrows connections of the same DataSource for catalog look-ups.
   *
   * @param options by key, such as {@code shardwise.mode}
   * @throws SQLException naming an option that is wrong
   */
  public ShardwiseDataSource(DataSource delegate, Map<String, String> options) throws SQLException {
    this(delegate, delegate, options);
  }

  /**
   * For a DataSource whose connections have a {@code session_id}, where look-ups must not run.
   *
   * @param lookups reaches the same server as the same user, without a session
   */
  public ShardwiseDataSource(DataSource delegate, DataSource lookups, Map<String, String> options)
      throws SQLException {
    this.delegate = Objects.requireNonNull(delegate, "delegate");
    this.lookups = Objects.requireNonNull(lookups, "lookups");
    this.config = Config.of(options);
  }

  @Override
  public Connection getConnection() throws SQLException {
    return planned(delegate.getConnection(), List.of(), lookups::getConnection);
  }

  @Override
  public Connection getConnection(String user, String password) throws SQLException {
    return planned(
        delegate.getConnection(user, password),
        Arrays.asList(user, password),
        () -> lookups.getConnection(user, password));
  }

  /** Connections that are still open keep working. */
  @Override
  public synchronized void close() {
    closed = true;
    Backend.endLingering(Set.copyOf(accounts.asMap().values())::contains);
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    if (type.isInstance(this)) {
      return type.cast(this);
    }
    return type.isInstance(delegate) ? type.cast(delegate) : delegate.unwrap(type);
  }

  @Override
  public boolean isWrapperFor(Class<?> type) throws SQLException {
    return type.isInstance(this) || type.isInstance(delegate) || delegate.isWrapperFor(type);
  }

  @Override
  public PrintWriter getLogWriter() throws SQLException {
    return delegate.getLogWriter();
  }

  @Override
  public void setLogWriter(PrintWriter out) throws SQLException {
    delegate.setLogWriter(out);
  }

  @Override
  public int getLoginTimeout() throws SQLException {
    return delegate.getLoginTimeout();
  }

  @Override
  public void setLoginTimeout(int seconds) throws SQLException {
    delegate.setLoginTimeout(seconds);
  }

  @Override
  public java.util.logging.Logger getParentLogger() throws SQLFeatureNotSupportedException {
    return delegate.getParentLogger();
  }

  private synchronized Connection planned(
      Connection vendor, List<String> credentials, ConnectionSource.Opener opener)
      throws SQLException {
    if (closed) {
      vendor.close();
      throw new SQLNonTransientConnectionException("The ShardwiseDataSource is closed.", "08003");
    }
    if (config.mode() == Mode.OFF) {
      return vendor;
    }
    try {
      if (lookups == delegate && accounts.getIfPresent(credentials) == null) {
        DruidWall.requireNone(vendor);
      }
      Connection physical = Vendor.physical(vendor);
      List<String> roles = Vendor.roles(physical);
      Account account = accounts.get(credentials, unknown -> new Account(opener, roles));
      // A DataSource of their own is how look-ups stay out of the application's sessions.
      boolean hasSessions = lookups != delegate;
      Tracked tracked = sessions.getIfPresent(physical);
      if (tracked == null || !tracked.account().equals(account)) {
        tracked =
            new Tracked(
                account, SessionTracker.ofDataSource(sessionChanges, account.roles, hasSessions));
        sessions.put(physical, tracked);
      }
      Backend backend = account.acquire();
      return new ShardwiseConnection(
          vendor,
          ConnectionPlanner.forDataSource(
              vendor,
              physical,
              backend,
              config,
              tracked.session(),
              hasSessions ? null : account.waiting),
          () -> account.release(backend));
    } catch (SQLException e) {
      vendor.close();
      throw e;
    }
  }
}
