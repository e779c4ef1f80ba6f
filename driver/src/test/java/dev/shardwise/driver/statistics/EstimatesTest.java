package dev.shardwise.driver.statistics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shardwise.driver.FakeTicker;
import dev.shardwise.driver.lookup.Channel;
import dev.shardwise.driver.lookup.LookupSettings;
import dev.shardwise.driver.lookup.LookupSource;
import dev.shardwise.driver.lookup.Lookups;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.catalog.TableName;
import java.lang.reflect.Proxy;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;

class EstimatesTest {
  private static final SampledTable TABLE =
      new SampledTable(
          new Table(new TableName("d", "t"), new Engine.Plain("MergeTree", List.of()), List.of()),
          "",
          1_000,
          2,
          List.of());

  private final FakeTicker ticker = new FakeTicker();
  private final Queue<Runnable> thread = new ArrayDeque<>();
  private final Lookups lookups = new Lookups();
  private final Estimates estimates =
      new Estimates(
          ticker,
          lookups,
          (job, subject, task) -> thread.add(task),
          () -> new LookupSettings(Map.of()),
          () -> {});

  @Test
  void noEstimateQueuesBehindAnother() {
    lookups.open(
        new LookupSource() {
          @Override
          public <T> T run(BooleanSupplier urgent, Duration limit, Channel.Work<T> work)
              throws SQLException {
            return work.on(
                (Channel)
                    Proxy.newProxyInstance(
                        Channel.class.getClassLoader(),
                        new Class<?>[] {Channel.class},
                        (self, method, arguments) -> List.of("7")));
          }

          @Override
          public void close() {}
        });
    for (int literal = 0; literal < 32; literal++) {
      assertThat(rows(literal)).isEmpty();
    }
    assertThat(thread).hasSize(1);
    thread.remove().run();
    assertThat(rows(0)).hasValue(14);
    assertThat(thread).as("nothing runs on for statements that have gone").isEmpty();
    assertThat(rows(1)).isEmpty();
    thread.remove().run();
    assertThat(rows(1)).hasValue(14);
  }

  private OptionalLong rows(int literal) {
    return estimates.rowsToRead(TABLE, "id > " + literal, ticker.noWait());
  }
}
