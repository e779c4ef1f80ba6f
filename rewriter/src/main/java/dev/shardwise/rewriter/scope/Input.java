package dev.shardwise.rewriter.scope;

import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.syntax.Source;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One table of a FROM clause. */
public final class Input {
  private final Source source;
  private final Relation relation;
  private final String database;
  private final @Nullable List<Column> columns;

  Input(Source source, Relation relation, String currentDatabase) {
    this.source = source;
    this.relation = relation;
    this.database =
        source.target() instanceof Expr.Name name && !name.simple()
            ? name.parts().get(0)
            : currentDatabase;
    this.columns = source.renamesColumns() ? null : relation.columns();
  }

  public Source source() {
    return source;
  }

  public Relation relation() {
    return relation;
  }

  /** Null unless all of them are known. */
  public @Nullable List<Column> columns() {
    return columns;
  }

  public @Nullable Column column(String name) {
    for (Column column : columns == null ? List.<Column>of() : columns) {
      if (column.name().equals(name)) {
        return column;
      }
    }
    return null;
  }

  public @Nullable ColumnRef ref(String name) {
    Column column = column(name);
    return column == null ? null : new ColumnRef(this, column);
  }

  /** The table's name as written, without its database; null for a subquery or a function. */
  public @Nullable String tableName() {
    return source.target() instanceof Expr.Name name ? name.last() : null;
  }

  /** What qualifies its columns: the alias, or else the table's name. */
  public @Nullable String qualifier() {
    return source.alias() != null ? source.alias() : tableName();
  }

  /**
   * Whether the new analyzer takes a later table's qualifier for this table, whose own name it is.
   * It prefers the later one only where both are the very same read.
   */
  public boolean captures(Input later) {
    boolean sameRead =
        relation.equals(later.relation)
            && source.isFinal() == later.source.isFinal()
            && !source.sampled()
            && !later.source.sampled();
    String name = tableName();
    return name != null
        && name.equals(later.qualifier())
        && source.span().from() < later.source.span().from()
        && !sameRead;
  }

  /** How many leading parts of the name stand for this table: 0, 1, or 2 with its database. */
  public int qualifierLength(List<String> parts) {
    if (parts.size() > 1 && parts.get(0).equals(database) && parts.get(1).equals(tableName())) {
      return 2;
    }
    return !parts.isEmpty()
            && (parts.get(0).equals(source.alias()) || parts.get(0).equals(tableName()))
        ? 1
        : 0;
  }
}
