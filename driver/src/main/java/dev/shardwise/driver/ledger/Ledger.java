package dev.shardwise.driver.ledger;

import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What is known of the parts of one Distributed table, for each node that has been seen. */
public record Ledger(SortedMap<String, ReplicaLedger> byServer) {
  public static final Ledger EMPTY = new Ledger(new TreeMap<>());

  public Collection<ReplicaLedger> replicas() {
    return byServer.values();
  }

  /** What still holds for that table, or null if nothing does. */
  public @Nullable ReplicaLedger of(Replica now) {
    ReplicaLedger known = byServer.get(now.server());
    return known != null && known.replica().isContinuedBy(now) ? known : null;
  }

  public Ledger with(ReplicaLedger ledger) {
    SortedMap<String, ReplicaLedger> all = new TreeMap<>(byServer);
    all.put(ledger.replica().server(), ledger);
    return new Ledger(all);
  }

  public Ledger only(Set<String> servers) {
    SortedMap<String, ReplicaLedger> kept = new TreeMap<>(byServer);
    kept.keySet().retainAll(servers);
    return new Ledger(kept);
  }

  public long unreadRows() {
    return replicas().stream().mapToLong(ReplicaLedger::unreadRows).sum();
  }

  /** By shard and partition. Of a shard's replicas, the worst counts. */
  public Map<Integer, Map<String, Long>> misplacedRows() {
    Map<Integer, Map<String, Long>> worst = new TreeMap<>();
    for (ReplicaLedger ledger : replicas()) {
      ledger
          .misplacedRows()
          .forEach(
              (partition, rows) ->
                  worst
                      .computeIfAbsent(ledger.replica().shard(), shard -> new TreeMap<>())
                      .merge(partition, rows, Math::max));
    }
    return worst;
  }
}
