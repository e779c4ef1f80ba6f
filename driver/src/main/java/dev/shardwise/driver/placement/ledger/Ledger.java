package dev.shardwise.driver.placement.ledger;

import java.util.Collection;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** What is known of the parts of one Distributed table, on each node. */
public record Ledger(SortedMap<String, ReplicaLedger> byServer) {
  public static final Ledger EMPTY = new Ledger(new TreeMap<>());

  public Collection<ReplicaLedger> replicas() {
    return byServer.values();
  }

  public Ledger with(ReplicaLedger ledger) {
    SortedMap<String, ReplicaLedger> all = new TreeMap<>(byServer);
    all.put(ledger.replica().server(), ledger);
    return new Ledger(all);
  }

  public Ledger map(UnaryOperator<ReplicaLedger> change) {
    SortedMap<String, ReplicaLedger> all = new TreeMap<>(byServer);
    all.replaceAll((server, ledger) -> change.apply(ledger));
    return new Ledger(all);
  }

  /** With what another check of the same table found about these parts. */
  public Ledger learningFrom(Ledger other) {
    return map(own -> own.learningFrom(other.byServer.getOrDefault(own.replica().server(), own)));
  }

  /** The highest value of any node. */
  public long most(ToLongFunction<ReplicaLedger> measure) {
    return replicas().stream().mapToLong(measure).max().orElse(0);
  }

  /** The ids of the partitions that hold a misplaced row, or one that has not been read. */
  public SortedSet<String> doubtfulPartitions() {
    return replicas().stream()
        .flatMap(ledger -> ledger.checks().stream())
        .filter(check -> !check.looksPlaced())
        .map(check -> check.part().partition())
        .collect(Collectors.toCollection(TreeSet::new));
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
