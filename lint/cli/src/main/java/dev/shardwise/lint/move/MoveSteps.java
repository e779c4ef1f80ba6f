package dev.shardwise.lint.move;

import dev.shardwise.lint.report.Words;
import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.text.Quoting;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The lines that each step of the script has for one table. A statement takes one line. */
final class MoveSteps {
  /** Each row goes to the shard of its key, before the INSERT returns, and is stored as it is. */
  private static final String WRITE_ALL =
      "insert_distributed_sync = 1, parallel_distributed_insert_select = 0, insert_deduplicate = 0,"
          + " optimize_on_insert = 0, insert_allow_materialized_columns = 1";

  private final MoveState state;
  private final Move move;
  private final String onCluster;

  MoveSteps(MoveState state) {
    this.state = state;
    this.move = state.move();
    this.onCluster = "ON CLUSTER " + move.clusterName();
  }

  List<String> notes() {
    List<String> lines = new ArrayList<>();
    String key = move.layout().key();
    lines.add(
        comment(
            "%s: %s, on the %s of %s. Still to copy: %s."
                .formatted(
                    move.table().name(),
                    key == null ? "a whole copy" : "by " + key,
                    Words.count(move.cluster().shards().size(), "shard"),
                    move.engine().cluster(),
                    Words.count(state.partitions().size(), "partition"))));
    if (key == null && !move.localEngine().replicated()) {
      lines.add(
          comment(
              "  It is not Replicated, so from then on each INSERT must be sent to every node."));
    }
    if (move.changesKey()) {
      lines.add(
          comment(
              "  Give the new key to any loader that picks shards itself, and to this table on nodes outside the cluster."));
    }
    state.views().values().stream()
        .flatMap(List::stream)
        .forEach(view -> lines.add(comment("  It feeds the materialized view " + view + ".")));
    if (!move.unchecked().isEmpty()) {
      lines.add(
          comment(
              "  The checksums leave out %s, whose bytes can differ between equal values."
                  .formatted(Move.names(move.unchecked()))));
    }
    return lines;
  }

  List<String> create() {
    TableName old = Move.beforeMove(move.replaced());
    List<String> lines = new ArrayList<>();
    lines.add(
        check(
            "count() > 0",
            "Step 4 has begun for "
                + move.table().name()
                + ". Go on from the statement that failed.",
            onNodes(old)));
    lines.add(
        "CREATE TABLE IF NOT EXISTS %s %s AS %s ENGINE = %s;"
            .formatted(
                move.copy().sql(),
                onCluster,
                move.local().name().sql(),
                move.layout().isCopy()
                    ? state.local().onEveryNode()
                    : state.local().withOwnPath()));
    if (state.hasPlacementConstraint()) {
      lines.add(
          "ALTER TABLE %s %s DROP CONSTRAINT IF EXISTS shardwise_placed;"
              .formatted(move.copy().sql(), onCluster));
    }
    if (mergesChangeRows()) {
      lines.add(comment("A merge would change the rows of the copy before they are compared."));
      lines.add("SYSTEM STOP MERGES %s %s;".formatted(onCluster, move.copy().sql()));
    }
    return lines;
  }

  List<String> copy() {
    List<String> lines = new ArrayList<>();
    for (String id : state.partitions()) {
      String rows =
          "cluster(%s) WHERE _partition_id = %s"
              .formatted(move.onShards(move.local().name()), Quoting.string(id));
      if (lastRowWins()) {
        lines.add(
            check(
                "count() > 0",
                "Versions of one row of %s lie on different shards, and nothing tells which is the later. Delete the old ones first, or remove this line to keep either."
                    .formatted(move.table().name()),
                "(SELECT 1 FROM %s GROUP BY tuple(%s) HAVING min(_shard_num) != max(_shard_num))"
                    .formatted(rows, String.join(", ", move.localEngine().sortingKey()))));
      }
      lines.add(
          "ALTER TABLE %s %s DETACH PARTITION ID %s;"
              .formatted(move.copy().sql(), onCluster, Quoting.string(id)));
      lines.addAll(inserts(rows));
    }
    return lines;
  }

  private List<String> inserts(String rows) {
    String columns = Move.names(move.stored());
    // Where rows are merged, the later of two wins, so they keep their order.
    boolean ordered = move.localEngine().mergesRows();
    String rest =
        "(%1$s) SELECT %1$s FROM %2$s%3$s SETTINGS %4$s, %5$s%6$s"
            .formatted(
                columns,
                rows,
                ordered ? " ORDER BY toInt64(splitByChar('_', _part)[2]), _part_offset" : "",
                Move.READ_ALL,
                WRITE_ALL,
                ordered
                    ? ", max_insert_threads = 1, max_bytes_before_external_sort = 1000000000"
                    : "");
    String into = move.onShards(move.copy());
    if (!move.layout().isCopy()) {
      return List.of(
          "INSERT INTO FUNCTION cluster(%s, %s) %s;".formatted(into, move.layout().key(), rest));
    }
    return IntStream.rangeClosed(
            1, move.localEngine().replicated() ? 1 : move.cluster().shards().size())
        .mapToObj(
            shard ->
                "INSERT INTO FUNCTION cluster(%s) %s, insert_shard_id = %d;"
                    .formatted(into, rest, shard))
        .toList();
  }

