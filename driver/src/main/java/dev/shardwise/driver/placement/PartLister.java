package dev.shardwise.driver.placement;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.shardwise.driver.lookup.Row;
import dev.shardwise.driver.lookup.ShardQueries;
import dev.shardwise.driver.placement.ledger.ReplicaLedger;
import dev.shardwise.driver.schema.Marks;
import dev.shardwise.rewriter.catalog.TableName;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Brings the ledgers of some tables of one cluster up to date with the parts that the nodes have
 * now. While nothing is new that takes one query, which reads one system table. Thread-safe.
 */
final class PartLister {
  /** Above this, a digest is asked for first. */
  private static final int MANY_PARTS = 1_000;

  private static final int MOST_DEFINITIONS = 1_000;

  /** An insert between the listing and the count of rows looks like a lightweight update. */
  private static final int TRIES = 4;

  /**
   * The engine, the sorting key, the partition key and the CREATE statement, by the hash of that.
   */
  private final Cache<String, Row> definitions =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MOST_DEFINITIONS).build();

  /** With {@code thorough}, each node describes its tables, whatever their parts show. */
  Map<ProofSubject, Survey> list(
      Map<ProofSubject, Survey> before,
      Nodes nodes,
      PartSource source,
      boolean thorough,
      CopyDigests copies,
      ShardQueries queries)
      throws SQLException {
    if (nodes.all().stream().map(Node::server).distinct().count() < nodes.all().size()) {
      throw new SQLException("not every shard is on a server of its own");
    }
    Set<TableName> tables =
        before.keySet().stream().map(ProofSubject::local).collect(Collectors.toSet());
    Set<TableName> lagging =
        before.keySet().stream()
            .filter(
                subject ->
                    PartListing.mayLag(subject, nodes)
                        && nodes.readable().contains(Source.REPLICAS))
            .map(ProofSubject::local)
            .collect(Collectors.toSet());
    boolean describes =
        thorough
            || source != PartSource.SYSTEM_PARTS
            || before.entrySet().stream()
                .anyMatch(
                    one ->
                        one.getKey().hasAliasInKey()
                            || one.getKey().isRemote()
                            || needsDescription(one.getValue(), nodes, source));
    boolean digests =
        before.values().stream()
                .flatMap(survey -> survey.ledger().replicas().stream())
                .mapToInt(one -> one.checks().size())
                .sum()
            > MANY_PARTS;
    boolean listsCopies =
        source == PartSource.SYSTEM_PARTS && !describes && !nodes.target().byDefaultDatabase();
    Set<TableName> listed = new HashSet<>(tables);
    listed.addAll(listsCopies ? copies.tables() : Set.of());
    for (int tried = 1; ; tried++) {
      Inventory inventory =
          new Inventory(
              nodes,
              queries,
              new Inventory.Wanted(
                  tried == 1 ? listed : tables, source, digests, describes, lagging));
      if (listsCopies && tried == 1) {
        copies.note(inventory);
      }
      PartListing listing =
          new PartListing(
              nodes, source, inventory, digests, definitions(inventory, tables, nodes, queries));
      if (digests
          && !before.entrySet().stream()
              .allMatch(one -> listing.hasSameDigests(one.getKey(), one.getValue()))) {
        digests = false;
      } else if (!describes
          && !before.entrySet().stream()
              .allMatch(one -> listing.showsSameTable(one.getKey(), one.getValue()))) {
        describes = true;
      } else {
        Map<ProofSubject, Survey> after = new HashMap<>();
        for (Map.Entry<ProofSubject, Survey> one : before.entrySet()) {
          after.put(one.getKey(), listing.survey(one.getKey(), one.getValue(), describes));
        }
        if (tried >= TRIES || !listing.suspectsPatches()) {
          return after;
        }
      }
    }
  }

  /** A node's parts show that its table is the same, if it has any. */
  private static boolean needsDescription(Survey survey, Nodes nodes, PartSource source) {
    return !survey.listed()
        || nodes.all().stream()
            .anyMatch(
                node -> {
                  ReplicaLedger known = PartListing.known(survey, node, nodes, source);
                  return known == null || known.checks().isEmpty();
                });
  }

  private Map<String, Row> definitions(
      Inventory inventory, Set<TableName> tables, Nodes nodes, ShardQueries queries)
      throws SQLException {
    Map<String, Row> known = new HashMap<>(definitions.getAllPresent(inventory.definitions()));
    if (!known.keySet().containsAll(inventory.definitions())) {
      Question whole =
          new Question(
              List.of(
                  "engine", "sorting_key", "partition_key", "create_table_query", Marks.OF_TABLE),
              Source.TABLES,
              Row.naming("name", tables),
              "");
      nodes
          .ask(queries, List.of(whole), Map.of())
          .of(whole)
          .forEach(row -> known.put(row.text(4), row));
      definitions.putAll(known);
    }
    return known;
  }
}
