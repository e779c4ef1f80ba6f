package dev.shardwise.it.driver.cost;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.Blackhole;

/** What Shardwise adds to {@code prepareStatement}, beside the vendor's own. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
public class Planning {
  /** About 500 bytes: a colocated join and a broadcast IN. It is cut where it varies. */
  private static final String HEAD =
      """
      SELECT s.cls AS class, count() AS results, avg(c.score) AS mean, max(c.score) AS best,
             uniqExact(s.id) AS students, sum(if(c.score >= 50, 1, 0)) AS passed\
      """;

  private static final String MIDDLE =
      """

      FROM student AS s
      INNER JOIN score AS c ON s.id = c.id
      WHERE s.name NOT LIKE 'test%' AND c.score BETWEEN ? AND ? AND s.cls IN (1, 2, 3, 5, 8)
        AND c.course IN (SELECT course FROM course WHERE teacher > ? AND title != 'withdrawn')
      GROUP BY s.cls
      HAVING results > 3
      ORDER BY mean DESC, class
      LIMIT \
      """;

  static final String JOIN = HEAD + MIDDLE + 1000;

  /** The cluster, as a URL of the vendor's. */
  @Param("")
  public String url;

  private interface Work {
    Object run() throws SQLException;
  }

  private Connection vendor;
  private Unsent shardwise;
  private String insert;
  private int counter = 1000;

  @Setup
  public void connect() throws SQLException {
    vendor = DriverManager.getConnection(url);
    shardwise = new Unsent(url);
    shardwise.requireRewrite(JOIN);
    insert = "INSERT INTO student VALUES " + "(1, 'a student', 7),".repeat(500_000);
  }

  @TearDown
  public void close() throws SQLException {
    shardwise.close();
    vendor.close();
  }

  /**
   * A shared machine's speed drifts by up to a factor of two, so the shares are taken in one JVM,
   * in turns of a few milliseconds. The other benchmarks here serve for profiling.
   */
  @Benchmark
  public void inTurns(Totals totals, Blackhole sink) throws SQLException {
    turn(25, this::vendor, totals.vendor, sink);
    turn(5_000, this::seenBefore, totals.seenBefore, sink);
    turn(500, this::newLiterals, totals.newLiterals, sink);
    turn(75, this::newShape, totals.newShape, sink);
  }

  private static void turn(int calls, Work work, Totals.Meter meter, Blackhole sink)
      throws SQLException {
    meter.start();
    for (int call = 0; call < calls; call++) {
      sink.consume(work.run());
    }
    meter.stop(calls);
  }

  @Benchmark
  public Object vendor() throws SQLException {
    try (PreparedStatement statement = vendor.prepareStatement(JOIN)) {
      return statement;
    }
  }

  /** A new String each time, as frameworks make, so that it must be hashed and compared. */
  @Benchmark
  public Object seenBefore() throws SQLException {
    return shardwise.prepare(HEAD + MIDDLE + counter);
  }

  @Benchmark
  public Object newLiterals() throws SQLException {
    return shardwise.prepare(HEAD + MIDDLE + ++counter);
  }

  @Benchmark
  public Object newShape() throws SQLException {
    return shardwise.prepare(HEAD + ++counter + MIDDLE + 1000);
  }

  @Benchmark
  public Object insertOfTenMegabytes() throws SQLException {
    return shardwise.prepare(insert);
  }
}
