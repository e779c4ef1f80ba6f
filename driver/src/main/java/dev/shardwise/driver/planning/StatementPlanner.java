package dev.shardwise.driver.planning;

import dev.shardwise.driver.lookup.LookupException;
import dev.shardwise.driver.validation.Report;
import dev.shardwise.rewriter.catalog.TableName;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What the execution of a statement needs of its planner. No method throws for a fault of ours. */
public interface StatementPlanner {
  /**
   * Begins a validation. Null if the statement is right whatever has changed, or is not ours to
   * make so.
   */
  @Nullable CompletableFuture<Report> validate(Planned planned);

  /** Waits for one, as long as the caller may. */
  Report await(CompletableFuture<Report> validation, Planned planned, Caller caller);

  /** After a failed validation: a plan that assumes nothing of the rows of those tables. */
  Planned replan(Planned planned, Predicate<TableName> without, Caller caller);

  /** What to send when not even definitions can be validated. */
  Planned unvalidated(Planned planned, LookupException cause, Caller caller);

  /** Whether it could be sent before it is validated, and its reply thrown away. */
  boolean mayRunUnvalidated(Planned planned);

  /** Throws if it is refused. */
  void admit(Planned planned) throws SQLException;

  /** Counts an execution. */
  void count(Planned planned);

  /**
   * Learns from an error. Returns another plan that is worth sending, or null. Never for a write.
   */
  @Nullable Planned afterError(Planned planned, SQLException error, Caller caller);

  /** Told that a later plan ran in place of the first. */
  void afterLaterPlan(Planned first, Planned later);

  /** Runs a short task on another thread. */
  void inBackground(Runnable task);
}
