package dev.shardwise.driver.lookup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.RejectedExecutionException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LaneTest {
  private final Queue<Runnable> threads = new ArrayDeque<>();
  private final List<String> done = new ArrayList<>();

  @Test
  void aBusyLaneTakesTurnsWithAnother() {
    Lane busy = new Lane(threads::add, 1);
    Stream.of("a", "b", "c").forEach(name -> busy.execute(() -> done.add(name)));
    new Lane(threads::add, 1).execute(() -> done.add("other"));
    assertThat(threads).hasSize(2);
    runAll();
    assertThat(done).containsExactly("a", "other", "b", "c");
  }

  @Test
  void aClosedLaneRunsNothingMore() {
    Lane lane = new Lane(threads::add, 1);
    Stream.of("a", "b").forEach(name -> lane.execute(() -> done.add(name)));
    lane.close();
    runAll();
    assertThat(done).isEmpty();
    assertThatThrownBy(() -> lane.execute(() -> {})).isInstanceOf(RejectedExecutionException.class);
  }

  private void runAll() {
    while (!threads.isEmpty()) {
      threads.remove().run();
    }
  }
}
