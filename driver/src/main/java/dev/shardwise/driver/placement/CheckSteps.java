package dev.shardwise.driver.placement;

import com.github.benmanes.caffeine.cache.Ticker;
import dev.shardwise.driver.config.CatalogLimits;
import dev.shardwise.driver.lookup.ErrorCodes;
import dev.shardwise.driver.lookup.ShardQueries;
import dev.shardwise.driver.placement.ledger.ReplicaLedger;
import java.sql.SQLException;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** The steps of the checks of one table: each lists the parts, and reads a piece of the unread. */
final class CheckSteps implements PlacementWatch.Steps {
  private static final long FIRST_ROWS = 4_000_000;
  private static final long FEWEST_ROWS = 8_192;

  /** A statement cannot stop waiting while its connection is lent, so only for a short read. */
  private static final long LENT_FOR_ROWS = 1_000_000;

  /** What others have published is worth a look-up only in place of a larger read. */
  private static final long WORTH_A_LOOKUP = 100_000;

  private static final Duration BETWEEN_LOOKUPS = Duration.ofSeconds(5);

  /** Short, since what a piece has read is lost when the last connection closes. */
  private static final Duration AIM = Duration.ofSeconds(1);

  private final ProofSubject subject;
  private final Surveyor surveyor;
  private final CatalogLimits limits;
  private final Ticker ticker;
  private final Supplier<ShardQueries> lookups;
  private long rowsOnEachNode = FIRST_ROWS;
  private long publishedReadAt;

  CheckSteps(
      ProofSubject subject,
      Surveyor surveyor,
      CatalogLimits limits,
      Ticker ticker,
      Supplier<ShardQueries> lookups) {
    this.subject = subject;
    this.surveyor = surveyor;
    this.limits = limits;
    this.ticker = ticker;
    this.lookups = lookups;
    this.publishedReadAt = ticker.read() - BETWEEN_LOOKUPS.toNanos();
  }

  /** Synchronized, as a step may outlast the workers that it was started on. */
  @Override
  public synchronized Survey next(Survey before, boolean countsAnyway, BooleanSupplier awaited)
      throws SQLException {
    ShardQueries queries = lookups.get();
    queries.urgentWhen(awaited);
    Survey survey;
    try {
      survey = surveyor.list(subject, before, listed -> looksUp(before, listed), queries);
    } catch (SQLException e) {
      // A count can do with one replica of each shard.
      if (!countsAnyway || !subject.replicated()) {
        throw e;
      }
      survey = before.unlisted(PlacementWatch.describe(e));
    }
    boolean quick = survey.listed() && survey.ledger().unreadRows() <= LENT_FOR_ROWS;
    queries.urgentWhen(() -> quick && awaited.getAsBoolean());
    return survey.listed()
        ? read(survey, queries)
        : surveyor.counted(subject, survey, countsAnyway, queries);
  }

  private boolean looksUp(Survey before, Survey listed) {
    long toRead =
        listed.ledger().unreadRows() + listed.ledger().most(ReplicaLedger::rowsOfHidingParts);
    boolean worthIt =
        toRead > (before.ledger().replicas().isEmpty() ? 0 : WORTH_A_LOOKUP)
            && ticker.read() - publishedReadAt >= BETWEEN_LOOKUPS.toNanos();
    publishedReadAt = worthIt ? ticker.read() : publishedReadAt;
    return worthIt;
  }

  /** The piece is sized by the time that the last one took. */
  private Survey read(Survey listed, ShardQueries queries) throws SQLException {
    long unread = listed.ledger().most(ReplicaLedger::unreadRows);
    long rows =
        Math.max(
            1,
            Math.min(rowsOnEachNode, limits.verifyMaxRows() / listed.ledger().replicas().size()));
    long start = ticker.read();
    try {
      Survey read = surveyor.read(subject, listed, rows, queries);
      long aim = Math.min(AIM.toNanos(), limits.verifyTimeout().toNanos() / 4);
      if (ticker.read() - start < aim / 2 && unread > rowsOnEachNode) {
        rowsOnEachNode = Math.min(2 * rowsOnEachNode, Integer.MAX_VALUE);
      }
      return read;
    } catch (SQLException e) {
      long tried = Math.min(rowsOnEachNode, unread);
      rowsOnEachNode = Math.max(FEWEST_ROWS, tried / 4);
      if (tried > FEWEST_ROWS && ErrorCodes.isOverLimit(e)) {
        return listed;
      }
      throw e;
    }
  }
}
