package dev.shardwise.lint.source;

import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** A statement with the known values of its placeholders, and the way back to its own text. */
public final class FilledText {
  private final String text;
  private final NavigableMap<Integer, Value> valuesByStart = new TreeMap<>();

  /** Where a value stands in the filled text, and its placeholder in the written one. */
  private record Value(int start, int end, int writtenStart, int writtenEnd) {}

  /** A placeholder that has no value stays. */
  FilledText(String written, Placeholders placeholders) {
    StringBuilder filled = new StringBuilder();
    int done = 0;
    for (Placeholders.Found found : placeholders.in(written)) {
      if (found.value() != null) {
        int start = filled.append(written, done, found.start()).length();
        filled.append(found.value());
        valuesByStart.put(start, new Value(start, filled.length(), found.start(), found.end()));
        done = found.end();
      }
    }
    this.text = done == 0 ? written : filled.append(written, done, written.length()).toString();
  }

  String text() {
    return text;
  }

  public boolean hasValues() {
    return !valuesByStart.isEmpty();
  }

  /** The same offset in the written text. From inside a value, it is its placeholder's start. */
  public int written(int offset) {
    Map.Entry<Integer, Value> before = valuesByStart.lowerEntry(offset);
    if (before == null) {
      return offset;
    }
    Value value = before.getValue();
    return offset < value.end ? value.writtenStart : value.writtenEnd + offset - value.end;
  }

  /** The same for the end of a range, which takes in the whole placeholder. */
  int writtenEnd(int offset) {
    Map.Entry<Integer, Value> before = valuesByStart.lowerEntry(offset);
    return written(before == null ? offset : Math.max(offset, before.getValue().end));
  }

  /** Whether the offset has no one place in the written text: it is in a value, or an empty one. */
  public boolean splitsValue(int offset) {
    Value here = valuesByStart.get(offset);
    return written(offset) != writtenEnd(offset) || (here != null && here.end == offset);
  }

  /** Whether any of the range comes from a macro. */
  public boolean hasValueIn(int from, int to) {
    Map.Entry<Integer, Value> last = valuesByStart.lowerEntry(to);
    return from < to && last != null && last.getValue().end > from;
  }
}
