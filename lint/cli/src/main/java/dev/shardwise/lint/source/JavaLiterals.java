package dev.shardwise.lint.source;

import dev.shardwise.lint.text.MappedText;
import dev.shardwise.lint.text.Place;
import dev.shardwise.lint.text.SourceFile;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;

/** The value of a Java literal, mapped to its place. */
final class JavaLiterals {
  private static final Pattern ESCAPE =
      Pattern.compile("\\\\(?:u+(\\p{XDigit}{4})|[0-3][0-7]{2}|[0-7]{1,2}|[btnfrs\"'\\\\\n])");
  private static final Pattern LINE_BREAK = Pattern.compile("\\R");
  private static final int TEXT_BLOCK_QUOTES = 3;

  private JavaLiterals() {}

  /** A string or character literal, given with its quotes. */
  static MappedText quoted(Place literal) {
    return decode(MappedText.of(new Place(literal.file(), literal.start() + 1, literal.end() - 1)));
  }

  static MappedText textBlock(Place literal) {
    SourceFile file = literal.file();
    int end = literal.end() - TEXT_BLOCK_QUOTES;
    int last = file.line(end);
    List<MappedText> lines = new ArrayList<>();
    int indent = Integer.MAX_VALUE;
    for (int line = literal.line() + 1; line <= last; line++) {
      MappedText text =
          MappedText.of(new Place(file, file.lineStart(line), Math.min(end, file.lineEnd(line))));
      lines.add(text);
      if (line == last || !text.text().isBlank()) {
        indent = Math.min(indent, text.length() - text.text().stripLeading().length());
      }
    }
    List<MappedText> parts = new ArrayList<>();
    int line = literal.line();
    for (MappedText text : lines) {
      int length = text.text().stripTrailing().length();
      parts.add(text.slice(Math.min(indent, length), length));
      if (++line < last) {
        int next = file.lineStart(line + 1);
        parts.add(lineBreak(new Place(file, file.lineEnd(line), next)));
      }
    }
    return decode(MappedText.join(parts));
  }

  private static MappedText lineBreak(Place place) {
    return MappedText.of(place).unescape(LINE_BREAK, match -> "\n");
  }

  private static MappedText decode(MappedText raw) {
    return raw.escapedBy(JavaLiterals::escape)
        .unescape(
            ESCAPE,
            match ->
                match.group(1) == null
                    ? match.group().translateEscapes()
                    : Character.toString(HexFormat.fromHexDigits(match.group(1))));
  }

  private static String escape(String text) {
    return text.replace("\\", "\\\\")
        .replace("\"", "\\\"")
        .replace("\n", "\\n")
        .replace("\r", "\\r");
  }
}
