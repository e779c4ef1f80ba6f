package dev.shardwise.testkit;

import dev.shardwise.rewriter.text.Span;
import dev.shardwise.rewriter.text.TokenKind;
import dev.shardwise.rewriter.text.Tokens;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The engine of a table or database, whose name stands at that token, with its arguments. */
record EngineCall(Tokens tokens, int at) {
  private static final String REPLICATED = "Replicated";

  static Optional<EngineCall> in(Tokens tokens) {
    if (!Clauses.isAny(tokens, 0, "CREATE", "REPLACE", "ATTACH")) {
      return Optional.empty();
    }
    return Clauses.upTo(tokens, 0, "SELECT")
        // After these, "engine" is a name.
        .filter(
            at ->
                !Clauses.isAny(
                    tokens, at - 1, "TABLE", "VIEW", "DATABASE", "EXISTS", ".", "AS", "TO", "BY"))
        .filter(at -> tokens.is(at, "ENGINE"))
        .map(at -> tokens.is(at + 1, "=") ? at + 2 : at + 1)
        .filter(at -> tokens.kind(at).isName())
        .mapToObj(at -> new EngineCall(tokens, at))
        .findFirst();
  }

  String name() {
    return tokens.value(at);
  }

  boolean isReplicatedMergeTree() {
    return name().startsWith(REPLICATED) && name().endsWith("MergeTree");
  }

  /** The name of a Replicated engine's plain twin. */
  String plainName() {
    return name().substring(REPLICATED.length());
  }

  /** A Replicated engine's Keeper path and replica name, as expressions. It may give neither. */
  List<String> keeperArguments() {
    List<Span> arguments = arguments();
    // The engine's own arguments are columns, but for the one string of GraphiteMergeTree.
    boolean given =
        arguments.size() >= 2
            && IntStream.range(arguments.get(0).from(), arguments.get(0).to())
                .anyMatch(token -> tokens.kind(token) == TokenKind.STRING);
    return arguments.stream().limit(given ? 2 : 0).map(tokens::text).toList();
  }

  /** The whole statement, with the plain twin in place of a Replicated engine. */
  String plainStatement() {
    List<String> kept =
        arguments().stream().skip(keeperArguments().size()).map(tokens::text).toList();
    int last = tokens.is(at + 1, "(") ? tokens.closer(at + 1) : at;
    return tokens.sql().substring(0, tokens.start(at))
        + plainName()
        + "("
        + String.join(", ", kept)
        + ")"
        + tokens.sql().substring(tokens.end(last));
  }

  private List<Span> arguments() {
    return tokens.is(at + 1, "(") ? tokens.arguments(at + 1) : List.of();
  }
}
