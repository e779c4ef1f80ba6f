package dev.shardwise.driver.lookup;

import dev.shardwise.driver.vendor.Vendor;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Borrows a connection from a DataSource for each look-up. That may be a pool whose connections are
 * all held by threads that wait for this very look-up; then one of theirs, which is idle, serves.
 */
public final class BorrowedConnections implements ConnectionSource {
  private static final Logger LOG = LoggerFactory.getLogger(BorrowedConnections.class);
  private static final long PATIENCE_MILLIS = 100;

  private final Opener opener;
  private final WaitingConnections waiting;
  private final List<String> roles;
  private final Lane borrowers = SharedThreads.acquire().lane(Job.BORROW);

  /** Every look-up sends {@code roles}, whatever the last borrower has left on its connection. */
  public BorrowedConnections(Opener opener, WaitingConnections waiting, List<String> roles) {
    this.roles = roles;
    this.opener = opener;
    this.waiting = waiting;
  }

  @Override
  public <T> T use(BooleanSupplier urgent, Work<T> work) throws SQLException {
    CompletableFuture<Connection> borrowed = new CompletableFuture<>();
    FutureTask<Boolean> borrowing = new FutureTask<>(() -> borrow(borrowed), true);
    borrowers.execute(borrowing);
    try {
      while (!arrives(borrowed)) {
        Optional<T> done = waiting.use(urgent.getAsBoolean(), work);
        if (done.isPresent()) {
          return done.get();
        }
      }
      return work.with(borrowed.join());
    } finally {
      if (borrowed.cancel(false)) {
        // The thread may be needed for another DataSource.
        borrowing.cancel(true);
      } else if (!borrowed.isCompletedExceptionally()) {
        giveBack(borrowed.join());
      }
    }
  }

  /** Under load the pool has no connection to spare, and clickhouse-jdbc's can run two queries. */
  @Override
  public <T> T runBeside(Duration limit, Channel.Work<T> work) throws SQLException {
    Connection shared = waiting.shared();
    if (shared == null || shared.isClosed()) {
      return run(() -> true, limit, work);
    }
    try (StatementChannel channel = new StatementChannel(shared.createStatement())) {
      prepare(channel.statement());
      Vendor.detach(channel.statement(), limit);
      return work.on(channel);
    }
  }

  @Override
  public void prepare(Statement lookup) throws SQLException {
    Vendor.setRoles(lookup, roles);
  }

  @Override
  public void close() {
    borrowers.close();
    SharedThreads.release();
  }

  private void borrow(CompletableFuture<Connection> borrowed) {
    try {
      if (!borrowed.isCancelled()) {
        Connection connection = opener.open();
        if (!borrowed.complete(connection)) {
          giveBack(connection);
        }
      }
    } catch (SQLException | RuntimeException e) {
      borrowed.completeExceptionally(e);
    }
  }

  private static boolean arrives(Future<Connection> borrowed) throws SQLException {
    try {
      borrowed.get(PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
      return true;
    } catch (TimeoutException e) {
      return false;
    } catch (ExecutionException e) {
      throw e.getCause() instanceof SQLException cause ? cause : new SQLException(e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new SQLException("the DataSource has been closed", e);
    }
  }

  private static void giveBack(Connection connection) {
    try {
      connection.close();
    } catch (SQLException e) {
      LOG.debug("A borrowed connection did not close", e);
    }
  }
}
