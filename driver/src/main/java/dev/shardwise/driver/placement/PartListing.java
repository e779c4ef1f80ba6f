package dev.shardwise.driver.placement;

import dev.shardwise.driver.lookup.Row;
import dev.shardwise.driver.placement.ledger.Ledger;
import dev.shardwise.driver.placement.ledger.Part;
import dev.shardwise.driver.placement.ledger.Replica;
import dev.shardwise.driver.placement.ledger.ReplicaLedger;
import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.catalog.Engine;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One inventory, held against the ledgers. */
final class PartListing {
  private final Nodes nodes;
  private final PartSource source;
  private final Inventory inventory;
  private final boolean digests;
  private final Map<String, Row> definitions;
  private boolean suspectsPatches;

  PartListing(
      Nodes nodes,
      PartSource source,
      Inventory inventory,
      boolean digests,
      Map<String, Row> definitions) {
    this.nodes = nodes;
    this.source = source;
    this.inventory = inventory;
    this.digests = digests;
    this.definitions = definitions;
  }

  /** The ledger of that node, if it still has that place and its parts are stamped alike. */
  static @Nullable ReplicaLedger known(Survey survey, Node node, Nodes nodes, PartSource source) {
    ReplicaLedger known = survey.ledger().byServer().get(node.server());
    return known != null
            && known.replica().shard() == node.shard()
            && known.replica().shards() == nodes.shards()
            && known.stamps().equals(source.id())
        ? known
        : null;
  }

  static boolean mayLag(ProofSubject subject, Nodes nodes) {
    return (subject.replicated() || subject.isRemote()) && nodes.hasReplicas();
  }

  /** Whether a survey has met an obstacle that another listing may not show. */
  boolean suspectsPatches() {
    return suspectsPatches;
  }

  boolean hasSameDigests(ProofSubject subject, Survey before) {
    return inventory.nodes().stream()
        .allMatch(
            node -> {
              ReplicaLedger known = known(before, node, nodes, source);
              return known != null && known.digest() == inventory.digest(node, subject.local());
            });
  }

  /** Only a mutation or a patch can change a key, and an ALTER may have allowed that. */
  boolean showsSameTable(ProofSubject subject, Survey before) {
    return inventory.nodes().stream()
        .allMatch(
            node -> {
              ReplicaLedger known = Objects.requireNonNull(known(before, node, nodes, source));
              List<Part> old = known.parts();
              List<Part> now = parts(subject, before, node);
              Set<Long> mutations = old.stream().map(Part::mutation).collect(Collectors.toSet());
              return !(known.replica().keyMayChange()
                      && inventory.hasPatches(node, subject.local()))
                  && !Collections.disjoint(Set.copyOf(old), now)
                  && now.stream()
                      .allMatch(
                          part -> part.mutation() == 0 || mutations.contains(part.mutation()));
            });
  }

  Survey survey(ProofSubject subject, Survey before, boolean described) throws SQLException {
    Ledger ledger = Ledger.EMPTY;
    String partitionKey = before.partitionKey();
    long arrivals = 0;
    for (Node node : inventory.nodes()) {
      List<Part> parts = parts(subject, before, node);
      ReplicaLedger known = known(before, node, nodes, source);
      if (described) {
        Inventory.Description table = inventory.description(node, subject.local());
        Row definition = table == null ? null : definitions.get(table.definition());
        if (table == null || definition == null) {
          throw new SQLException(node.server() + " shows this user no table " + subject.local());
        }
        KeyStorage key =
            new KeyStorage(
                definition.text(0),
                definition.text(3),
                definition.text(1) + ", " + definition.text(2),
                subject.keyColumns().columns().stream().map(Column::name).toList());
        // The index shows no patch, but its rows count among those of the table.
        boolean patched =
            source == PartSource.SYSTEM_PARTS
                ? inventory.hasPatches(node, subject.local())
                : table.rows() != parts.stream().mapToLong(Part::rows).sum();
        String obstacle =
            subject.remoteColumns().stream().allMatch(key::declares)
                ? key.obstacle(patched)
                : "its columns differ on " + node.server();
        if (obstacle != null) {
          suspectsPatches |= source == PartSource.INDEX && key.obstacle(false) == null;
          return before.unlisted(obstacle);
        }
        Replica replica =
            new Replica(
                node.server(),
                node.shard(),
                nodes.shards(),
                table.uuid() + (key.mayChange() ? "/" + table.definition() : ""),
                new Engine.Plain(definition.text(0), List.of()).replicated(),
                key.mayChange());
        known =
            known != null && known.replica().equals(replica)
                ? known
                : ReplicaLedger.empty(replica, source.id());
        partitionKey = definition.text(2);
      }
      arrivals += arrivals(Objects.requireNonNull(known), parts);
      ledger = ledger.with(known.listed(parts));
    }
    long lag =
        !mayLag(subject, nodes)
            ? 0
            : nodes.readable().contains(Source.REPLICAS)
                ? inventory.lag(subject.local())
                : Survey.UNKNOWN_LAG;
    return new Survey(
        ledger,
        null,
        true,
        null,
        partitionKey,
        lag,
        arrivals * nodes.shards() / nodes.all().size(),
        nodes.everyRowOf(subject));
  }

  private List<Part> parts(ProofSubject subject, Survey before, Node node) {
    return digests
        ? Objects.requireNonNull(known(before, node, nodes, source)).parts()
        : inventory.parts(node, subject.local());
  }

  /**
   * A merged or mutated part holds old rows, and so does a table that is seen for the first time.
   */
  private static long arrivals(ReplicaLedger known, List<Part> parts) {
    Set<Part> old = Set.copyOf(known.parts());
    return old.isEmpty()
        ? 0
        : parts.stream()
            .filter(part -> part.from() == part.to() && part.mutation() == 0 && !old.contains(part))
            .mapToLong(Part::rows)
            .sum();
  }
}
