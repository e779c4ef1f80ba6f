package dev.shardwise.driver.execution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.shardwise.driver.FakeTicker;
import dev.shardwise.driver.lookup.LookupException;
import dev.shardwise.driver.planning.Caller;
import dev.shardwise.driver.planning.Planned;
import dev.shardwise.driver.planning.StatementPlanner;
import dev.shardwise.driver.validation.Report;
import dev.shardwise.rewriter.catalog.TableName;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A planner and a vendor that do as the test has laid down. Each reply is the text that was sent.
 */
class ExecutionTest {
  private static final TableName TABLE = new TableName("d", "t");
  private static final Report PASSED = new Report(true, Set.of(), Set.of(), List.of(), null, false);
  private static final Report MISPLACED =
      new Report(true, Set.of(TABLE), Set.of(), List.of(), null, false);
  private static final Report ALTERED =
      new Report(false, Set.of(), Set.of(), List.of(), null, false);
  private static final String READ = "SELECT 1";

  private final FakeTicker ticker = new FakeTicker();
  private final List<String> events = new ArrayList<>();
  private final Queue<Report> reports = new ArrayDeque<>();
  private final Queue<Integer> errors = new ArrayDeque<>();
  private final IdentityHashMap<CompletableFuture<Report>, Report> running =
      new IdentityHashMap<>();
  private Runnable whileSending = () -> {};
  private boolean replansAlike;
  private boolean cancelled;
  private String partitionTest = "0";
  private String refused = "";

  private final class Planner implements StatementPlanner {
    @Override
    public CompletableFuture<Report> validate(Planned planned) {
      events.add("validate");
      CompletableFuture<Report> validation = new CompletableFuture<>();
      running.put(validation, reports.isEmpty() ? PASSED : reports.remove());
      return validation;
    }

    @Override
    public boolean mayRunUnvalidated(Planned planned) {
      return planned.sql().startsWith("SELECT") && !planned.sql().equals(refused);
    }

    @Override
    public Report await(CompletableFuture<Report> validation, Planned planned, Caller caller) {
      events.add("await");
      return running.get(validation);
    }

    @Override
    public Planned replan(Planned planned, Predicate<TableName> without, Caller caller) {
      return replansAlike
          ? planned
          : Planned.asWritten(planned.sql() + (without.test(TABLE) ? " without" : " again"));
    }

    @Override
    public Planned unvalidated(Planned planned, LookupException cause, Caller caller) {
      return Planned.asWritten("as written");
    }

    @Override
    public void admit(Planned planned) throws SQLException {
      if (planned.sql().equals(refused)) {
        throw new SQLException("refused");
      }
    }

    @Override
    public void count(Planned planned) {}

    @Override
    public Planned afterError(Planned planned, SQLException error, Caller caller) {
      return error.getErrorCode() == 49 ? Planned.asWritten("plain") : null;
    }

    @Override
    public void afterLaterPlan(Planned first, Planned later) {}

    @Override
    public void inBackground(Runnable task) {
      task.run();
    }
  }

  private final class Vendor implements Call<String> {
    @Override
    public String send(Planned planned) throws SQLException {
      events.add("send " + planned.sql());
      Runnable meanwhile = whileSending;
      whileSending = () -> {};
      meanwhile.run();
      if (!errors.isEmpty()) {
        throw new SQLException("failed", null, errors.remove());
      }
      return planned.sql();
    }

    @Override
    public void interrupt() {
      events.add("interrupt");
    }

    @Override
    public void discard(String reply) {
      events.add("discard");
    }

    @Override
    public String valueOf(Report.PartitionTest test) {
      return partitionTest;
    }

    @Override
    public boolean isCancelled() {
      return cancelled;
    }

    @Override
    public boolean canSendAgain() {
      return true;
    }

    @Override
    public int timeoutSeconds() {
      return 0;
    }

    @Override
    public void planned(Planned planned) {}

    @Override
    public void ended(Planned first, SQLException error) {}
  }

  private String run(String sql, Report... found) throws SQLException {
    reports.addAll(List.of(found));
    return new Execution<>(new Planner(), new Vendor(), ticker).run(Planned.asWritten(sql));
  }

  private void endValidations() {
    running.forEach(CompletableFuture::complete);
  }

  @Test
  void aReadRunsBesideItsValidation() throws SQLException {
    assertThat(run(READ)).isEqualTo(READ);
    assertThat(events).containsExactly("validate", "send SELECT 1", "await");
  }

