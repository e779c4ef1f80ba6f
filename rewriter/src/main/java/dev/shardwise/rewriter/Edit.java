package dev.shardwise.rewriter;

import java.util.List;

/**
 * Replaces the characters from {@code start} up to {@code end} of the original text.
 *
 * @param pieces the new text, in order
 */
public record Edit(int start, int end, List<Piece> pieces) {
  public Edit {
    pieces = List.copyOf(pieces);
  }

  /** A part of the new text. */
  public sealed interface Piece {}

  /** Text that Shardwise writes. It holds no parameter and no literal of the user's. */
  public record Text(String text) implements Piece {}

  /** Characters of the original text, which may hold literals and parameters. */
  public record Copy(int start, int end) implements Piece {}

  /** The new text. */
  public String replacement(String original) {
    StringBuilder out = new StringBuilder();
    for (Piece piece : pieces) {
      if (piece instanceof Copy copy) {
        out.append(original, copy.start(), copy.end());
      } else {
        out.append(((Text) piece).text());
      }
    }
    return out.toString();
  }
}
