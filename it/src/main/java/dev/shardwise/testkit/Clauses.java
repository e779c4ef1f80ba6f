package dev.shardwise.testkit;

import dev.shardwise.rewriter.text.Tokens;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the words of a statement's own clauses: those outside brackets, strings and comments. */
final class Clauses {
  private Clauses() {}

  /** The tokens outside brackets, from this one up to the first of these words. */
  static IntStream upTo(Tokens tokens, int from, String... ends) {
    return IntStream.iterate(
        from, at -> at < tokens.size() && !isAny(tokens, at, ends), at -> tokens.closer(at) + 1);
  }

  static boolean isAny(Tokens tokens, int at, String... words) {
    return Stream.of(words).anyMatch(word -> tokens.is(at, word));
  }

  /** Whether these words follow one another from that token on. */
  static boolean areAt(Tokens tokens, int at, String... words) {
    return IntStream.range(0, words.length).allMatch(word -> tokens.is(at + word, words[word]));
  }
}
