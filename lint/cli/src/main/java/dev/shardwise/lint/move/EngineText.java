package dev.shardwise.lint.move;

import dev.shardwise.rewriter.text.Quoting;
import dev.shardwise.rewriter.text.TokenKind;
import dev.shardwise.rewriter.text.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * An engine clause as the server prints it, and the clauses of a moved table that follow from it.
 */
record EngineText(String sql) {
  private static final Pattern MACRO_OF_NODE = Pattern.compile("\\{(?!uuid|database|table)\\w+}");

  /** Empty unless the table is Replicated. */
  String keeperPath() {
    Tokens tokens = Tokens.of(sql);
    return tokens.value(0).startsWith("Replicated") && tokens.kind(2) == TokenKind.STRING
        ? tokens.value(2)
        : "";
  }

  /** For a ReplacingMergeTree. */
  boolean hasVersionColumn() {
    Tokens tokens = Tokens.of(sql);
    return tokens.is(1, "(") && tokens.arguments(1).size() > (keeperPath().isEmpty() ? 0 : 2);
  }

  /** Two tables with one Keeper path would be replicas. */
  String withOwnPath() {
    String path = keeperPath();
    return path.isEmpty() || path.contains("{uuid}")
        ? sql
        : withArgument(0, withMacros(path.replaceFirst("/$", "") + "_moved"));
  }

  /** All nodes become replicas, so what told the shards apart goes into the replica's name. */
  String onEveryNode() {
    String path = keeperPath();
    if (path.isEmpty()) {
      return sql;
    }
    String replica =
        MACRO_OF_NODE
                .matcher(path)
                .results()
                .map(macro -> macro.group() + "-")
                .collect(Collectors.joining())
            + Tokens.of(sql).value(4);
    String shared = MACRO_OF_NODE.matcher(path).replaceAll("all");
    return new EngineText(withArgument(1, withMacros(replica))).withArgument(0, withMacros(shared));
  }

  /** For a Distributed table. */
  String withShardingKey(String key) {
    return withArgument(3, key);
  }

  /** A string in which people can still read the braces. */
  private static String withMacros(String text) {
    return Quoting.string(text).replace("\\x7b", "{");
  }

  /** It may be the one after the last. */
  private String withArgument(int position, String value) {
    Tokens tokens = Tokens.of(sql);
    List<String> arguments =
        new ArrayList<>(tokens.arguments(1).stream().map(tokens::text).toList());
    if (position == arguments.size()) {
      arguments.add(value);
    } else {
      arguments.set(position, value);
    }
    return sql.substring(0, tokens.end(1))
        + String.join(", ", arguments)
        + sql.substring(tokens.start(tokens.closer(1)));
  }
}
