package dev.shardwise.lint.text;

import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A run of characters in a {@link MappedText}, and where it came from. It is either the source
 * letter for letter, or what one escape stands for, or text that a tool such as MyBatis adds.
 *
 * @param offset where the run starts in the mapped text
 * @param source empty for added text, which then only points to its cause
 * @param escaping how new text is spelled here; null for added text
 */
public record Segment(
    int offset, int length, Place source, @Nullable UnaryOperator<String> escaping) {

  public boolean added() {
    return escaping == null;
  }

  int end() {
    return offset + length;
  }

  Segment movedBy(int distance) {
    return new Segment(offset + distance, length, source, escaping);
  }

  /** The part of this run between two offsets of the mapped text. */
  Segment clip(int from, int to) {
    int start = Math.max(from, offset);
    int end = Math.min(to, end());
    int shift = source.start() - offset;
    boolean literal = length == source.end() - source.start();
    return new Segment(
        start,
        end - start,
        literal ? new Place(source.file(), start + shift, end + shift) : source,
        escaping);
  }
}
