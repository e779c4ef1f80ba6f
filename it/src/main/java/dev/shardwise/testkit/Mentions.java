package dev.shardwise.testkit;

import dev.shardwise.rewriter.text.Span;
import dev.shardwise.rewriter.text.Tokens;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The tables that some SQL might read, found with no parser: too many, but never too few. */
final class Mentions {
  private final Set<String> words = new HashSet<>();
  private final List<Pattern> patterns = new ArrayList<>();

  void add(String sql) {
    add(Tokens.of(sql), at -> true);
  }

  void add(Tokens tokens, IntPredicate counts) {
    IntStream.range(0, tokens.size()).filter(counts).forEach(at -> add(tokens, at));
  }

  private void add(Tokens tokens, int at) {
    String value = tokens.value(at);
    words.add(value);
    // As in dictGet('db.name', ...), and a dictionary's QUERY.
    words.addAll(Arrays.asList(value.split("\\W+")));
    if (isCall(tokens, at, "merge")) {
      List<Span> arguments = tokens.arguments(at + 1);
      if (!arguments.isEmpty()) {
        patterns.add(Pattern.compile(tokens.value(arguments.get(arguments.size() - 1).from())));
      }
    }
  }

  boolean include(String table) {
    return words.contains(table) || includeByPattern(table);
  }

  /**
   * Whether a Merge table or {@code merge()} takes it in, and would not miss it if it were gone.
   */
  boolean includeByPattern(String table) {
    return patterns.stream().anyMatch(pattern -> pattern.matcher(table).find());
  }

  /** Whether it reads other nodes by a table function, which no copy of a table stands for. */
  static boolean readsNodesDirectly(String sql) {
    Tokens tokens = Tokens.of(sql);
    return IntStream.range(0, tokens.size())
        .anyMatch(
            at ->
                Stream.of("cluster", "clusterAllReplicas", "remote", "remoteSecure")
                    .anyMatch(function -> isCall(tokens, at, function)));
  }

  private static boolean isCall(Tokens tokens, int at, String function) {
    return tokens.is(at, function) && tokens.is(at + 1, "(") && !tokens.is(at - 1, ".");
  }
}
