package dev.shardwise.driver.schema;

import dev.shardwise.driver.lookup.Row;
import dev.shardwise.driver.lookup.ShardQueries;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.text.Quoting;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Reads the marks of any subjects in one query. A mark is the sum of the hashes of some rows. */
public final class Marks {
  /** Over a row of {@code system.tables}. */
  public static final String OF_TABLE = "cityHash64(create_table_query)";

  /** Over a row of that, or of {@code system.columns}. */
  static final String OF_NAME = "cityHash64(name)";

  static final String OF_REPLICA =
      "cityHash64(cluster, shard_num, shard_weight, host_name, port, user)";
  static final String OF_MACRO = "cityHash64(macro, substitution)";
  static final String OF_FUNCTION = "cityHash64(create_query)";

  private Marks() {}

  public static Map<Subject, Long> read(
      Set<Subject> subjects, ServerInfo server, ShardQueries queries) throws SQLException {
    List<Subject> others =
        subjects.stream().filter(subject -> !(subject instanceof Subject.Defined)).toList();
    List<TableName> tables =
        subjects.stream()
            .flatMap(
                subject ->
                    subject instanceof Subject.Defined table
                        ? Stream.of(table.name())
                        : Stream.empty())
            .toList();
    List<String> selects = new ArrayList<>();
    if (!tables.isEmpty()) {
      selects.add(
          select(
              "database", "name", OF_TABLE, "system.tables WHERE " + Row.naming("name", tables)));
      selects.add(
          select(
              "database", "table", OF_NAME, "system.columns WHERE " + Row.naming("table", tables)));
    }
    // No table is in the database ''.
    for (int at = 0; at < others.size(); at++) {
      selects.add(select(others.get(at), "'" + at + "'", server));
    }
    Map<Subject, Long> marks = new HashMap<>();
    subjects.forEach(subject -> marks.put(subject, 0L));
    for (Row row :
        selects.isEmpty()
            ? List.<Row>of()
            : queries.fromInitiator(
                "(" + String.join(" UNION ALL ", selects) + ")", "_database", "_name", "_hash")) {
      Subject subject =
          row.text(0).isEmpty()
              ? others.get((int) row.number(1))
              : new Subject.Defined(new TableName(row.text(0), row.text(1)));
      marks.merge(subject, Long.parseUnsignedLong(row.text(2)), Long::sum);
    }
    return marks;
  }

  /** The mark of these rows, whose hashes are in that column. */
  static long sum(List<Row> rows, int column) {
    return rows.stream().mapToLong(row -> Long.parseUnsignedLong(row.text(column))).sum();
  }

  /**
   * Over a row of {@code system.tables}. It costs no read of the definition from the server's disk.
   */
  static String ofListed(ServerInfo server) {
    return "cityHash64(database, name, %s)".formatted(Listing.stamp(server));
  }

  private static String select(Subject subject, String number, ServerInfo server) {
    if (subject instanceof Subject.Database database) {
      return summed(
          number,
          ofListed(server),
          "system.tables WHERE database = " + Quoting.string(database.name()));
    }
    if (subject instanceof Subject.DistributedTables all) {
      return summed(number, OF_NAME, DistributedIndex.DATABASES)
          + " UNION ALL "
          + summed(number, ofListed(server), DistributedIndex.tablesOf(all.databases()));
    }
    return switch ((Subject.Whole) subject) {
      case CLUSTERS -> select("''", number, OF_REPLICA, "system.clusters");
      case MACROS -> select("''", number, OF_MACRO, "system.macros");
      case FUNCTIONS -> select("''", number, OF_FUNCTION, SqlFunctions.FROM);
    };
  }

  private static String summed(String number, String hash, String from) {
    return select("''", number, "sum(" + hash + ")", from);
  }

  private static String select(String database, String name, String hash, String from) {
    return "SELECT %s AS _database, %s AS _name, %s AS _hash FROM %s"
        .formatted(database, name, hash, from);
  }
}
