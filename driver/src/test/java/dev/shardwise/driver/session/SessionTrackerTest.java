package dev.shardwise.driver.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.shardwise.driver.FakeTicker;
import dev.shardwise.driver.lookup.LookupException;
import dev.shardwise.rewriter.catalog.ServerVersion;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SessionTrackerTest {
  private static final SessionState DEFAULTS = state("0", "[]");

  private final FakeTicker ticker = new FakeTicker();
  private final SessionChanges changes = new SessionChanges();
  private final SessionTracker tracker = tracker();
  private SessionState server = DEFAULTS;
  private List<String> roles = List.of();
  private int reads;

  private static SessionState state(String nulls, String roles) {
    return new SessionState(Map.of("join_use_nulls", nulls), Set.of(), Set.of(), Set.of(), roles);
  }

  private SessionTracker tracker() {
    return new SessionTracker(ticker, changes, "shared", Map.of(), List.of(), false);
  }

  private SessionTracker.Current current(SessionTracker one) {
    return one.current(
        DEFAULTS,
        ServerVersion.TESTED,
        new SessionTracker.Link(
            version -> {
              reads++;
              if (server == null) {
                throw new LookupException("busy", null);
              }
              return server;
            },
            () -> roles));
  }

  @Test
  void aSessionThatHasChangedNothingIsNeverAsked() {
    ticker.advance(Duration.ofHours(1));
    assertThat(current(tracker).state()).isEqualTo(DEFAULTS);
    assertThat(reads).isZero();
  }

  @Test
  void aSetIsSeenOnceByEachConnectionOfTheSession() {
    server = state("1", "[]");
    SessionTracker other = tracker();
    tracker.afterSet();
    assertThat(Stream.of(tracker, other, tracker, other).map(one -> current(one).state()))
        .containsOnly(server);
    assertThat(reads).isEqualTo(2);
  }

  @Test
  void aSessionThatHasBeenIdleIsAskedWhetherItHasExpired() {
    server = state("1", "[]");
    tracker.afterSet();
    current(tracker);
    server = DEFAULTS;
    ticker.advance(Duration.ofSeconds(2));
    tracker.used();
    assertThat(current(tracker).state()).isEqualTo(DEFAULTS);
  }

  @Test
  void rolesThatWereSetBehindItsBackCountUntilTheyAreTakenBack() {
    roles = List.of("teller");
    server = state("0", "['teller']");
    assertThat(current(tracker).otherRoles()).isTrue();
    roles = List.of();
    server = DEFAULTS;
    assertThat(current(tracker).otherRoles()).isFalse();
  }

  @Test
  void aSessionThatDoesNotAnswerIsAskedAgain() {
    server = null;
    tracker.afterSet();
    assertThatThrownBy(() -> current(tracker)).hasMessage("busy");
    server = state("1", "[]");
    assertThat(current(tracker).state()).isEqualTo(server);
  }
}
