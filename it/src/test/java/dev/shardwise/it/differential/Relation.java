package dev.shardwise.it.differential;

import java.util.List;
import java.util.Set;

/**
 * A table, view or query, with what the generator must know to keep answers small and determined.
 *
 * @param sql the name, or the text of the query
 * @param unique columns whose values no two rows share; empty when none are known
 * @param family tables of one family are placed alike, or nearly so
 * @param sorted whether the order of its rows is determined
 */
record Relation(
    String sql,
    List<Column> columns,
    double rows,
    Set<String> unique,
    String family,
    boolean sorted) {

  Relation(String sql, List<Column> columns, double rows, Set<String> unique, String family) {
    this(sql, columns, rows, unique, family, false);
  }

  Relation withSql(String text) {
    return new Relation(text, columns, rows, unique, family, sorted);
  }

  List<Column> keys() {
    return columns.stream().filter(Column::key).toList();
  }

  boolean uniqueOn(Set<String> names) {
    return !unique.isEmpty() && names.containsAll(unique);
  }
}
