package dev.shardwise.driver.catalog;

import dev.shardwise.driver.ledger.Ledger;
import dev.shardwise.driver.ledger.LedgerSql;
import dev.shardwise.driver.ledger.ReplicaLedger;
import dev.shardwise.rewriter.catalog.Placement;
import dev.shardwise.rewriter.catalog.PlacementProof;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What the last step of a check left.
 *
 * @param ledger with the nodes that were seen earlier and not this time
 * @param answered the nodes that were seen this time
 * @param obstacle why there can be no proof, or null
 * @param everyReplica whether the nodes that answered are all that a statement could reach
 * @param mayLag whether a statement has replicas to choose from that can fall behind
 * @param arrivals the rows that were inserted since the step before
 */
record Survey(
    Ledger ledger,
    Set<String> answered,
    @Nullable String obstacle,
    boolean everyReplica,
    boolean mayLag,
    String partitionKey,
    long arrivals) {

  static final Survey NONE = new Survey(Ledger.EMPTY, Set.of(), null, false, false, "", 0);

  private static final int PARTITIONS_NAMED = 3;

  Survey with(Ledger other) {
    return new Survey(other, answered, obstacle, everyReplica, mayLag, partitionKey, arrivals);
  }

  Survey against(String reason) {
    return new Survey(ledger, answered, reason, false, mayLag, partitionKey, 0);
  }

  int shards() {
    return current().replicas().stream().mapToInt(one -> one.replica().shard()).max().orElse(0);
  }

  Ledger current() {
    return ledger.only(answered);
  }

  /** Whether nothing is left to read. */
  boolean isSettled() {
    return obstacle != null || current().replicas().stream().allMatch(ReplicaLedger::isSettled);
  }

  /** {@code unsettled} is the verdict while parts are unread and none is misplaced. */
  PlacementProof proof(ProofSubject subject, Placement unsettled) {
    if (obstacle != null) {
      return PlacementProof.none(PlacementCheck.unknown(obstacle));
    }
    if (answered.isEmpty()) {
      return PlacementProof.none(unsettled);
    }
    Collection<ReplicaLedger> replicas = current().replicas();
    boolean anyPlaced = replicas.stream().anyMatch(ReplicaLedger::hasPlacedRows);
    Placement verdict = verdict(subject, unsettled, anyPlaced);
    boolean inPart = anyPlaced && verdict.verdict() != Placement.Verdict.VERIFIED;
    return new PlacementProof(
        verdict,
        LedgerSql.test(subject.misplaced(shards())),
        // The hint picks whole parts, and spares each of their rows the condition.
        new LedgerSql(ledger).unchecked("_part").map(sql -> "indexHint(" + sql + ")").orElse(""),
        inPart ? List.copyOf(KeyStorage.namesIn(partitionKey)) : List.of(),
        everyReplica,
        replicas.stream().anyMatch(one -> one.replica().keyMayChange()),
        arrivals);
  }

  /** By the id of their partition, over all shards. */
  SortedMap<String, Long> misplacedRows() {
    SortedMap<String, Long> all = new TreeMap<>();
    current()
        .misplacedRows()
        .values()
        .forEach(shard -> shard.forEach((id, rows) -> all.merge(id, rows, Long::sum)));
    return all;
  }

  private Placement verdict(ProofSubject subject, Placement unsettled, boolean anyPlaced) {
    SortedMap<String, Long> misplaced = misplacedRows();
    if (!misplaced.isEmpty()) {
      long rows = misplaced.values().stream().mapToLong(Long::longValue).sum();
      return PlacementCheck.misplaced(
          rows, partitionKey.isEmpty() ? "" : where(misplaced.keySet()), subject.cluster());
    }
    if (!anyPlaced) {
      return isSettled() ? new Placement(Placement.Verdict.EMPTY, "") : unsettled;
    }
    return isSettled() || fitsGuard() ? Placement.VERIFIED : unsettled;
  }

  /** Rows that a guard can read need not hold up colocation until a check has read them. */
  private boolean fitsGuard() {
    return current().replicas().stream()
        .allMatch(one -> one.hasPlacedRows() && one.unreadRows() <= LedgerSql.MOST_ROWS_OF_A_PART);
  }

  private static String where(Set<String> partitions) {
    String first = partitions.stream().limit(PARTITIONS_NAMED).collect(Collectors.joining(", "));
    int more = partitions.size() - PARTITIONS_NAMED;
    return (partitions.size() == 1 ? ", in partition " : ", in partitions ")
        + first
        + (more > 0 ? " and " + more + " more" : "");
  }
}
