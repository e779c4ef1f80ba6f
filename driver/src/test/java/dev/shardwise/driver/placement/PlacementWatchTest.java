package dev.shardwise.driver.placement;

import static dev.shardwise.rewriter.catalog.Placement.Verdict.MISPLACED;
import static dev.shardwise.rewriter.catalog.Placement.Verdict.PENDING;
import static dev.shardwise.rewriter.catalog.Placement.Verdict.UNKNOWN;
import static dev.shardwise.rewriter.catalog.Placement.Verdict.VERIFIED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.shardwise.driver.FakeTicker;
import dev.shardwise.driver.placement.ledger.Ledger;
import dev.shardwise.driver.placement.ledger.Part;
import dev.shardwise.driver.placement.ledger.Piece;
import dev.shardwise.driver.placement.ledger.Replica;
import dev.shardwise.driver.placement.ledger.ReplicaLedger;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.Placement;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.catalog.TableName;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Steps run only when the test says so, over one node whose parts it sets. */
class PlacementWatchTest {
  private static final Duration INTERVAL = Duration.ofMinutes(2);
  private static final long PIECE = 1_000_000;
  private static final Engine.Distributed ENGINE =
      new Engine.Distributed("main", new TableName("d", "t_l"), "id");
  private static final ReplicaLedger NODE =
      ReplicaLedger.empty(new Replica("node", 1, 1, "", false, false), "");

  private final FakeTicker ticker = new FakeTicker();
  private final Queue<Runnable> thread = new ArrayDeque<>();
  private final List<Part> parts = new ArrayList<>(List.of(Part.named("all_1_1_0", 10, 1)));
  private long misplaced;
  private boolean down;
  private final PlacementWatch watch =
      new PlacementWatch(
          new ProofSubject(
              ENGINE,
              null,
              new Table(new TableName("d", "t"), ENGINE, List.of()),
              "MergeTree",
              List.of(),
              false,
              null),
          (before, countsAnyway, awaited) -> step(before),
          new PlacementWatch.Host(ticker, thread::add, INTERVAL, () -> {}, () -> {}));

  private Survey listed(Survey before) {
    return before.with(
        Ledger.EMPTY.with(before.ledger().byServer().getOrDefault("node", NODE).listed(parts)));
  }

  private Survey step(Survey before) throws SQLException {
    if (down) {
      throw new SQLException("down");
    }
    Survey listed = listed(before);
    return listed.with(
        listed
            .ledger()
            .map(
                node -> {
                  Piece piece = node.nextPiece(PIECE, 10);
                  return node.read(
                      piece,
                      piece.parts().stream()
                          .collect(
                              Collectors.toMap(
                                  Part::name,
                                  part ->
                                      new Piece.Count(Math.min(part.rows(), PIECE), misplaced))),
                      true);
                }));
  }

  private Placement.Verdict proof() {
    return watch.proof(ticker.noWait(), 300).placement().verdict();
  }

  private Placement.Verdict placement() {
    return watch.placement(ticker.noWait()).verdict();
  }

  private int runSteps() {
    int steps = 0;
    for (; !thread.isEmpty(); steps++) {
      thread.remove().run();
    }
    return steps;
  }

  @Test
  void aFirstCheckGoesOnInStepsUntilAllIsRead() {
    parts.add(Part.named("all_2_2_0", 3 * PIECE, 2));
    assertThat(List.of(proof(), proof())).containsOnly(PENDING);
    assertThat(runSteps()).isEqualTo(4);
    assertThat(proof()).isEqualTo(VERIFIED);
  }

  @Test
  void nothingIsCheckedForATableThatValidationsKeepUpWith() {
    proof();
    runSteps();
    for (int minute = 0; minute < 10; minute++) {
      ticker.advance(Duration.ofMinutes(1));
      assertThat(proof()).isEqualTo(VERIFIED);
      watch.validated(watch.known().survey(), ticker.read());
    }
    assertThat(thread).isEmpty();
  }

  @Test
  void withoutValidationsAVerdictIsRenewedAfterOneIntervalAndVoidAfterTwo() {
    placement();
    runSteps();
    ticker.advance(INTERVAL);
    assertThat(thread).as("an idle watch").isEmpty();
    assertThat(placement()).isEqualTo(VERIFIED);
    assertThat(runSteps()).isEqualTo(1);
    parts.add(Part.named("all_2_2_0", 10, 2));
    misplaced = 1;
    ticker.advance(INTERVAL.multipliedBy(2));
    assertThat(placement()).isEqualTo(PENDING);
    runSteps();
    assertThat(placement()).isEqualTo(MISPLACED);
  }

  @Test
  void whatAValidationLeavesUnreadIsCheckedForTheNextPlan() {
    proof();
    runSteps();
    parts.add(Part.named("all_2_2_0", 3 * PIECE, 2));
    watch.validated(listed(watch.known().survey()), ticker.read());
    assertThat(proof()).isEqualTo(PENDING);
    runSteps();
    assertThat(proof()).isEqualTo(VERIFIED);
  }

  @Test
  void anOlderListingDoesNotTakeThePlaceOfANewerOne() throws SQLException {
    proof();
    runSteps();
    Survey older = watch.known().survey();
    ticker.advance(Duration.ofSeconds(1));
    parts.add(Part.named("all_2_2_0", 10, 2));
    misplaced = 1;
    watch.validated(step(older), ticker.read());
    watch.validated(older, 0);
    assertThat(proof()).isEqualTo(MISPLACED);
  }

  @Test
  void afterAFailedValidationACheckStartsAtOnceAndOneThatFailsTooPauses() {
    proof();
    runSteps();
    down = true;
    watch.validationFailed(new SQLException("down"));
    assertThat(proof()).isEqualTo(UNKNOWN);
    assertThat(runSteps()).isEqualTo(1);
    down = false;
    proof();
    assertThat(thread).isEmpty();
    ticker.advance(Duration.ofSeconds(5));
    proof();
    runSteps();
    assertThat(proof()).isEqualTo(VERIFIED);
  }

  @Test
  void aCheckThatWasStoppedGoesOnWhereItWas() {
    parts.set(0, Part.named("all_1_1_0", 3 * PIECE, 1));
    proof();
    thread.remove().run();
    watch.abandonSteps();
    thread.clear();
    proof();
    assertThat(runSteps()).isEqualTo(2);
    assertThat(proof()).isEqualTo(VERIFIED);
  }
}
