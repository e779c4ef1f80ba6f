package dev.shardwise.driver.catalog;

import dev.shardwise.driver.config.CatalogLimits;
import dev.shardwise.driver.ledger.Ledger;
import dev.shardwise.driver.ledger.LedgerSql;
import dev.shardwise.driver.ledger.Piece;
import dev.shardwise.driver.ledger.ReplicaLedger;
import dev.shardwise.driver.totals.Total;
import dev.shardwise.rewriter.catalog.ServerVersion;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads the next piece of the unread parts, sized by the time that the last one took. */
final class PieceReader {
  private static final long FIRST_ROWS = 4_000_000;
  private static final long FEWEST_ROWS = 8_192;

  /** Short, since what a piece has read is lost when the last connection closes. */
  private static final Duration AIM = Duration.ofSeconds(1);

  private final ProofSubject subject;
  private final CatalogLimits limits;
  private long rowsOnEachNode = FIRST_ROWS;

  PieceReader(ProofSubject subject, CatalogLimits limits) {
    this.subject = subject;
    this.limits = limits;
  }

  /** {@code routes} has the settings that reach each node. */
  Ledger read(
      Survey before,
      Map<String, Map<String, String>> routes,
      ShardQueries queries,
      ServerVersion version)
      throws SQLException {
    Ledger ledger = before.ledger();
    long rows = Math.max(1, Math.min(rowsOnEachNode, limits.verifyMaxRows() / routes.size()));
    for (Map<String, String> route : Set.copyOf(routes.values())) {
      Map<String, Piece> pieces = new HashMap<>();
      for (ReplicaLedger one : ledger.replicas()) {
        if (route.equals(routes.get(one.replica().server())) && one.unreadRows() > 0) {
          pieces.put(one.replica().server(), one.nextPiece(rows));
        }
      }
      if (!pieces.isEmpty()) {
        ledger =
            read(
                ledger, before.shards(), pieces, new PartQueries(subject, queries, version, route));
      }
    }
    return ledger;
  }

  private Ledger read(Ledger before, int shards, Map<String, Piece> pieces, PartQueries nodes)
      throws SQLException {
    long start = System.nanoTime();
    List<PartQueries.Answer> answers;
    try {
      answers = nodes.misplaced(shards, new LedgerSql(before).rowsOf(pieces));
    } catch (SQLException e) {
      long tried = Math.min(rowsOnEachNode, before.unreadRows() / pieces.size());
      rowsOnEachNode = Math.max(FEWEST_ROWS, tried / 4);
      if (tried > FEWEST_ROWS && ErrorCodes.isOverLimit(e)) {
        return before;
      }
      throw e;
    }
    long aim = Math.min(AIM.toNanos(), limits.verifyTimeout().toNanos() / 4);
    if (System.nanoTime() - start < aim / 2 && before.unreadRows() > rowsOnEachNode) {
      rowsOnEachNode = Math.min(2 * rowsOnEachNode, Integer.MAX_VALUE);
    }
    Ledger ledger = before;
    for (PartQueries.Answer answer : answers) {
      ReplicaLedger own = ledger.of(answer.replica());
      Piece piece = pieces.get(answer.replica().server());
      if (own != null && piece != null) {
        ledger = ledger.with(own.read(piece, answer.values()));
      }
    }
    Total.CHECKED_ROWS.add(before.unreadRows() - ledger.unreadRows());
    return ledger;
  }
}
