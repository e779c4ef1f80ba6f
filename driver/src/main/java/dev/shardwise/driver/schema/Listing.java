package dev.shardwise.driver.schema;

import dev.shardwise.driver.lookup.Lookups;
import dev.shardwise.driver.lookup.Row;
import dev.shardwise.rewriter.text.Quoting;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The tables of one database, by name. It holds only what the server has in memory, so that it
 * stays cheap to refresh with 10,000 tables.
 *
 * @param mark see {@link Subject.Database}
 */
record Listing(Map<String, Entry> tables, long mark) {
  /**
   * One table.
   *
   * @param stamp changes when the table is altered or made anew
   * @param rows on the initiator, or -1 when the engine does not say
   */
  record Entry(String stamp, long rows) {}

  static Listing read(String database, Lookups lookups, ServerInfo server) throws SQLException {
    List<Row> rows =
        lookups.load(
            "system.tables WHERE database = "
                + Quoting.string(database)
                + server.settings().forLoad(),
            "name",
            stamp(server),
            rowCount(server),
            Marks.ofListed(server));
    Map<String, Entry> tables = new HashMap<>();
    rows.forEach(row -> tables.put(row.text(0), new Entry(row.text(1), row.number(2))));
    return new Listing(tables, Marks.sum(rows, 3));
  }

  /** The stamp of a row of {@code system.tables}, as SQL. */
  static String stamp(ServerInfo server) {
    String modified = "toString(toUInt32(metadata_modification_time))";
    return server.version().atLeast(20, 6) ? "concat(toString(uuid), " + modified + ")" : modified;
  }

  /** {@link Entry#rows} of a row of {@code system.tables}, as SQL. */
  static String rowCount(ServerInfo server) {
    return server.version().atLeast(20, 4) ? "ifNull(toInt64(total_rows), -1)" : "-1";
  }

  int bytes() {
    return tables.keySet().stream().mapToInt(name -> 200 + 2 * name.length()).sum();
  }
}
