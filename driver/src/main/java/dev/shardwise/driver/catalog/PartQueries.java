package dev.shardwise.driver.catalog;

import dev.shardwise.driver.ledger.LedgerSql;
import dev.shardwise.driver.ledger.Part;
import dev.shardwise.driver.ledger.Replica;
import dev.shardwise.rewriter.SqlQuoting;
import dev.shardwise.rewriter.catalog.Cluster;
import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.ServerVersion;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Asks one replica of each shard about its own parts, with no grant but that on the two tables. */
final class PartQueries {

  /**
   * What a node said.
   *
   * @param obstacle why its table can have no proof, or null
   * @param partitionKey as SQL
   * @param values a number for each name, as the question defines them
   */
  record Answer(
      Replica replica, @Nullable String obstacle, String partitionKey, Map<String, Long> values) {

    List<Part> parts() {
      return values.entrySet().stream()
          .map(part -> Part.named(part.getKey(), part.getValue()))
          .toList();
    }
  }

  private static final String[] COLUMNS = {"_server", "_shard", "_shards", "_name", "_values"};
  private static final String SEPARATOR = "\u0001";

  /** No part has such a name. */
  private static final String LIMITS = " limits";

  private final ProofSubject subject;
  private final ShardQueries queries;
  private final ServerVersion version;
  private final Map<String, String> route;

  /** {@code route} has the settings that choose the replicas. */
  PartQueries(
      ProofSubject subject,
      ShardQueries queries,
      ServerVersion version,
      Map<String, String> route) {
    this.subject = subject;
    this.queries = queries;
    this.version = version;
    this.route = route;
  }

  /** The rows of each part that the ledger does not cover. It reads the index, and no row. */
  List<Answer> partsFromIndex(LedgerSql known) throws SQLException {
    return ask(
        "part_name",
        "sum(rows_in_granule)",
        "mergeTreeIndex(%s, %s) WHERE %s GROUP BY part_name"
            .formatted(database(), table(), known.unchecked("part_name").orElse("1")));
  }

  /** The same where the index is closed to the user, or the server has no such function. */
  List<Answer> partsFromRows(LedgerSql known) throws SQLException {
    return ask(
        "_part",
        "max(_part_offset) + 1",
        "%s WHERE %s GROUP BY _part"
            .formatted(subject.local().sql(), known.unchecked("_part").orElse("1")));
  }

  /** The misplaced rows of each part, among those that the condition picks. */
  List<Answer> misplaced(int shards, String condition) throws SQLException {
    return ask(
        "_part",
        "countIf(" + subject.misplaced(shards) + ")",
        "%s WHERE %s GROUP BY _part".formatted(subject.local().sql(), condition));
  }

  /** One value: the node's rows. */
  List<Answer> rows() throws SQLException {
    return ask("'rows'", "count()", subject.local().sql());
  }

  /** One value: by how many seconds the replica lags. None if the engine does not replicate. */
  List<Answer> delays() throws SQLException {
    return ask(
        "'delay'",
        "absolute_delay",
        "system.replicas WHERE database = %s AND table = %s".formatted(database(), table()));
  }

  /** Each node also says which table it has, as that may have changed since the last question. */
  private List<Answer> ask(String name, String value, String from) throws SQLException {
    String own =
        "SELECT '' AS _name, %s AS _values FROM system.tables WHERE database = %s AND name = %s UNION ALL SELECT toString(%s), toString(%s) FROM %s%s"
            .formatted(description(), database(), table(), name, value, from, limits());
    String signed =
        "SELECT %s AS _server, shardNum() AS _shard, shardCount() AS _count, _name, _values FROM (%s)"
            .formatted(LedgerSql.SERVER, own);
    // As in EveryNode. But for ON 0 the old analyzer reads the whole left table, and
    // optimize_skip_unused_shards asks no shard.
    String select =
        ("SELECT _server, _shard, _count + ignore(%s) AS _shards, _name, _values FROM %s AS _left"
                + " ALL RIGHT JOIN (%s) AS _right ON _left._part = _right._server PREWHERE _left._part = ''")
            .formatted(ProofSubject.areUnchanged(List.of(subject)), subject.table().sql(), signed);
    Map<String, List<Row>> byServer =
        queries.rowsOfEveryNode(select, route, COLUMNS).stream()
            .collect(Collectors.groupingBy(row -> row.text(0)));
    List<Answer> answers = new ArrayList<>();
    for (List<Row> rows : byServer.values()) {
      answers.add(answer(rows, byServer.size()));
    }
    Cluster cluster = subject.cluster();
    if (answers.isEmpty() || (cluster != null && cluster.shards().size() != answers.size())) {
      throw new SQLException("the shards that answered are not those of its cluster");
    }
    return answers;
  }

  private String description() {
    String patches =
        version.atLeast(25, 7) ? "getMergeTreeSetting('enable_block_offset_column')" : "false";
    return Stream.of(
            LedgerSql.IDENTITY,
            "toUInt32(" + LedgerSql.STARTED_AT + ")",
            "engine",
            patches,
            "sorting_key",
            "partition_key",
            "create_table_query")
        .map(value -> "toString(" + value + ")")
        .collect(Collectors.joining(", char(1), ", "concat(", ")"));
  }

  /** A user who cannot lift the limits of a shard's own profile must at least hear of them. */
  private String limits() {
    return queries.settings().changeable()
        ? ""
        : " UNION ALL SELECT '%s', '1' FROM system.settings WHERE match(name, '^(read|timeout|group_by)_overflow_mode') AND value != 'throw'"
            .formatted(LIMITS);
  }

  private Answer answer(List<Row> rows, int answered) throws SQLException {
    List<Row> tables = rows.stream().filter(row -> row.text(3).isEmpty()).toList();
    if (tables.size() != 1 || tables.get(0).number(2) != answered) {
      throw new SQLException("not every shard answered for itself");
    }
    Map<String, Long> values = new HashMap<>();
    rows.stream()
        .filter(row -> !row.text(3).isEmpty())
        .forEach(row -> values.put(row.text(3), row.number(4)));
    if (values.containsKey(LIMITS)) {
      throw new SQLException("it may have missed rows, and this user may not change settings");
    }
    Row node = tables.get(0);
    Row table = new Row(List.of(node.text(4).split(SEPARATOR, 7)));
    KeyStorage key =
        new KeyStorage(
            table.text(2),
            table.text(6),
            table.text(4) + ", " + table.text(5),
            subject.keyColumns().columns().stream().map(Column::name).toList());
    Replica replica =
        new Replica(
            node.text(0),
            Math.toIntExact(node.number(1)),
            table.text(0),
            table.number(1),
            new Engine.Plain(table.text(2), List.of()).replicated(),
            key.mayChange());
    return new Answer(
        replica, key.obstacle(Boolean.parseBoolean(table.text(3))), table.text(5), values);
  }

  private String database() {
    return SqlQuoting.string(subject.local().database());
  }

  private String table() {
    return SqlQuoting.string(subject.local().table());
  }
}
