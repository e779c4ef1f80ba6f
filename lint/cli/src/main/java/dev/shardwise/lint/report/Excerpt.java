package dev.shardwise.lint.report;

import dev.shardwise.lint.fix.Replacement;
import dev.shardwise.lint.text.Place;
import dev.shardwise.lint.text.SourceFile;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** One line of source, cut to fit a screen, and the carets that go under it. */
record Excerpt(String line, String carets) {
  private static final int BEFORE = 100;
  private static final int AFTER = 140;
  private static final String CUT = "…";

  static Excerpt of(Place place) {
    SourceFile file = place.file();
    String text = file.text();
    int lineStart = file.lineStart(place.line());
    int lineEnd = Math.max(place.start(), file.lineEnd(place.line()));
    int from = Math.max(lineStart, place.start() - BEFORE);
    int to = Math.min(lineEnd, place.start() + AFTER);
    String before = (from > lineStart ? CUT : "") + shown(text.substring(from, place.start()));
    String marked = shown(text.substring(place.start(), Math.min(to, place.end())));
    return new Excerpt(
        before + shown(text.substring(place.start(), to)) + (to < lineEnd ? CUT : ""),
        " ".repeat(width(before)) + "^".repeat(Math.max(1, width(marked))));
  }

  /** The lines that a fix changes, as they would be, under the number of the first of each run. */
  static SortedMap<Integer, String> fixedLines(List<Replacement> replacements) {
    SortedMap<Integer, String> lines = new TreeMap<>();
    int first = 0;
    for (int at = 0; at < replacements.size(); at++) {
      Place end = replacements.get(at).place();
      if (at + 1 < replacements.size()
          && replacements.get(at + 1).place().line() <= end.endLine()) {
        continue;
      }
      Place start = replacements.get(first).place();
      SourceFile file = start.file();
      int from = Math.max(file.lineStart(start.line()), start.start() - BEFORE);
      int lineEnd = Math.max(end.end(), file.lineEnd(end.endLine()));
      int to = Math.min(lineEnd, end.end() + AFTER);
      String fixed =
          Replacement.apply(new Place(file, from, to), replacements.subList(first, at + 1));
      lines.put(
          start.line(),
          (from > file.lineStart(start.line()) ? CUT : "")
              + shown(fixed)
              + (to < lineEnd ? CUT : ""));
      first = at + 1;
    }
    return lines;
  }

  private static String shown(String text) {
    return Words.printable(text).replace("\t", "    ");
  }

  private static int width(String text) {
    return text.codePoints().map(c -> isWide(c) ? 2 : 1).sum();
  }

  /** East Asian scripts, full-width forms and emoji take two cells. */
  private static boolean isWide(int c) {
    return (c >= 0x2E80 && c <= 0xD7A3) || (c >= 0xFF01 && c <= 0xFF60) || c >= 0x1F300;
  }
}
