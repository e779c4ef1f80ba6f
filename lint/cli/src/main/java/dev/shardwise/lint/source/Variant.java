package dev.shardwise.lint.source;

import dev.shardwise.lint.text.MappedText;
import dev.shardwise.lint.text.Place;
import dev.shardwise.rewriter.text.Lexer;
import java.util.Set;

/**
 * One text that a query can have at run time.
 *
 * @param masks of the text as it is written, where a macro is a placeholder like any other
 * @param parts the pieces of the query's written text that it holds
 * @param sql the text for the planner, with the offsets of {@code filled}
 */
public record Variant(
    MappedText text, Masks masks, Set<MappedText> parts, FilledText filled, String sql) {

  static Variant of(Expansion expansion, Placeholders placeholders) {
    MappedText text = expansion.text();
    Masks masks = new Masks(text.text(), placeholders);
    FilledText filled = new FilledText(text.text(), placeholders);
    String sql = (filled.hasValues() ? new Masks(filled.text(), placeholders) : masks).sql();
    return new Variant(text, masks, expansion.parts(), filled, sql);
  }

  /** The offset in {@link #text} of one between the tokens of {@link #sql}. */
  public int written(int offset) {
    return masks.snap(filled.written(offset));
  }

  /** Where a range of {@link #sql} is written. An empty one stands for the first word after it. */
  public Place place(int start, int end) {
    if (start < end) {
      return text.place(filled.written(start), filled.writtenEnd(end));
    }
    Lexer scanner = new Lexer(sql, start);
    scanner.next();
    return text.place(filled.written(scanner.start()), filled.writtenEnd(scanner.end()));
  }
}
