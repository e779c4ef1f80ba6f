package dev.shardwise.driver.placement;

import dev.shardwise.driver.lookup.LookupException;
import dev.shardwise.driver.lookup.Row;
import dev.shardwise.driver.lookup.ShardQueries;
import dev.shardwise.driver.placement.ledger.BlockRuns;
import dev.shardwise.driver.placement.ledger.Ledger;
import dev.shardwise.driver.placement.ledger.LedgerText;
import dev.shardwise.driver.placement.ledger.ReplicaLedger;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.text.Quoting;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A table on the server in which {@code shardwise verify} leaves its ledgers for the drivers. */
record Publications(TableName store) {
  private static final Logger LOG = LoggerFactory.getLogger(Publications.class);

  /** With what was last published of that table. Without that, a driver checks for itself. */
  Ledger addTo(Ledger own, ProofSubject subject, Nodes nodes, ShardQueries queries) {
    String select =
        "SELECT version, ledger FROM %s WHERE name = %s AND version <= %d ORDER BY published_at DESC LIMIT 1"
            .formatted(store.sql(), Quoting.string(subject.table().sql()), LedgerText.VERSION);
    String basis = subject.basis(nodes.shards());
    try {
      List<Row> rows = queries.rows(select, "version", "ledger");
      if (rows.isEmpty()) {
        return own;
      }
      String text = rows.get(0).text(1);
      return rows.get(0).number(0) == BlockRuns.VERSION
          ? addTo(own, BlockRuns.read(basis, text), subject, nodes, queries)
          : own.learningFrom(LedgerText.read(basis, text));
    } catch (SQLException | IllegalArgumentException e) {
      LOG.warn(
          "What {} says of {} is not used: {}", store, subject.table(), LookupException.summary(e));
      return own;
    }
  }

  /** Asks each node for its identity and its start, as version 1 defines them. */
  private static Ledger addTo(
      Ledger own,
      List<BlockRuns> published,
      ProofSubject subject,
      Nodes nodes,
      ShardQueries queries)
      throws SQLException {
    String table =
        "SELECT uuid AS _uuid, metadata_modification_time AS _changed, name AS _name FROM system.tables WHERE "
            + Row.naming("name", List.of(subject.local()));
    List<String> columns =
        List.of(
            "cityHash64(_uuid, _changed, _name, toUInt32(%s), toUInt32(%d), hostName(), tcpPort())"
                .formatted(nodes.routes().get(0).shard(), nodes.shards()),
            "toUInt32(nowInBlock() - uptime())");
    Map<String, Row> now = new HashMap<>();
    nodes
        .each(queries, table, "_name", columns, Map.of())
        .forEach((node, rows) -> now.put(node.server(), rows.get(0)));
    Ledger ledger = own;
    for (BlockRuns runs : published) {
      ReplicaLedger ours = own.byServer().get(runs.server());
      Row node = now.get(runs.server());
      ledger =
          ours == null || node == null
              ? ledger
              : ledger.with(runs.addTo(ours, node.text(0), node.number(1)));
    }
    return ledger;
  }

  /** Makes the table if the server lacks it. */
  void write(Connection connection, ProofSubject subject, Survey survey, boolean exists)
      throws SQLException {
    try (Statement statement = connection.createStatement()) {
      if (!exists) {
        statement.execute(
            "CREATE TABLE IF NOT EXISTS %s (name String, version UInt16, published_at DateTime64(6), ledger String) ENGINE = ReplacingMergeTree(published_at) ORDER BY (name, version)"
                .formatted(store.sql()));
      }
      statement.execute(
          "INSERT INTO %s (name, version, published_at, ledger) VALUES (%s, %d, now64(6), %s)"
              .formatted(
                  store.sql(),
                  Quoting.string(subject.table().sql()),
                  LedgerText.VERSION,
                  Quoting.string(
                      LedgerText.write(subject.basis(survey.shards()), survey.ledger()))));
    }
  }
}
