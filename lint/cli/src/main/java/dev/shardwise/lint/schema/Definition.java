package dev.shardwise.lint.schema;

import dev.shardwise.lint.text.InputException;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.text.Lexer;
import dev.shardwise.rewriter.text.Span;
import dev.shardwise.rewriter.text.TokenKind;
import dev.shardwise.rewriter.text.Tokens;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * What one CREATE TABLE says by itself.
 *
 * @param sharesKeeperPath whether it is Replicated, under a path that is the same on every shard
 */
public record Definition(TableName name, Engine engine, boolean sharesKeeperPath) {
  /** Macros that tell no shard from another. Any other may, as <code>{layer}</code> does. */
  private static final Pattern COMMON_PATH =
      Pattern.compile("(?:[^{}]|\\{(?:database|table|uuid|cluster)})++");

  /** By its first word. */
  public static boolean mayBeIn(String sql) {
    Lexer first = new Lexer(sql);
    first.next();
    return first.is("CREATE");
  }

  /**
   * Of a CREATE; empty unless it names a table's engine. {@code macros} expands a cluster's name.
   */
  public static Optional<Definition> of(String sql, String database, UnaryOperator<String> macros) {

    Tokens tokens = Tokens.of(sql);
    Cursor cursor = new Cursor(tokens, new Span(1, tokens.size()));
    cursor.accept("OR", "REPLACE");
    if (!cursor.accept("TABLE")) {
      return Optional.empty();
    }
    try {
      cursor.accept("IF", "NOT", "EXISTS");
      TableName name = cursor.tableName(database);
      boolean onCluster = cursor.acceptOnCluster();
      cursor.takeUntil("ENGINE");
      cursor.expect("ENGINE");
      cursor.accept("=");
      String clause = cursor.takeUntil("AS").text();
      Engine engine = Engine.parse(clause, name.database(), macros);
      // Without ON CLUSTER, each shard may be given a path of its own.
      return Optional.of(new Definition(name, engine, onCluster && hasCommonPath(engine, clause)));
    } catch (InputException e) {
      return Optional.empty();
    }
  }

  private static boolean hasCommonPath(Engine engine, String clause) {
    Tokens tokens = Tokens.of(clause);
    return engine instanceof Engine.Plain plain
        && plain.replicated()
        && tokens.kind(2) == TokenKind.STRING
        && !tokens.value(2).contains("__") // The mask of spliced text.
        && COMMON_PATH.matcher(tokens.value(2)).matches();
  }
}
