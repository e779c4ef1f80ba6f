package dev.shardwise.driver.lookup;

import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the catalog's queries, each within a time limit, and leaves none running at the end. */
public final class Lookups {
  private static final Logger LOG = LoggerFactory.getLogger(Lookups.class);
  private static final Duration LOAD_LIMIT = Duration.ofMinutes(1);
  private static final Duration GRACE = Duration.ofSeconds(1);

  private final Set<Channel> checking = ConcurrentHashMap.newKeySet();
  private final LongAdder count = new LongAdder();
  private volatile @Nullable LookupSource source;

  public void open(LookupSource opened) {
    source = opened;
  }

  /** Refuses further look-ups. The task that is returned ends those that run. */
  public Runnable close() {
    LookupSource closing = source;
    source = null;
    List<Channel> running = List.copyOf(checking);
    return () -> {
      running.forEach(Lookups::cancel);
      if (closing != null) {
        closing.close();
      }
    };
  }

  public long count() {
    return count.sum();
  }

  /** Reads the initiator's system tables. See {@link Row#fetch}. */
  public List<Row> load(String from, String... columns) throws SQLException {
    return run(() -> true, LOAD_LIMIT, channel -> Row.fetch(channel, List.of(columns), from));
  }

  /** The first column of a statement that cannot stand in a subquery, such as an EXPLAIN. */
  public List<String> lines(Duration limit, String sql) throws SQLException {
    return column(limit, sql, 1);
  }

  /** Another of its columns, counted from 1. */
  public List<String> column(Duration limit, String sql, int column) throws SQLException {
    return run(
        () -> true,
        limit.plus(GRACE),
        channel -> channel.column(sql + " " + Row.MARK + " /* " + Row.nonce() + " */", column));
  }

  /** Reads from the shards. A query that fails here is killed, in case it still runs there. */
  List<Row> check(BooleanSupplier urgent, Duration limit, String from, String... columns)
      throws SQLException {
    return run(urgent, limit.plus(GRACE), cancellable(from, columns));
  }

  /** The same for a validation. */
  List<Row> validate(Duration limit, String from, String... columns) throws SQLException {
    return counted().runBeside(limit.plus(GRACE), cancellable(from, columns));
  }

  private Channel.Work<List<Row>> cancellable(String from, String... columns) {
    return channel -> {
      checking.add(channel);
      try {
        return Row.fetch(channel, List.of(columns), from);
      } catch (SQLException e) {
        if (ErrorCodes.of(e) == 0 && source != null) {
          cancel(channel);
        }
        throw e;
      } finally {
        checking.remove(channel);
      }
    };
  }

  private <T> List<T> run(BooleanSupplier urgent, Duration limit, Channel.Work<List<T>> work)
      throws SQLException {
    return counted().run(urgent, limit, work);
  }

  private LookupSource counted() {
    LookupSource current = source;
    if (current == null) {
      throw Workers.stopped();
    }
    count.increment();
    return current;
  }

  private static void cancel(Channel channel) {
    try {
      channel.cancel();
    } catch (SQLException | RuntimeException e) {
      LOG.debug("A check could not be cancelled", e);
    }
  }
}