  List<String> compare() {
    List<String> lines = new ArrayList<>();
    lines.add("SYSTEM FLUSH DISTRIBUTED %s %s;".formatted(onCluster, move.table().name().sql()));
    if (move.localEngine().replicated()) {
      Stream.of(move.local().name(), move.copy())
          .forEach(
              name -> lines.add("SYSTEM SYNC REPLICA %s %s;".formatted(onCluster, name.sql())));
    }
    lines.add(columnsAreAsListed());
    lines.add(
        check(
            "count() > 0",
            "The copy of %s differs from the table. Keep the writers paused, print the script again, and run it."
                .formatted(move.table().name()),
            "(" + move.differingPartitions() + ")"));
    return lines;
  }

  /** A column that came later would be neither copied nor compared. */
  private String columnsAreAsListed() {
    List<Column> columns = move.local().columns();
    return check(
        "count() != %d OR uniqExact(name, type) != %d"
            .formatted(2 * columns.size(), columns.size()),
        "The columns of %s have changed. Remove %s, and print the script again."
            .formatted(move.local().name(), move.copy()),
        "system.columns WHERE (database, table) IN (%s)"
            .formatted(
                Stream.of(move.local().name(), move.copy())
                    .map(
                        name ->
                            "(%s, %s)"
                                .formatted(
                                    Quoting.string(name.database()), Quoting.string(name.table())))
                    .collect(Collectors.joining(", "))));
  }

  List<String> exchange() {
    List<String> lines = new ArrayList<>();
    TableName old = Move.beforeMove(move.replaced());
    TableName table = move.table().name();
    lines.add("RENAME TABLE %s TO %s %s;".formatted(move.copy().sql(), old.sql(), onCluster));
    if (move.changesKey()) {
      lines.add(
          "CREATE TABLE %s %s AS %s ENGINE = %s;"
              .formatted(
                  Move.beforeMove(table).sql(),
                  onCluster,
                  table.sql(),
                  state
                      .distributed()
                      .withShardingKey(Objects.requireNonNull(move.layout().key()))));
      lines.add(exchange(table));
    }
    lines.add(exchange(move.replaced()));
    return lines;
  }

  private String exchange(TableName name) {
    return "EXCHANGE TABLES %s AND %s %s;"
        .formatted(name.sql(), Move.beforeMove(name).sql(), onCluster);
  }

  List<String> finish() {
    List<String> lines = new ArrayList<>();
    TableName old = move.layout().isCopy() ? move.local().name() : Move.beforeMove(move.replaced());

    lines.add(
        check(
            "count() != (SELECT count() * %d FROM cluster(%s))"
                .formatted(
                    move.layout().isCopy() ? move.cluster().shards().size() : 1,
                    move.onShards(old)),
            "The number of rows has changed since step 3. If a writer was not paused, %s may have rows that %s lacks. Run the rest of this step in any case."
                .formatted(old, move.table().name()),
            "cluster(" + move.onShards(move.replaced()) + ")"));
    if (mergesChangeRows()) {
      lines.add("SYSTEM START MERGES %s %s;".formatted(onCluster, move.replaced().sql()));
    }
    state
        .views()
        .forEach(
            (source, views) ->
                lines.add(
                    check(
                        "max(NOT hasAll(dependencies_table, [%s]))"
                            .formatted(
                                views.stream()
                                    .map(view -> Quoting.string(view.table()))
                                    .collect(Collectors.joining(", "))),
                        "A materialized view no longer reads "
                            + source
                            + ". DETACH and ATTACH it before the writers resume.",
                        "system.tables WHERE " + isNamed(source))));
    return lines;
  }

  private boolean mergesChangeRows() {
    return move.localEngine().mergesRows() || state.hasTtl();
  }

  /** Whether only the order of their inserts tells which of two rows stays. */
  private boolean lastRowWins() {
    String engine = move.localEngine().name().replaceFirst("^Replicated", "");
    return Set.of("CollapsingMergeTree", "CoalescingMergeTree").contains(engine)
        || (engine.equals("ReplacingMergeTree") && !state.local().hasVersionColumn());
  }

  private String onNodes(TableName name) {
    return "clusterAllReplicas(%s, system.tables) WHERE %s"
        .formatted(move.clusterName(), isNamed(name));
  }

  private static String isNamed(TableName name) {
    return "database = %s AND name = %s"
        .formatted(Quoting.string(name.database()), Quoting.string(name.table()));
  }

  private static String check(String failure, String message, String from) {
    return "SELECT throwIf(%s, %s) FROM %s SETTINGS %s FORMAT Null;"
        .formatted(failure, Quoting.string(message), from, Move.READ_ALL);
  }

  /** A name may hold a line break, which would end the comment. */
  private static String comment(String text) {
    return "-- " + text.replaceAll("\\p{Cc}", " ");
  }
}
