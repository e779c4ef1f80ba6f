package dev.shardwise.driver.catalog;

import dev.shardwise.driver.ledger.Ledger;
import dev.shardwise.driver.ledger.LedgerSql;
import dev.shardwise.driver.ledger.OpenPart;
import dev.shardwise.driver.ledger.Part;
import dev.shardwise.driver.ledger.ReplicaLedger;
import dev.shardwise.rewriter.catalog.Cluster;
import dev.shardwise.rewriter.catalog.ServerVersion;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Brings a ledger up to date with the parts that the nodes have now. Used by one thread at a time.
 */
final class PartLister {
  private static final long FORGET_NODE_NANOS = TimeUnit.DAYS.toNanos(1);

  /** Runs that only dropped parts lay in are pruned when so many more than twice the last count. */
  private static final int SPARE_RUNS = 64;

  private final ProofSubject subject;
  private final Map<String, Long> seenAt = new HashMap<>();
  private final Map<String, Map<String, String>> routes = new HashMap<>();
  private int runsWhenPruned;
  private boolean mutated;
  private boolean indexIsClosed;

  PartLister(ProofSubject subject) {
    this.subject = subject;
  }

  /** The settings under which each node answered the last listing. */
  Map<String, Map<String, String>> routes() {
    return routes;
  }

  /** Whether a listing has had to do without the index, as a user with a row policy must. */
  boolean indexIsClosed() {
    return indexIsClosed;
  }

  Survey list(Survey before, ShardQueries queries, ServerVersion version) throws SQLException {
    boolean prunes =
        before.isSettled() && (mutated || runs(before.ledger()) > 2 * runsWhenPruned + SPARE_RUNS);
    List<PartQueries.Answer> answers =
        askReplicas(prunes ? Ledger.EMPTY : before.ledger(), queries, version);
    Optional<String> obstacle =
        answers.stream().flatMap(answer -> Stream.ofNullable(answer.obstacle())).findFirst();
    if (obstacle.isPresent()) {
      return before.against(obstacle.get());
    }
    int shards = answers.stream().mapToInt(answer -> answer.replica().shard()).max().orElseThrow();
    Ledger known = shards == before.shards() ? before.ledger() : Ledger.EMPTY;
    Cluster cluster = subject.cluster();
    boolean everyReplica =
        cluster == null
            ? queries.canChooseReplica()
            : answers.size() == replicaCounts(cluster).sum();
    boolean mayLag =
        queries.settings().maxReplicaDelay() > 0
            && answers.stream().anyMatch(answer -> answer.replica().replicated())
            && !(everyReplica && answers.size() == shards);
    long arrivals = answers.stream().mapToLong(answer -> arrivals(known, answer)).sum();
    Survey survey =
        new Survey(
            updated(known, answers, prunes),
            Set.copyOf(routes.keySet()),
            null,
            everyReplica,
            mayLag,
            answers.get(0).partitionKey(),
            arrivals * shards / answers.size());
    String lag = mayLag ? lag(queries, version) : null;
    return lag == null ? survey : survey.against(lag);
  }

  /** With no layout to read, asks for each shard's next replica until no new node answers. */
  private List<PartQueries.Answer> askReplicas(
      Ledger known, ShardQueries queries, ServerVersion version) throws SQLException {
    Cluster cluster = subject.cluster();
    int most =
        cluster == null ? ShardQueries.MOST_REPLICAS : replicaCounts(cluster).max().orElse(1);
    boolean chooses = most > 1 && queries.canChooseReplica();
    routes.clear();
    List<PartQueries.Answer> answers = new ArrayList<>();
    for (int replica = 0; replica < (chooses ? most : 1); replica++) {
      Map<String, String> route = chooses ? ShardQueries.onReplica(replica) : Map.of();
      int found = answers.size();
      for (PartQueries.Answer answer :
          parts(new PartQueries(subject, queries, version, route), known, version)) {
        if (routes.putIfAbsent(answer.replica().server(), route) == null) {
          answers.add(answer);
        }
      }
      if (cluster == null && answers.size() == found) {
        break;
      }
    }
    return answers;
  }

