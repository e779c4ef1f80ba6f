package dev.shardwise.testkit;

import static dev.shardwise.rewriter.text.Quoting.string;
import static dev.shardwise.testkit.Http.unhex;

import dev.shardwise.rewriter.text.Quoting;
import dev.shardwise.rewriter.text.Tokens;
import java.util.Optional;

/**
 * A table with files on one node.
 *
 * @param id its UUID, which lasts through RENAME and EXCHANGE
 */
record StoredTable(
    Node node, String id, String database, String name, String engine, String engineClause) {
  // The name of its directory: the embedded engine shows no UUID for the database "default".
  private static final String ID = "splitByChar('/', data_paths[1])[-2]";

  /** For a materialized view, its inner table. */
  static Optional<StoredTable> named(Node node, WrittenName name) {
    String inDatabase = "database = " + string(name.database());
    return find(node, inDatabase + " AND name = " + string(name.table()))
        .flatMap(
            table ->
                table.engine.equals("MaterializedView")
                    ? find(node, inDatabase + " AND " + hasId(table.id))
                    : Optional.of(table));
  }

  static boolean exists(Node node, WrittenName name) {
    return node.value(
            "EXISTS TABLE " + Quoting.name(name.database()) + "." + Quoting.name(name.table()))
        .equals("1");
  }

  /** The same table as it is now, unless it has been dropped or detached. */
  Optional<StoredTable> now() {
    return find(node, hasId(id));
  }

  /** Whether it was dropped without SYNC, and the server has yet to remove it. */
  boolean lingers() {
    return !node.query("SELECT 1 FROM system.dropped_tables WHERE toString(uuid) = " + string(id))
        .isEmpty();
  }

  /** The value that its own SETTINGS clause gives. */
  Optional<String> setting(String setting) {
    Tokens tokens = Tokens.of(engineClause);
    return Clauses.upTo(tokens, 0)
        .filter(at -> Clauses.areAt(tokens, at, setting, "="))
        .mapToObj(at -> tokens.value(at + 2))
        .findFirst();
  }

  String qualifiedName() {
    return Quoting.name(database) + "." + Quoting.name(name);
  }

  private static String hasId(String id) {
    return "endsWith(engine, 'MergeTree') AND " + ID + " = " + string(id);
  }

  private static Optional<StoredTable> find(Node node, String condition) {
    String query =
        "SELECT hex(%s), hex(database), hex(name), engine, hex(engine_full) FROM system.tables WHERE %s"
            .formatted(ID, condition);
    return node.query(query).stream()
        .map(
            row ->
                new StoredTable(
                    node,
                    unhex(row.get(0)),
                    unhex(row.get(1)),
                    unhex(row.get(2)),
                    row.get(3),
                    unhex(row.get(4))))
        .findFirst();
  }
}
