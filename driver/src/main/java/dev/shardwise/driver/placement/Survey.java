package dev.shardwise.driver.placement;

import dev.shardwise.driver.config.Option;
import dev.shardwise.driver.lookup.LookupSettings;
import dev.shardwise.driver.placement.ledger.Ledger;
import dev.shardwise.driver.placement.ledger.ReplicaLedger;
import dev.shardwise.rewriter.catalog.Placement;
import dev.shardwise.rewriter.catalog.PlacementProof;
import dev.shardwise.rewriter.text.Tokens;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What one check or validation found of a table.
 *
 * @param obstacle why it cannot be validated, or null
 * @param listed whether the ledger has its parts. If not, only a count can give a verdict.
 * @param counted null unless the whole table was read at once
 * @param lag the most seconds that a replica lags by; {@link #UNKNOWN_LAG} if it may lag unseen
 * @param arrivals the rows that were inserted since the listing before
 * @param everyRow what follows FROM to read the rows of every replica; null if nothing does
 */
public record Survey(
    Ledger ledger,
    @Nullable String obstacle,
    boolean listed,
    RowCount.@Nullable Result counted,
    String partitionKey,
    long lag,
    long arrivals,
    @Nullable String everyRow) {
  static final Survey NONE = new Survey(Ledger.EMPTY, null, true, null, "", 0, 0, null);
  static final long UNKNOWN_LAG = Long.MAX_VALUE;

  /** What a validation reads on one node at most. More is left to a check. */
  static final long QUICK_ROWS = 2_000_000;

  private static final long FEW_ROWS = 100_000;
  private static final int PARTITIONS_NAMED = 3;

  Survey with(Ledger other) {
    return new Survey(other, obstacle, listed, counted, partitionKey, lag, arrivals, everyRow);
  }

  Survey with(RowCount.Result count) {
    return new Survey(ledger, obstacle, listed, count, partitionKey, lag, arrivals, everyRow);
  }

  /** For a table whose parts could not be listed. The ledger is kept for when they can. */
  Survey unlisted(@Nullable String reason) {
    return new Survey(ledger, reason, false, null, partitionKey, 0, 0, null);
  }

  int shards() {
    return (int) ledger.most(one -> one.replica().shards());
  }

  /** Whether nothing is left to read. */
  public boolean isSettled() {
    return !listed || ledger.replicas().stream().allMatch(ReplicaLedger::isSettled);
  }

  /** Whether its reader may not have seen all rows. */
  public boolean hidesRows() {
    return !listed || ledger.most(ReplicaLedger::rowsOfHidingParts) > 0;
  }

  /** Whether every row that it saw was in place. */
  public boolean isWhole() {
    if (obstacle != null) {
      return false;
    }
    return listed
        ? !ledger.replicas().isEmpty() && doubtfulPartitions().isEmpty()
        : counted != null
            && Set.of(Placement.VERIFIED, Placements.EMPTY).contains(counted.placement());
  }

  /** The ids of those that are not known to be in place. */
  public SortedSet<String> doubtfulPartitions() {
    return ledger.doubtfulPartitions();
  }

  /** {@code limit} is in seconds, and infinite for none. */
  public boolean lagsBy(double limit) {
    return lag >= limit;
  }

  /** What the planner is told. {@code maxLag} is the user's usual limit. */
  PlacementProof proof(ProofSubject subject, double maxLag) {
    Placement verdict = verdict(subject);
    String against =
        obstacle != null
            ? obstacle
            : verdict.verdict() == Placement.Verdict.MISPLACED && !lagsBy(maxLag)
                ? null
                : againstValidating(maxLag);
    if (against != null) {
      return PlacementProof.none(Placements.unknown(against));
    }
    boolean inPart =
        listed
            && everyRow != null
            && hasPlacedRows()
            && verdict.verdict() != Placement.Verdict.VERIFIED;
    return new PlacementProof(
        verdict,
        inPart ? List.copyOf(Tokens.of(partitionKey).bareNames()) : List.of(),
        ledger.replicas().stream().anyMatch(one -> one.replica().keyMayChange()),
        // Rounded, since each other number has the plans that know it made anew.
        arrivals < PlacementWatch.MANY_ARRIVALS ? 0 : Long.highestOneBit(arrivals));
  }

  Placement verdict(ProofSubject subject) {
    if (!listed) {
      return counted == null ? Placements.PENDING : counted.placement();
    }
    SortedMap<String, Long> misplaced = misplacedRows();
    if (!misplaced.isEmpty()) {
      long rows = misplaced.values().stream().mapToLong(Long::longValue).sum();
      return Placements.misplaced(
          rows, partitionKey.isEmpty() ? "" : where(misplaced.keySet()), subject.cluster());
    }
    if (!hasPlacedRows()) {
      return isSettled() && !ledger.replicas().isEmpty() ? Placements.EMPTY : Placements.PENDING;
    }
    // The next validation reads a few new rows itself.
    return ledger.most(ReplicaLedger::unreadRows) <= FEW_ROWS
        ? Placement.VERIFIED
        : Placements.PENDING;
  }

  /** By the id of their partition, over all shards. */
  public SortedMap<String, Long> misplacedRows() {
    SortedMap<String, Long> all = new TreeMap<>();
    ledger
        .misplacedRows()
        .values()
        .forEach(shard -> shard.forEach((id, rows) -> all.merge(id, rows, Long::sum)));
    return all;
  }

  private @Nullable String againstValidating(double maxLag) {
    if (lagsBy(maxLag)) {
      return lag == UNKNOWN_LAG
          ? "its replicas may lag; GRANT SELECT ON system.replicas would show how far"
          : "a replica lags further than " + LookupSettings.MAX_DELAY + " allows";
    }
    if (!listed) {
      return counted != null && counted.rows() > QUICK_ROWS
          ? "each validation would read all its rows; GRANT SELECT ON system.parts would help"
          : null;
    }
    return ledger.most(ReplicaLedger::rowsOfHidingParts) > QUICK_ROWS
        ? "rows of it are hidden from this user, so each validation would read it again; "
            + Option.PUBLISHED.key()
            + " would help"
        : null;
  }

  private boolean hasPlacedRows() {
    return ledger.replicas().stream().anyMatch(ReplicaLedger::hasPlacedRows);
  }

  private static String where(Set<String> partitions) {
    String first = partitions.stream().limit(PARTITIONS_NAMED).collect(Collectors.joining(", "));
    int more = partitions.size() - PARTITIONS_NAMED;
    return (partitions.size() == 1 ? ", in partition " : ", in partitions ")
        + first
        + (more > 0 ? " and " + more + " more" : "");
  }
}
