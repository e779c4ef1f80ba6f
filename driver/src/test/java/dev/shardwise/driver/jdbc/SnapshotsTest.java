package dev.shardwise.driver.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class SnapshotsTest {
  @Test
  void aValueStaysAsItWasWhenTheApplicationChangesIt() {
    int[] inner = {1};
    Timestamp time = new Timestamp(5);
    List<Object> list = new ArrayList<>(List.of(new int[][] {inner}, Map.of("at", time)));

    List<Object> copy = Snapshots.of(list);
    inner[0] = 2;
    time.setTime(6);
    list.clear();

    assertThat(copy).containsExactly(new int[][] {{1}}, Map.of("at", new Timestamp(5)));
  }

  @Test
  void aStreamCanBeReadAgainAndIsReadNoFurtherThanItsLength() throws Exception {
    InputStream stream = new ByteArrayInputStream(new byte[] {1, 2, 3});

    Supplier<InputStream> kept = Snapshots.repeatable(Snapshots.head(stream, 2));

    assertThat(kept.get().readAllBytes()).containsExactly(1, 2);
    assertThat(kept.get().readAllBytes()).containsExactly(1, 2);
    assertThat(stream.read()).isEqualTo(3);
  }
}
