package dev.shardwise.rewriter.bind;

import dev.shardwise.rewriter.text.Tokens;

/** {@code {name:Type}} in the definition of a view. */
public record ViewParameter(String name, String type) {
  public static ViewParameter at(Tokens tokens, int token) {
    String written = tokens.value(token);
    int colon = written.indexOf(':');
    return new ViewParameter(
        written.substring(1, Math.max(colon, 1)).strip(),
        written.substring(colon + 1, written.length() - 1).strip());
  }
}
