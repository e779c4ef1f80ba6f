package dev.shardwise.driver.placement;

import dev.shardwise.driver.config.CatalogLimits;
import dev.shardwise.driver.lookup.ErrorCodes;
import dev.shardwise.driver.lookup.ShardQueries;
import dev.shardwise.driver.placement.ledger.PartCheck;
import dev.shardwise.driver.placement.ledger.ReplicaLedger;
import dev.shardwise.rewriter.catalog.ServerVersion;
import dev.shardwise.rewriter.catalog.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Asks the nodes where the rows of tables lie. It keeps no verdict. Thread-safe. */
public final class Surveyor {
  /** A part may be merged away between its listing and its reading, and so may the new one. */
  private static final int ROUNDS = 8;

  private final NodeDirectory directory;
  private final CatalogLimits limits;
  private final Supplier<ServerVersion> version;
  private final PartLister lister = new PartLister();

  public Surveyor(NodeDirectory directory, CatalogLimits limits, Supplier<ServerVersion> version) {
    this.directory = directory;
    this.limits = limits;
    this.version = version;
  }

  /**
   * For a validation: lists the parts of tables of one cluster, and reads the new ones if they are
   * few.
   */
  Map<ProofSubject, Survey> catchUp(
      Map<ProofSubject, Survey> known, CopyDigests copies, ShardQueries queries)
      throws SQLException {
    Map<ProofSubject, Survey> all = new HashMap<>();
    Map<ProofSubject, Survey> open = new HashMap<>();
    for (Map.Entry<ProofSubject, Survey> one : known.entrySet()) {
      Survey survey = one.getValue();
      if (survey.listed()) {
        open.put(one.getKey(), survey.with(survey.ledger().map(ReplicaLedger::doubtingHiddenRows)));
      } else {
        all.put(
            one.getKey(),
            counted(one.getKey(), survey.unlisted(survey.obstacle()), false, queries));
      }
    }
    long rows = Math.min(Survey.QUICK_ROWS, limits.verifyMaxRows());
    PieceReader.Choice quick = (ledger, mostParts) -> ledger.smallestParts(rows, mostParts);
    for (int round = 0; round < ROUNDS && !open.isEmpty(); round++) {
      Map<ProofSubject, Survey> before = Map.copyOf(open);
      open =
          new HashMap<>(
              directory.use(
                  before.keySet().iterator().next().target(),
                  queries,
                  nodes ->
                      new PieceReader(nodes, queries)
                          .read(list(before, nodes, false, copies, queries), quick)));
      all.putAll(open);
      open.values()
          .removeIf(
              survey ->
                  !survey.listed()
                      || survey.ledger().replicas().stream()
                          .flatMap(one -> one.checks().stream())
                          .noneMatch(PartCheck::mayBeGone));
    }
    return all;
  }

  /** For a check. With {@code published}, it takes what others have found about the parts. */
  Survey list(
      ProofSubject subject, Survey before, Predicate<Survey> published, ShardQueries queries)
      throws SQLException {
    if (subject.obstacle() != null) {
      return before.unlisted(subject.obstacle());
    }
    return directory.use(
        subject.target(),
        queries,
        nodes -> {
          Survey survey =
              Objects.requireNonNull(
                  list(Map.of(subject, before), nodes, true, new CopyDigests(List.of()), queries)
                      .get(subject));
          TableName store = limits.published();
          return store != null && survey.listed() && published.test(survey)
              ? survey.with(new Publications(store).addTo(survey.ledger(), subject, nodes, queries))
              : survey;
        });
  }

  /** Reads the newest unread rows, up to that many on each node. */
  Survey read(ProofSubject subject, Survey listed, long rows, ShardQueries queries)
      throws SQLException {
    return directory.use(
        subject.target(),
        queries,
        nodes ->
            Objects.requireNonNull(
                new PieceReader(nodes, queries)
                    .read(
                        Map.of(subject, listed),
                        (ledger, mostParts) -> ledger.nextPiece(rows, mostParts))
                    .get(subject)));
  }

  /**
   * Counts a table whose parts cannot be listed. One that cannot be validated, only if {@code
   * anyway}.
   */
  Survey counted(ProofSubject subject, Survey unlisted, boolean anyway, ShardQueries queries)
      throws SQLException {
    return unlisted.obstacle() != null && !anyway
        ? unlisted
        : unlisted.with(
            new RowCount(subject, directory, queries)
                .verdict(version.get(), limits.verifyMaxRows(), unlisted.obstacle() == null));
  }

  /** The rows on each shard that has any. With a survey that has listed them, it reads no key. */
  public List<ShardCount> shardCounts(
      ProofSubject subject, @Nullable Survey survey, ShardQueries queries) throws SQLException {
    if (survey == null || !survey.listed()) {
      return new RowCount(subject, directory, queries).byShard(false);
    }
    Map<Integer, Map<String, Long>> misplaced = survey.ledger().misplacedRows();
    String select =
        "SELECT _shard_num AS _shard, count() AS _rows FROM %s GROUP BY _shard_num"
            .formatted(subject.table().sql());
    Map<Integer, Long> rows = new HashMap<>();
    queries
        .rows(select, "_shard", "_rows")
        .forEach(row -> rows.put(Math.toIntExact(row.number(0)), row.number(1)));
    return IntStream.rangeClosed(1, survey.shards())
        .mapToObj(
            shard ->
                new ShardCount(
                    shard,
                    rows.getOrDefault(shard, 0L),
                    misplaced.getOrDefault(shard, Map.of()).values().stream()
                        .mapToLong(Long::longValue)
                        .sum()))
        .toList();
  }

  /**
   * Leaves a survey in the table that {@code shardwise.published} names, which may not exist yet.
   */
  public static void publish(
      Connection connection, TableName store, boolean exists, ProofSubject subject, Survey survey)
      throws SQLException {
    new Publications(store).write(connection, subject, survey, exists);
  }

  private Map<ProofSubject, Survey> list(
      Map<ProofSubject, Survey> before,
      Nodes nodes,
      boolean thorough,
      CopyDigests copies,
      ShardQueries queries)
      throws SQLException {
    PartSource source = PartSource.of(nodes, version.get());
    // A Distributed table gives no way to a table that the initiator lacks.
    boolean unseen =
        before.keySet().stream().anyMatch(ProofSubject::isRemote)
            && (source == null || nodes.routes().get(0) instanceof Route.Through);
    if (source != null && nodes.unreached() == null && !unseen) {
      try {
        return lister.list(before, nodes, source, thorough, copies, queries);
      } catch (SQLException e) {
        // The newest servers close the index to a user with a row policy.
        if (source != PartSource.INDEX
            || before.size() > 1
            || !ErrorCodes.isForbidden(e)
            || before.keySet().stream().anyMatch(ProofSubject::isRemote)) {
          throw e;
        }
      }
    }
    Map<ProofSubject, Survey> unlisted = new HashMap<>(before);
    unlisted.replaceAll(
        (subject, survey) ->
            survey.unlisted(
                unseen && subject.isRemote()
                    ? "the initiator lacks its local table; GRANT REMOTE ON *.* and SELECT ON system.clusters and system.parts would help"
                    : nodes.unreached() == null && PartListing.mayLag(subject, nodes)
                        ? "its replicas may lag; GRANT SELECT ON system.parts and system.replicas would help"
                        : nodes.unreached()));
    return unlisted;
  }
}
