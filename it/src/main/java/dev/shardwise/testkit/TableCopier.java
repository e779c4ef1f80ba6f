package dev.shardwise.testkit;

import static dev.shardwise.testkit.Http.unhex;
import static java.util.stream.Collectors.joining;

import dev.shardwise.rewriter.text.Quoting;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Copies a cluster's tables to one node, and drops them there when it is closed. */
final class TableCopier implements AutoCloseable {
  private static final String FUNCTIONS =
      "SELECT hex(name), hex(create_query) FROM system.functions WHERE origin = 'SQLUserDefined'";
  private static final String STORED_COLUMNS =
      """
      SELECT hex(name) FROM system.columns
      WHERE database = %s AND table = %s AND default_kind NOT IN ('ALIAS', 'EPHEMERAL')
      """;

  private final Node initiator;
  private final Node copy;
  private final ClusterSchema schema;
  private final Map<String, String> leftOut = new TreeMap<>();
  private final Deque<String> undo = new ArrayDeque<>();

  TableCopier(Node initiator, ClusterSchema schema, Node copy) {
    this.initiator = initiator;
    this.schema = schema;
    this.copy = copy;
  }

  /** What cannot be copied is left out, which matters only if the query does read it. */
  void copyWhatIsReadBy(String sql) {
    if (Mentions.readsNodesDirectly(sql)) {
      throw new ClusterException(
          "The kit cannot tell what cluster() or remote() means on one node."
              + " Read a Distributed table in its place.");
    }
    Mentions mentions = new Mentions();
    mentions.add(sql);
    for (List<String> function : initiator.query(FUNCTIONS)) {
      String ddl = unhex(function.get(1));
      run(ddl);
      undo.push("DROP FUNCTION " + Quoting.name(unhex(function.get(0))));
      mentions.add(ddl);
    }
    List<TableDefinition> pending = schema.readThrough(mentions);
    // Materialized views come last, or they would take their rows a second time.
    pending.sort(
        Comparator.comparing((TableDefinition table) -> table.is("MaterializedView"))
            .thenComparing(table -> !table.storesRows()));
    // A view cannot be made before what it reads, so go round until nothing more can be.
    boolean progress;
    do {
      progress = pending.removeIf(this::tryToCopy);
    } while (progress);
    if (pending.stream().anyMatch(table -> mentions.includeByPattern(table.name()))) {
      throw new ClusterException("A Merge table would lack rows on one node." + whatWasLeftOut());
    }
  }

  /** A line for each table that the copy lacks. */
  String whatWasLeftOut() {
    return leftOut.entrySet().stream()
        .map(table -> "\n" + table.getKey() + " was not copied: " + table.getValue())
        .collect(joining());
  }

  private boolean tryToCopy(TableDefinition table) {
    if (!table.canBeCopied()) {
      leftOut.put(table.qualifiedName(), "the kit cannot copy this " + table.engine() + " table");
      return false;
    }
    boolean flattened = schema.needsRowsOfItsOwn(table);
    try {
      run("CREATE DATABASE IF NOT EXISTS " + Quoting.name(table.database()));
      run(flattened ? table.plainDdl() : table.unreplicatedDdl());
    } catch (ClusterException e) {
      leftOut.put(table.qualifiedName(), String.valueOf(e.getMessage()));
      return false;
    }
    leftOut.remove(table.qualifiedName());
    undo.push(
        "DROP %s %s SYNC SETTINGS check_table_dependencies = 0"
            .formatted(
                table.ddl().startsWith("CREATE DICTIONARY") ? "DICTIONARY" : "TABLE",
                table.qualifiedName()));
    if (flattened || table.storesRows()) {
      copyRows(table);
    }
    return true;
  }

  private void copyRows(TableDefinition table) {
    ClusterSchema.Source source = schema.sourceOf(table);
    String database = Quoting.string(table.database());
    String name = Quoting.string(table.name());
    String columns =
        source.node().query(STORED_COLUMNS.formatted(database, name)).stream()
            .map(row -> Quoting.name(unhex(row.get(0))))
            .collect(joining(", "));
    // One thread reads the parts in order, so a ReplacingMergeTree keeps the same last row.
    String read = "SELECT %s FROM %s SETTINGS max_threads = 1 FORMAT Native";
    byte[] rows =
        Http.bytes(
            source.node().httpUri(), table.database(), read.formatted(columns, source.from()));
    // Rows that the shards have not merged stay unmerged, as a query without FINAL shows them.
    run("SYSTEM STOP MERGES");
    String write =
        "INSERT INTO %s (%s) SETTINGS insert_allow_materialized_columns = 1,"
            + " optimize_on_insert = 0, max_partitions_per_insert_block = 0 FORMAT Native";
    Http.insert(copy.httpUri(), write.formatted(table.qualifiedName(), columns), rows);
  }

  private void run(String statement) {
    copy.query(statement);
  }

  @Override
  public void close() {
    undo.forEach(this::run);
  }
}
