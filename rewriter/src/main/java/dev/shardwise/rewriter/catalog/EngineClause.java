package dev.shardwise.rewriter.catalog;

import dev.shardwise.rewriter.text.Span;
import dev.shardwise.rewriter.text.Tokens;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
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
      case "set", "join" -> new Engine.Lookup(name);
      case "dictionary" -> dictionary();
      case "remote", "remotesecure" -> new Engine.Opaque(name);
      default -> new Engine.Plain(name, primaryKey(), sortingKey());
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

  /** A table over a dictionary, which is named with or without its database. */
  private Engine dictionary() {
    if (arguments.size() != 1) {
      return new Engine.Lookup(name);
    }
    Span argument = arguments.get(0);
    String written = tokens.value(argument.to() - 1);
    String[] parts =
        argument.length() == 3
            ? new String[] {tokens.value(argument.from()), written}
            : written.split("\\.", 2);
    return new Engine.Lookup(
        name,
        List.of(new TableName(parts.length == 2 ? parts[0] : database, parts[parts.length - 1])));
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
    Span key = clause("PRIMARY", "KEY").or(() -> clause("ORDER", "BY")).orElse(new Span(0, 0));
    return IntStream.range(key.from(), key.to())
        .filter(at -> tokens.kind(at).isName() && !tokens.is(at + 1, "("))
        .mapToObj(tokens::value)
        .toList();
  }

  private List<String> sortingKey() {
    return clause("ORDER", "BY").or(() -> clause("PRIMARY", "KEY")).stream()
        .flatMap(key -> members(key).stream())
        .map(this::withoutDirection)
        .map(tokens::text)
        .toList();
  }

  private List<Span> members(Span key) {
    int opener = tokens.is(key.from(), "tuple") ? key.from() + 1 : key.from();
    boolean tuple = tokens.is(opener, "(") && tokens.closer(opener) == key.to() - 1;
    return tuple ? tokens.arguments(opener) : List.of(key);
  }

  private Span withoutDirection(Span member) {
    int last = member.to() - 1;
    boolean directed = member.length() > 1 && (tokens.is(last, "DESC") || tokens.is(last, "ASC"));
    return directed ? new Span(member.from(), last) : member;
  }

  /** What follows these two keywords. */
  private Optional<Span> clause(String first, String second) {
    for (int at = 0; at < tokens.size(); at++) {
      if (tokens.is(at, first) && tokens.is(at + 1, second)) {
        int end = at + 2;
        while (end < tokens.size() && !CLAUSES.contains(tokens.symbol(end))) {
          end = tokens.closer(end) + 1;
        }
        return Optional.of(new Span(at + 2, Math.min(end, tokens.size())));
      }
    }
    return Optional.empty();
  }
}