  private Ledger updated(Ledger known, List<PartQueries.Answer> answers, boolean prunes) {
    Ledger ledger = known;
    mutated &= !prunes;
    for (PartQueries.Answer answer : answers) {
      ReplicaLedger own = known.of(answer.replica());
      List<Part> parts = answer.parts();
      // What a mutation leaves of a run between two parts would keep their runs apart.
      mutated |=
          own != null && parts.stream().anyMatch(part -> part.mutation() > 0 && !own.covers(part));
      ReplicaLedger listed =
          (own == null ? ReplicaLedger.empty(answer.replica()) : own).listed(parts);
      ledger = ledger.with(prunes ? listed.pruned(parts) : listed);
      seenAt.put(answer.replica().server(), System.nanoTime());
    }
    runsWhenPruned = prunes ? runs(ledger) : runsWhenPruned;
    seenAt.values().removeIf(time -> System.nanoTime() - time > FORGET_NODE_NANOS);
    return ledger.only(seenAt.keySet());
  }

  /** A node that the ledger does not speak of may have left out any part, and is asked again. */
  private List<PartQueries.Answer> parts(PartQueries nodes, Ledger known, ServerVersion version)
      throws SQLException {
    List<PartQueries.Answer> answers = parts(nodes, new LedgerSql(known), version);
    return known.replicas().isEmpty()
            || answers.stream().allMatch(answer -> known.of(answer.replica()) != null)
        ? answers
        : parts(nodes, Ledger.EMPTY, version);
  }

  private List<PartQueries.Answer> parts(PartQueries nodes, LedgerSql known, ServerVersion version)
      throws SQLException {
    if (indexIsClosed || !version.atLeast(24, 2)) {
      return nodes.partsFromRows(known);
    }
    try {
      return nodes.partsFromIndex(known);
    } catch (SQLException e) {
      if (ErrorCodes.of(e) != ErrorCodes.ACCESS_DENIED) {
        throw e;
      }
      indexIsClosed = true;
      return nodes.partsFromRows(known);
    }
  }

  private @Nullable String lag(ShardQueries queries, ServerVersion version) throws SQLException {
    long allowed = queries.settings().maxReplicaDelay();
    try {
      // The user's own grant counts, though other shards may be asked with the cluster's account.
      queries.rowsOfEveryNode(
          "SELECT absolute_delay FROM system.replicas WHERE database = ''", "absolute_delay");
      for (Map<String, String> route : Set.copyOf(routes.values())) {
        for (PartQueries.Answer answer :
            new PartQueries(subject, queries, version, route).delays()) {
          if (answer.values().values().stream().anyMatch(delay -> delay >= allowed)) {
            return "its replica on %s lags further than %s allows"
                .formatted(answer.replica().server(), LookupSettings.MAX_DELAY);
          }
        }
      }
      return null;
    } catch (SQLException e) {
      if (ErrorCodes.of(e) != ErrorCodes.ACCESS_DENIED) {
        throw e;
      }
      return "its replicas may lag; GRANT SELECT ON system.replicas would show how far";
    }
  }

  /** A merged or mutated part holds old rows, which a guard would not read. */
  private static long arrivals(Ledger known, PartQueries.Answer answer) {
    ReplicaLedger before = known.of(answer.replica());
    if (before == null) {
      return 0;
    }
    Set<Part> open = before.open().stream().map(OpenPart::part).collect(Collectors.toSet());
    return answer.parts().stream()
        .filter(part -> part.from() == part.to() && part.mutation() == 0)
        .filter(part -> !open.contains(part) && !before.covers(part))
        .mapToLong(Part::rows)
        .sum();
  }

  private static int runs(Ledger ledger) {
    return ledger.replicas().stream().mapToInt(ReplicaLedger::runCount).sum();
  }

  private static IntStream replicaCounts(Cluster cluster) {
    return cluster.shards().stream().mapToInt(shard -> shard.replicas().size());
  }
}
