package dev.shardwise.lint.text;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The text of one file. Two instances are the same file only when they are the same object. */
public final class SourceFile {
  private final String name;
  private final @Nullable Path path;
  private final String text;
  private final Charset encoding;
  private volatile int @Nullable [] lineStarts;

  /**
   * A file's text.
   *
   * @param name as reports show it
   * @param path null for standard input
   */
  public SourceFile(String name, @Nullable Path path, String text, Charset encoding) {
    this.encoding = encoding;
    this.name = name;
    this.path = path;
    this.text = text;
  }

  /** Text that is in no file. */
  public SourceFile(String name, String text) {
    this(name, null, text, StandardCharsets.UTF_8);
  }

  public String name() {
    return name;
  }

  public @Nullable Path path() {
    return path;
  }

  /** With its byte order mark, if it has one. */
  public String text() {
    return text;
  }

  public SourceFile withText(String newText) {
    return new SourceFile(name, path, newText, encoding);
  }

  public Charset encoding() {
    return encoding;
  }

  /** Text for this file, in the encoding that it came in. */
  public byte[] encode(String newText) {
    try {
      ByteBuffer encoded = encoding.newEncoder().encode(CharBuffer.wrap(newText));
      byte[] bytes = new byte[encoded.remaining()];
      encoded.get(bytes);
      return bytes;
    } catch (CharacterCodingException e) {
      throw new InputException(name + ": the new text cannot be written in " + encoding, e);
    }
  }

  /** Whether the name ends so, in any letter case. */
  public boolean hasExtension(String extension) {
    return name.toLowerCase(Locale.ROOT).endsWith(extension);
  }

  /** The offset after any byte order mark. */
  public int firstOffset() {
    return text.startsWith("\uFEFF") ? 1 : 0;
  }

  /** The line of an offset, from 1. */
  public int line(int offset) {
    int found = Arrays.binarySearch(lineStarts(), offset);
    return found >= 0 ? found + 1 : Math.max(1, -found - 1);
  }

  /** The column of an offset, in code points, from 1. */
  public int column(int offset) {
    int start = lineStart(line(offset));
    return text.codePointCount(start, Math.max(start, offset)) + 1;
  }

  public int lineStart(int line) {
    return lineStarts()[line - 1];
  }

  /** The offset of the line's break, or of the end of the text. */
  public int lineEnd(int line) {
    int start = lineStart(line);
    int end = line < lineStarts().length ? lineStart(line + 1) : text.length();
    while (end > start && (text.charAt(end - 1) == '\n' || text.charAt(end - 1) == '\r')) {
      end--;
    }
    return end;
  }

  private int[] lineStarts() {
    int[] starts = lineStarts;
    if (starts == null) {
      IntStream.Builder found = IntStream.builder().add(firstOffset());
      for (int at = 0; at < text.length(); at++) {
        char c = text.charAt(at);
        if (c == '\n' || (c == '\r' && !text.startsWith("\n", at + 1))) {
          found.add(at + 1);
        }
      }
      starts = found.build().toArray();
      lineStarts = starts;
    }
    return starts;
  }
}
