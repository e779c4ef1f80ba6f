package dev.shardwise.it.driver.cost;

import java.sql.SQLException;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** What Shardwise adds to a join with a long IN list. Neither text is short enough to be cached. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
public class InLists {
  /** The cluster, as a URL of the vendor's. */
  @Param("")
  public String url;

  private final String tenThousand = join(10_000);
  private final String hundredThousand = join(100_000);
  private Unsent shardwise;

  @Setup
  public void connect() throws SQLException {
    shardwise = new Unsent(url);
    shardwise.requireRewrite(tenThousand);
  }

  @TearDown
  public void close() throws SQLException {
    shardwise.close();
  }

  @Benchmark
  public Object tenThousand() throws SQLException {
    return shardwise.prepare(tenThousand);
  }

  @Benchmark
  public Object hundredThousand() throws SQLException {
    return shardwise.prepare(hundredThousand);
  }

  private static String join(int values) {
    return IntStream.range(1_000_000, 1_000_000 + values)
        .mapToObj(Integer::toString)
        .collect(
            Collectors.joining(
                ", ",
                "SELECT count() FROM student s JOIN score c ON s.id = c.id WHERE s.id IN (",
                ")"));
  }
}
