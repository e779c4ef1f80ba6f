package dev.shardwise.driver.placement;

import dev.shardwise.driver.lookup.Row;
import dev.shardwise.driver.lookup.ShardQueries;
import dev.shardwise.driver.placement.ledger.Part;
import dev.shardwise.driver.schema.Marks;
import dev.shardwise.rewriter.catalog.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the nodes said of some local tables, in one query. */
final class Inventory {
  /** The table on one node. {@code definition} is a hash of its CREATE statement. */
  record Description(String uuid, String definition, long rows) {}

  private record Key(Node node, TableName table) {}

  private final Set<Node> nodes;
  private final Map<Key, List<Row>> parts;
  private final Map<Key, List<Row>> descriptions;
  private final Map<Key, List<Row>> lags;

  /**
   * What to ask for.
   *
   * @param digests in place of the parts
   * @param describes whether for the tables themselves too
   * @param lagging the tables whose replicas may lag
   */
  record Wanted(
      Set<TableName> tables,
      PartSource source,
      boolean digests,
      boolean describes,
      Set<TableName> lagging) {}

  Inventory(Nodes all, ShardQueries queries, Wanted wanted) throws SQLException {
    List<Question> ofParts = wanted.source().questions(wanted.tables(), wanted.digests());
    List<Question> ofTables =
        !wanted.describes()
            ? List.of()
            : List.of(
                new Question(
                    List.of("database", "name", "uuid", Marks.OF_TABLE, "ifNull(total_rows, 0)"),
                    Source.TABLES,
                    Row.naming("name", wanted.tables()),
                    ""));
    List<Question> ofLags =
        wanted.lagging().isEmpty()
            ? List.of()
            : List.of(
                new Question(
                    List.of("database", "table", "absolute_delay"),
                    Source.REPLICAS,
                    Row.naming("table", wanted.lagging()),
                    ""));
    Replies replies =
        all.ask(
            queries,
            Stream.of(ofParts, ofTables, ofLags).flatMap(List::stream).toList(),
            queries.settings().quickest());
    nodes = replies.nodes();
    parts = byTable(all, replies, ofParts);
    descriptions = byTable(all, replies, ofTables);
    lags = byTable(all, replies, ofLags);
  }

  Set<Node> nodes() {
    return nodes;
  }

  List<Part> parts(Node node, TableName table) {
    return rows(parts, node, table).stream()
        .filter(row -> row.number(3) > 0 && !Part.isPatch(row.text(2)))
        .map(row -> Part.named(row.text(2), row.number(3), Long.parseUnsignedLong(row.text(4))))
        .toList();
  }

  boolean hasPatches(Node node, TableName table) {
    return rows(parts, node, table).stream().anyMatch(row -> Part.isPatch(row.text(2)));
  }

  long digest(Node node, TableName table) {
    return digest(rows(parts, node, table));
  }

  /** Of the rows of a {@link PartSource}. */
  static long digest(List<Row> parts) {
    return parts.stream().mapToLong(row -> Long.parseUnsignedLong(row.text(4))).sum();
  }

  /** Null if it was not asked for, or the node lacks the table. */
  @Nullable Description description(Node node, TableName table) {
    return rows(descriptions, node, table).stream()
        .map(row -> new Description(row.text(2), row.text(3), row.number(4)))
        .findFirst()
        .orElse(null);
  }

  Set<String> definitions() {
    return descriptions.values().stream()
        .flatMap(List::stream)
        .map(row -> row.text(3))
        .collect(Collectors.toSet());
  }

  /** In seconds, for the replica that lags most. */
  long lag(TableName table) {
    return nodes.stream()
        .flatMap(node -> rows(lags, node, table).stream())
        .mapToLong(row -> row.number(2))
        .max()
        .orElse(0);
  }

  private static List<Row> rows(Map<Key, List<Row>> all, Node node, TableName table) {
    return all.getOrDefault(new Key(node, table), List.of());
  }

  private static Map<Key, List<Row>> byTable(
      Nodes asked, Replies replies, List<Question> questions) {
    Map<Key, List<Row>> all = new HashMap<>();
    for (Node node : replies.nodes()) {
      for (Question question : questions) {
        replies
            .of(node, question)
            .forEach(
                row ->
                    all.computeIfAbsent(
                            new Key(
                                node,
                                new TableName(
                                    asked.target().byDefaultDatabase() ? "" : row.text(0),
                                    row.text(1))),
                            unused -> new ArrayList<>())
                        .add(row));
      }
    }
    return all;
  }
}
