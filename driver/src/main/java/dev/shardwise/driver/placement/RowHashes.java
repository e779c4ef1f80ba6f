package dev.shardwise.driver.placement;

import dev.shardwise.driver.lookup.Row;
import dev.shardwise.driver.lookup.ShardQueries;
import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.catalog.Presence;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.text.Quoting;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Compares the rows that the nodes have of one table: after all merges, and in any order.
 *
 * @param clockColumns those that each node fills for itself when a copy is loaded
 * @param rows about how many a node has at most
 */
record RowHashes(Table table, boolean merges, Set<String> clockColumns, long rows) {
  private static final Pattern HASHED_AS_TEXT =
      Pattern.compile("Nullable|Map|JSON|Object|Dynamic|Variant|AggregateFunction");
  private static final int SAMPLE = 256;

  /** The rows on one node. */
  private record Content(long rows, String hash, String hashWithClocks, Set<String> sample) {
    boolean hasRowsOf(Content other) {
      return rows == other.rows && hash.equals(other.hash);
    }

    /** The parts of a table share few rows, and a copy that has drifted keeps most. */
    boolean overlaps(Content other) {
      long shared = sample.stream().filter(other.sample::contains).count();
      return shared > 0 && 2 * shared >= Math.min(sample.size(), other.sample.size());
    }
  }

  static RowHashes of(Table table, boolean merges, long rows, ShardQueries queries)
      throws SQLException {
    String from =
        "system.columns WHERE %s AND match(default_expression, '(?i)(now|now64|today|current_timestamp|current_date)[(]')"
            .formatted(Row.naming("table", List.of(table.name())));
    return new RowHashes(
        table,
        merges,
        queries.fromInitiator(from, "name").stream()
            .map(row -> row.text(0))
            .collect(Collectors.toSet()),
        rows);
  }

  /** Changes with any value of any row. */
  Question digest() {
    return over("count()", "sum(_all)");
  }

  Copies compare(Nodes nodes, ShardQueries queries) throws SQLException {
    Question question =
        over(
            "count()",
            "sum(_hash)",
            "sum(_all)",
            "arrayStringConcat(arrayMap(_one -> toString(_one), groupUniqArrayIf(%d)(_hash, _hash %% %d = 0)), ' ')"
                .formatted(4 * SAMPLE, rows / SAMPLE + 1));
    Replies replies = nodes.askWithInitiator(queries, List.of(question));
    Function<Node, Content> content =
        node ->
            replies.of(node, question).stream()
                .findFirst()
                .map(
                    row ->
                        new Content(
                            row.number(0),
                            row.text(1),
                            row.text(2),
                            Stream.of(row.text(3).split(" ", -1))
                                .filter(hash -> !hash.isEmpty())
                                .collect(Collectors.toSet())))
                .orElse(new Content(0, "0", "0", Set.of()));
    Content own = content.apply(nodes.initiatorIn(replies));
    List<Content> all = replies.nodes().stream().map(content).toList();
    if (all.stream().allMatch(own::hasRowsOf)) {
      boolean sameClocks =
          all.stream().allMatch(one -> one.hashWithClocks().equals(own.hashWithClocks()));
      return new Copies(Presence.EVERY_NODE, sameClocks ? Set.of() : clockColumns, null, false);
    }
    // A node whose table is empty is as good as one without it.
    List<Content> filled = all.stream().filter(one -> one.rows() > 0).toList();
    List<Content> others =
        replies.nodes().stream().filter(node -> !nodes.isInitiator(node)).map(content).toList();
    boolean othersAgree =
        others.stream().allMatch(one -> one.hasRowsOf(others.get(0)))
            && replies.nodes().stream()
                    .filter(node -> !nodes.isInitiator(node))
                    .map(Node::shard)
                    .distinct()
                    .count()
                > 1;
    boolean drifted =
        othersAgree || filled.stream().allMatch(one -> one.hasRowsOf(own) || one.overlaps(own));
    return Copies.of(drifted ? Presence.SOME_NODES : Presence.DIFFERENT_ROWS);
  }

  private Question over(String... values) {
    String rowsOfNode =
        "SELECT %s AS _hash, %s AS _all, materialize(0) AS _same FROM %s%s"
            .formatted(
                hash(column -> !clockColumns.contains(column.name())),
                clockColumns.isEmpty() ? "_hash" : hash(column -> true),
                table.name().sql(),
                merges ? " FINAL" : "");
    return new Question(List.of(values), Source.ofSelect(rowsOfNode), "", "_same");
  }

  private String hash(Predicate<Column> counts) {
    return table.columns().stream()
        .filter(
            column ->
                column.kind() == Column.Kind.ORDINARY || column.kind() == Column.Kind.MATERIALIZED)
        .filter(counts)
        .map(column -> ", " + hashable(column))
        .collect(Collectors.joining("", "cityHash64(0", ")"));
  }

  private static String hashable(Column column) {
    String name = Quoting.name(column.name());
    String value =
        column.type().startsWith("AggregateFunction") ? "finalizeAggregation(" + name + ")" : name;
    return HASHED_AS_TEXT.matcher(column.type()).find() ? "toString(tuple(" + value + "))" : value;
  }
}
