package dev.shardwise.it.driver.cost;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/**
 * Reads ten million rows through each driver. A difference of 2% is smaller than the drift between
 * two JVMs, so one invocation reads both, in turns of 10,000 rows, and times each by itself.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
public class Reading {
  static final int ROWS = 10_000_000;

  private static final int TURN = 10_000;
  private static final String QUERY =
      "SELECT number, toUInt32(number % 1000) FROM numbers(" + ROWS + ")";

  /** The cluster, as a URL of the vendor's. */
  @Param("")
  public String url;

  /** The nanoseconds that each driver took, and how many times each read all rows. */
  @State(Scope.Thread)
  @AuxCounters(AuxCounters.Type.EVENTS)
  public static class Clocks {
    public long vendor;
    public long shardwise;
    public long reads;
  }

  private Connection vendor;
  private Connection shardwise;

  @Setup
  public void connect() throws SQLException {
    vendor = DriverManager.getConnection(url);
    shardwise = DriverManager.getConnection(url.replace("jdbc:", "jdbc:shardwise:"));
  }

  @TearDown
  public void close() throws SQLException {
    shardwise.close();
    vendor.close();
  }

  @Benchmark
  public long both(Clocks clocks) throws SQLException {
    long sum = 0;
    try (Statement first = vendor.createStatement();
        Statement second = shardwise.createStatement()) {
      long start = System.nanoTime();
      ResultSet plain = first.executeQuery(QUERY);
      long between = System.nanoTime();
      ResultSet wrapped = second.executeQuery(QUERY);
      for (int read = 0; read <= ROWS; read += TURN) {
        long end = System.nanoTime();
        clocks.vendor += between - start;
        clocks.shardwise += end - between;
        start = end;
        sum += readPlain(plain);
        between = System.nanoTime();
        sum += readWrapped(wrapped);
      }
    }
    clocks.reads++;
    return sum;
  }

  // The two loops are apart so that each sees one class, as an application's loop does.
  private static long readPlain(ResultSet rows) throws SQLException {
    long sum = 0;
    for (int row = 0; row < TURN && rows.next(); row++) {
      sum += rows.getLong(1) + rows.getInt(2);
    }
    return sum;
  }

  private static long readWrapped(ResultSet rows) throws SQLException {
    long sum = 0;
    for (int row = 0; row < TURN && rows.next(); row++) {
      sum += rows.getLong(1) + rows.getInt(2);
    }
    return sum;
  }
}
