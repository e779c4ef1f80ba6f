package dev.shardwise.rewriter.bind;

import dev.shardwise.rewriter.catalog.Catalog;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.syntax.Statement;
import dev.shardwise.rewriter.syntax.Unreadable;
import dev.shardwise.rewriter.text.Tokens;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The SQL functions that a statement calls, each read once. */
final class SqlFunctions {
  /**
   * A function's definition.
   *
   * @param lambda null if it cannot be read
   */
  record Definition(Text text, Expr.@Nullable Lambda lambda) {
    /** Whether it could be written into a query, and mean the same there. */
    boolean canBeFollowed(Expr.Call call) {
      return lambda != null
          && lambda.parameters().size() == call.children().size()
          && !capturesArgument(lambda, call)
          && !passesParameterIntoSubquery(lambda, text.tokens())
          && !(text.tokens().sql().contains(HIDDEN) && lambda.has(Expr.Subquery.class::isInstance));
    }
  }

  /** What the server shows in place of a secret. Such a definition cannot be written out. */
  static final String HIDDEN = "'[HIDDEN]'";

  private final Catalog catalog;
  private final String database;
  private final Map<String, Optional<Definition>> known = new HashMap<>();

  SqlFunctions(Catalog catalog, String database) {
    this.catalog = catalog;
    this.database = database;
  }

  Optional<Definition> find(String name) {
    return known.computeIfAbsent(name, unused -> catalog.sqlFunction(name).map(this::read));
  }

  private Definition read(String sql) {
    Text text = new Text(Tokens.of(sql), false, database);
    try {
      return new Definition(
          text,
          Statement.parseExpression(text.tokens()) instanceof Expr.Lambda lambda ? lambda : null);
    } catch (Unreadable e) {
      return new Definition(text, null);
    }
  }

  /** Written into a lambda of the body, a name in an argument could become its parameter. */
  private static boolean capturesArgument(Expr.Lambda function, Expr.Call call) {
    return function
        .body()
        .has(
            part ->
                part instanceof Expr.Lambda inner
                    && call.has(
                        word ->
                            word instanceof Expr.Name name
                                && inner.parameters().contains(name.parts().get(0))));
  }

  /** The server's versions differ on whether such a name is the parameter or a column. */
  private static boolean passesParameterIntoSubquery(Expr.Lambda lambda, Tokens tokens) {
    return lambda.has(
        part ->
            part instanceof Expr.Subquery
                && IntStream.range(part.span().from(), part.span().to())
                    .filter(at -> tokens.kind(at).isName() && !tokens.is(at - 1, "."))
                    .anyMatch(at -> lambda.parameters().contains(tokens.value(at))));
  }
}
