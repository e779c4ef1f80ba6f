package dev.shardwise.lint.move;

import dev.shardwise.driver.catalog.LiveCatalog;
import dev.shardwise.lint.live.Progress;
import dev.shardwise.rewriter.catalog.Table;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The SQL that places tables anew. All of them share one pause of their writers. */
public final class MoveScript {
  private static final String HEAD =
      """
      --
      -- Run this in order on one node, as a user who sees every row, and stop at the first error.
      -- It drops no table and deletes no row. Each node needs room for its share of a second copy.
      -- If it stops before step 4, print it again: it then leaves out the partitions that are copied.
      --
      -- Materialized views stay with the names that they read and write, and the copy fires none.
      -- Rows that a view has stored stay on their shards, and its new rows follow its source. Move
      -- each local table that a view fills in the same pause, by the same key.

      -- 1. Make the new tables.
      """;
  private static final String COPY =
      """

      -- 2. Copy each partition. Writers may go on: print the script again to copy what has changed.
      --    DETACH sets aside what an earlier attempt has left in the new table.
      """;
  private static final String COMPARE =
      """

      -- 3. PAUSE THE WRITERS, with mutations, Kafka tables and Buffer tables. Compare counts and checksums.
      """;
  private static final String EXCHANGE =
      """

      -- 4. PAUSE THE READERS too: until every node has exchanged, a query may miss or repeat rows.
      """;
  private static final String FINISH =
      """

      -- 5. Check that no row came in between.
      """;
  private static final String TAIL =
      """

      -- Resume the readers and the writers. The old rows stay until you remove them.
      """;

  private MoveScript() {}

  /** Reads the state of each table, and changes nothing. */
  public static String of(LiveCatalog catalog, Map<Table, Layout> layouts, Progress progress)
      throws SQLException {
    if (layouts.isEmpty()) {
      return "-- No table needs to move.\n";
    }
    List<MoveSteps> tables = new ArrayList<>();
    try (Connection connection = catalog.connect()) {
      for (Map.Entry<Table, Layout> one : layouts.entrySet()) {
        progress.at(tables.size(), layouts.size(), "tables read");
        tables.add(
            new MoveSteps(MoveState.read(catalog, connection, one.getKey(), one.getValue())));
      }
    }
    return lines(tables, MoveSteps::notes)
        + (HEAD + lines(tables, MoveSteps::create))
        + (COPY + lines(tables, MoveSteps::copy))
        + (COMPARE + lines(tables, MoveSteps::compare))
        + (EXCHANGE + lines(tables, MoveSteps::exchange))
        + (FINISH + lines(tables, MoveSteps::finish))
        + TAIL;
  }

  private static String lines(List<MoveSteps> tables, Function<MoveSteps, List<String>> step) {
    return tables.stream()
        .flatMap(table -> step.apply(table).stream())
        .map(line -> line + "\n")
        .collect(Collectors.joining());
  }
}
