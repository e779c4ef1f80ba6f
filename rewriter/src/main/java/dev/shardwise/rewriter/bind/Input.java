package dev.shardwise.rewriter.bind;

import dev.shardwise.rewriter.catalog.Catalog;
import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.syntax.Source;
import dev.shardwise.rewriter.text.Span;
import dev.shardwise.rewriter.text.TokenKind;
import dev.shardwise.rewriter.text.Tokens;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One table of a FROM clause. */
public final class Input {
  private final Source source;
  private final Relation relation;
  private final int index;
  private final Catalog catalog;
  private final @Nullable Columns columns;

  Input(Source source, Relation relation, int index, Catalog catalog) {
    this.catalog = catalog;
    this.source = source;
    this.relation = relation;
    this.index = index;
    this.columns = source.renamesColumns() ? null : relation.columns();
  }

  public Source source() {
    return source;
  }

  public Relation relation() {
    return relation;
  }

  /** Its place in FROM as written, from 0. */
  public int index() {
    return index;
  }

  /** Null unless all of them are known. */
  public @Nullable Columns columns() {
    return columns;
  }

  /** Null unless it is known to have that column. */
  public @Nullable InputColumn column(String name) {
    return declared(name) == null ? null : new InputColumn(this, name);
  }

  Catalog catalog() {
    return catalog;
  }

  @Nullable Column declared(String name) {
    return columns == null ? null : columns.get(name);
  }

  /** The table's name as written, without its database; null for a subquery or a function. */
  public @Nullable String tableName() {
    return source.target() instanceof Expr.Name name ? name.last() : null;
  }

  /**
   * The sharding key of {@code cluster(name, table, key)}, with its comma, if it names a column.
   */
  public @Nullable Span shardingKeyArgument(Tokens tokens) {
    if (!(source.target() instanceof Expr.Call call)
        || call.children().size() < 3
        || !call.name().matches("(?i)cluster(AllReplicas)?")) {
      return null;
    }
    Expr second = call.children().get(1);
    boolean oneArgument =
        second instanceof Expr.Name name
            ? !name.simple()
            : tokens.kind(second.span().from()) == TokenKind.STRING
                && tokens.value(second.span().from()).contains(".");
    List<Span> arguments = tokens.arguments(call.span().from() + 1);
    int last = oneArgument ? 2 : 3;
    // The counts differ where a keyword parts two arguments, as in substring(s FROM 2).
    if (arguments.size() != last + 1
        || call.children().size() != last + 1
        || !call.children().get(last).has(Expr.Name.class::isInstance)) {
      return null;
    }
    Span key = arguments.get(last);
    return new Span(key.from() - 1, key.to());
  }

  /** What qualifies its columns: the alias, or else the table's name. */
  public @Nullable String qualifier() {
    return source.alias() != null ? source.alias() : tableName();
  }
}