  @Test
  void aWriteIsValidatedFirstAndSentOnce() throws SQLException {
    run("INSERT", MISPLACED);
    assertThat(events)
        .containsExactly("validate", "await", "validate", "await", "send INSERT again");
  }

  @Test
  void theReplyOfAPlanThatFailsIsThrownAway() throws SQLException {
    assertThat(run(READ, ALTERED)).isEqualTo("SELECT 1 again");
    assertThat(events).endsWith("validate", "await", "interrupt", "discard", "send SELECT 1 again");
  }

  @Test
  void soIsItsError() throws SQLException {
    errors.add(60);
    assertThat(run(READ, ALTERED)).isEqualTo("SELECT 1 again");
  }

  @Test
  void aReplyIsKeptIfTheNewPlanHasTheSameText() throws SQLException {
    replansAlike = true;
    run(READ, ALTERED);
    assertThat(events).containsExactly("validate", "send SELECT 1", "await", "validate", "await");
  }

  @Test
  void aStatementThatIsStillRunningIsCancelledAndSentAgain() throws SQLException {
    replansAlike = true;
    whileSending = this::endValidations;
    errors.add(394);
    assertThat(run(READ, ALTERED)).isEqualTo(READ);
    assertThat(events).containsSubsequence("send SELECT 1", "interrupt", "await", "send SELECT 1");
  }

  @Test
  void aValidationThatEndsLateDoesNotCancelTheNextPlan() throws SQLException {
    run(READ, ALTERED);
    events.clear();
    endValidations();
    assertThat(events).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"1, SELECT 1", "2, SELECT 1 again"})
  void aStatementThatOutlastsItsValidationIsValidatedAgain(int seconds, String reply)
      throws SQLException {
    whileSending =
        () -> {
          endValidations();
          ticker.advance(Duration.ofSeconds(seconds));
        };
    assertThat(run(READ, PASSED, MISPLACED)).isEqualTo(reply);
  }

  @Test
  void aTableThatFailsTwiceIsDoneWithout() throws SQLException {
    assertThat(run(READ, MISPLACED, MISPLACED)).isEqualTo("SELECT 1 again without");
  }

  @Test
  void soIsOneWhoseDoubtfulPartitionsAreRead() throws SQLException {
    partitionTest = "1";
    Report.PartitionTest test = new Report.PartitionTest(TABLE, "", List.of());
    assertThat(run(READ, new Report(true, Set.of(), Set.of(), List.of(test), null, false)))
        .isEqualTo("SELECT 1 without");
  }

  @Test
  void aValidationThatCannotBeMadeNeverLetsTheFirstReplyThrough() throws SQLException {
    Report failed = Report.failed(new LookupException("down", null), false);
    assertThat(run(READ, failed, failed, failed)).isEqualTo("as written");
  }

  @Test
  void changesWithoutEndDoNotKeepAStatementForEver() throws SQLException {
    assertThat(run(READ, Collections.nCopies(100, ALTERED).toArray(Report[]::new)))
        .isEqualTo("as written");
  }

  @Test
  void aStatementThatItsValidationCrowdedOutIsSentAgain() throws SQLException {
    errors.add(202);
    assertThat(run(READ)).isEqualTo(READ);
  }

  @Test
  void aTimeOutIsNeitherHeldBackNorRepeated() {
    errors.add(159);
    assertThatThrownBy(() -> run(READ, ALTERED)).hasMessage("failed");
    assertThat(events).containsExactly("validate", "send SELECT 1");
  }

  @Test
  void aSecondPlanAfterAnErrorIsValidatedFirst() throws SQLException {
    errors.add(49);
    assertThat(run(READ)).isEqualTo("plain");
    assertThat(events).endsWith("validate", "await", "send plain");
  }

  @Test
  void aRefusalThatRestsOnOldDefinitionsIsNotMade() throws SQLException {
    refused = READ;
    assertThat(run(READ, ALTERED)).isEqualTo("SELECT 1 again");
  }

  @Test
  void aReplyIsClosedIfTheNewPlanIsRefused() {
    refused = "SELECT 1 again";
    assertThatThrownBy(() -> run(READ, ALTERED)).hasMessage("refused");
    assertThat(events).endsWith("discard");
  }

  @Test
  void aCancelledStatementGetsNoReplyThatWasNotValidated() {
    whileSending = () -> cancelled = true;
    assertThatThrownBy(() -> run(READ)).hasFieldOrPropertyWithValue("SQLState", "HY008");
    assertThat(events).endsWith("discard");
  }
}
