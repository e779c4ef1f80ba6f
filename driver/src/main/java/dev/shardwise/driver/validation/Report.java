package dev.shardwise.driver.validation;

import dev.shardwise.driver.lookup.LookupException;
import dev.shardwise.rewriter.catalog.TableName;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The result of a validation, for one statement.
 *
 * @param definitionsHold whether those on the initiator are as the plan assumed
 * @param changed tables whose rows are not as the plan assumed. The catalog knows that by now.
 * @param unfit tables that this statement must do without, whatever the catalog says
 * @param tests what the statement itself must still ask
 * @param failure why nothing is known, or null
 * @param timedOut whether the failure is a lack of any answer
 */
public record Report(
    boolean definitionsHold,
    Set<TableName> changed,
    Set<TableName> unfit,
    List<PartitionTest> tests,
    @Nullable LookupException failure,
    boolean timedOut) {

  /**
   * A query whose first value is 0 if a read picks none of a table's doubtful partitions.
   *
   * @param parameters for each {@code ?} of it, the number of the statement's own
   */
  public record PartitionTest(TableName table, String sql, List<Integer> parameters) {}

  public static Report failed(LookupException cause, boolean timedOut) {
    return new Report(false, Set.of(), Set.of(), List.of(), cause, timedOut);
  }

  /** Whether it has found nothing against the plan. */
  public boolean passed() {
    return definitionsHold && changed.isEmpty() && unfit.isEmpty();
  }
}
