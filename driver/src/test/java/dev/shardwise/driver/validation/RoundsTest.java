package dev.shardwise.driver.validation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RoundsTest {
  private final Queue<Runnable> thread = new ArrayDeque<>();
  private Runnable meanwhile = () -> {};
  private final Rounds<String, Set<String>> rounds =
      new Rounds<>(
          thread::add,
          questions -> {
            meanwhile.run();
            return Set.copyOf(questions);
          });

  @Test
  void allWhoWaitShareOneRound() {
    List<CompletableFuture<Set<String>>> waiting =
        Stream.of("a", "b", "a").map(question -> rounds.ask(List.of(question))).toList();
    assertThat(thread).hasSize(1);
    thread.remove().run();
    assertThat(waiting).allMatch(result -> result.join().equals(Set.of("a", "b")));
  }

  @Test
  void aRoundThatHasBegunAnswersNobodyWhoComesLater() {
    List<CompletableFuture<Set<String>>> late = new ArrayList<>();
    meanwhile = () -> late.add(rounds.ask(List.of("a")));
    CompletableFuture<Set<String>> first = rounds.ask(List.of("a"));
    thread.remove().run();
    assertThat(first).isDone();
    assertThat(late.get(0)).isNotDone();
    thread.remove().run();
    assertThat(late.get(0)).isDone();
  }

  @Test
  void aRoundThatFailsFailsOnlyItsOwnCallers() {
    meanwhile =
        () -> {
          throw new IllegalStateException();
        };
    CompletableFuture<Set<String>> failed = rounds.ask(List.of("a"));
    thread.remove().run();
    meanwhile = () -> {};
    CompletableFuture<Set<String>> next = rounds.ask(List.of("b"));
    thread.remove().run();
    assertThat(failed).isCompletedExceptionally();
    assertThat(next).isCompletedWithValue(Set.of("b"));
  }
}
