package dev.shardwise.driver.catalog;

import dev.shardwise.driver.ledger.Ledger;
import dev.shardwise.driver.ledger.LedgerText;
import dev.shardwise.rewriter.SqlQuoting;
import dev.shardwise.rewriter.catalog.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A table on the server in which {@code shardwise verify} leaves its ledgers for the drivers. */
record Publications(TableName store) {
  private static final Logger LOG = LoggerFactory.getLogger(Publications.class);

  /** The newest ledger of that table. Without one that can be used, a driver checks for itself. */
  Ledger read(ProofSubject subject, int shards, ShardQueries queries) {
    String select =
        "SELECT ledger FROM %s WHERE name = %s AND version = %d ORDER BY published_at DESC LIMIT 1"
            .formatted(store.sql(), SqlQuoting.string(subject.table().sql()), LedgerText.VERSION);
    try {
      List<Row> rows = queries.rows(select, "ledger");
      return rows.isEmpty()
          ? Ledger.EMPTY
          : LedgerText.read(subject.basis(shards), rows.get(0).text(0));
    } catch (SQLException | IllegalArgumentException e) {
      LOG.warn(
          "What {} says of {} is not used: {}",
          store,
          subject.table(),
          CatalogException.summary(e));
      return Ledger.EMPTY;
    }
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
                  SqlQuoting.string(subject.table().sql()),
                  LedgerText.VERSION,
                  SqlQuoting.string(
                      LedgerText.write(subject.basis(survey.shards()), survey.current()))));
    }
  }
}
