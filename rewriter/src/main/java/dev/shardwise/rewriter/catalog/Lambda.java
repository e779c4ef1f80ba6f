package dev.shardwise.rewriter.catalog;

import dev.shardwise.rewriter.text.Span;
import dev.shardwise.rewriter.text.Tokens;
import java.util.List;

/** Reads the definition of a SQL function, for {@link Catalog#sqlFunction}. */
public final class Lambda {
  private Lambda() {}

  /**
   * What follows AS in {@code CREATE FUNCTION}, spelled {@code parameters -> body}. The server also
   * takes, and keeps, {@code (x -> x)} and {@code lambda(tuple(x), x)}. Never throws.
   */
  public static String withArrow(String definition) {
    Tokens tokens = Tokens.of(definition);
    int from = 0;
    int to = tokens.size();
    while (tokens.is(from, "(") && tokens.closer(from) == to - 1) {
      from++;
      to--;
    }
    boolean call =
        tokens.is(from, "lambda") && tokens.is(from + 1, "(") && tokens.closer(from + 1) == to - 1;
    List<Span> parts = call ? tokens.arguments(from + 1) : List.of();
    if (parts.size() != 2) {
      return tokens.text(new Span(from, to));
    }
    Span tuple = parts.get(0);
    int first = tokens.is(tuple.from(), "tuple") ? tuple.from() + 1 : tuple.from();
    return tokens.text(new Span(first, tuple.to())) + " -> " + tokens.text(parts.get(1));
  }
}
