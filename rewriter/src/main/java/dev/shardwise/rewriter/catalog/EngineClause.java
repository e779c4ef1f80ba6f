package dev.shardwise.rewriter.catalog;

import dev.shardwise.rewriter.syntax.Span;
import dev.shardwise.rewriter.syntax.TokenKind;
import dev.shardwise.rewriter.syntax.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads an engine clause, whether its arguments are quoted (26.7) or not (18.16). */
final class EngineClause {
  private static final Set<String> CLAUSES =
      Set.of("ORDER", "PRIMARY", "PARTITION", "SAMPLE", "TTL", "SETTINGS", "COMMENT", "AS");

  private final Tokens tokens;
  private final String database;
  private final String name;
  private final List<Span> arguments;

  private EngineClause(Tokens tokens, String database) {
    this.tokens = tokens;
    this.database = database;
    this.name = tokens.value(0);
    this.arguments = tokens.is(1, "(") ? tokens.arguments(1) : List.of();
  }

  static Engine parse(String clause, String database, UnaryOperator<String> macros) {
    Tokens tokens = Tokens.of(clause);
    if (tokens.size() == 0) {
      return new Engine.Opaque("");
    }
    return new EngineClause(tokens, database).engine(macros);
  }

  private Engine engine(UnaryOperator<String> macros) {
    return switch (name.toLowerCase(Locale.ROOT)) {
      case "distributed" -> distributed(macros);
      case "merge" -> merge();
      case "buffer", "alias" -> proxy();
      case "set", "join", "dictionary" -> new Engine.Lookup(name);
      case "remote", "remotesecure" -> new Engine.Opaque(name);
      default -> new Engine.Plain(name, primaryKey());
    };
  }

  private Engine distributed(UnaryOperator<String> macros) {
    String cluster = constant(0);
    String localDatabase = constant(1);
    String localTable = constant(2);
    if (cluster == null || localDatabase == null || localTable == null) {
      return new Engine.Opaque(name);
    }
    String key = arguments.size() > 3 ? tokens.text(arguments.get(3)) : null;
    return new Engine.Distributed(
        macros.apply(cluster), new TableName(localDatabase, localTable), key);
  }

  private Engine merge() {
    if (arguments.size() != 2) {
      return new Engine.Opaque(name);
    }
    int first = arguments.get(0).from();
    boolean isPattern = tokens.is(first, "REGEXP") && tokens.is(first + 1, "(");
    String databases = isPattern ? tokens.value(first + 2) : constant(0);
    String tables = constant(1);
    return databases == null || tables == null
        ? new Engine.Opaque(name)
        : new Engine.Merge(databases.isEmpty() ? database : databases, isPattern, tables);
  }

  private Engine proxy() {
    String targetDatabase = arguments.size() == 1 ? database : constant(0);
    String target = constant(arguments.size() == 1 ? 0 : 1);
    if (targetDatabase == null || target == null) {
      return new Engine.Opaque(name);
    }
    return target.isEmpty()
        ? new Engine.Plain(name, List.of())
        : new Engine.Proxy(
            name, new TableName(targetDatabase.isEmpty() ? database : targetDatabase, target));
  }

  private @Nullable String constant(int argument) {
    return argument < arguments.size() ? tokens.constant(arguments.get(argument), database) : null;
  }

  private List<String> primaryKey() {
    List<String> primary = columnsAfter("PRIMARY", "KEY");
    return primary.isEmpty() ? columnsAfter("ORDER", "BY") : primary;
  }

  private List<String> columnsAfter(String first, String second) {
    int at = 0;
    while (at < tokens.size() && !(tokens.is(at, first) && tokens.is(at + 1, second))) {
      at++;
    }
    List<String> columns = new ArrayList<>();
    for (at += 2; at < tokens.size() && !CLAUSES.contains(tokens.symbol(at)); at++) {
      TokenKind kind = tokens.kind(at);
      if (kind.isName() && !tokens.is(at + 1, "(")) {
        columns.add(tokens.value(at));
      }
    }
    return columns;
  }
}
