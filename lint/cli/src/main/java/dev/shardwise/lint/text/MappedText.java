package dev.shardwise.lint.text;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Text that remembers where in the user's files each of its characters is written. */
public final class MappedText {
  public static final MappedText EMPTY = new MappedText("", List.of());

  private final String text;
  private final List<Segment> segments;

  private MappedText(String text, List<Segment> segments) {
    this.text = text;
    this.segments = segments;
  }

  /** A whole file, but for its byte order mark. */
  public static MappedText of(SourceFile file) {
    return of(new Place(file, file.firstOffset(), file.text().length()));
  }

  /** Part of a file, as it stands. */
  public static MappedText of(Place place) {
    String text = place.file().text().substring(place.start(), place.end());
    return single(text, place, UnaryOperator.identity());
  }

  /** Text that is written nowhere, and so cannot be edited. */
  public static MappedText added(String text, Place cause) {
    return single(text, Place.at(cause.file(), cause.start()), null);
  }

  private static MappedText single(
      String text, Place source, @Nullable UnaryOperator<String> escaping) {
    return text.isEmpty()
        ? EMPTY
        : new MappedText(text, List.of(new Segment(0, text.length(), source, escaping)));
  }

  public static MappedText join(List<MappedText> parts) {
    if (parts.size() == 1) {
      return parts.get(0);
    }
    StringBuilder text = new StringBuilder();
    List<Segment> segments = new ArrayList<>();
    for (MappedText part : parts) {
      part.segments.forEach(segment -> segments.add(segment.movedBy(text.length())));
      text.append(part.text);
    }
    return new MappedText(text.toString(), segments);
  }

  public String text() {
    return text;
  }

  public int length() {
    return text.length();
  }

  public List<Segment> segments() {
    return segments;
  }

  /** The segments between two offsets, cut to fit. */
  public List<Segment> segments(int from, int to) {
    List<Segment> found = new ArrayList<>();
    for (int at = indexAt(from); from < to && at < segments.size(); at++) {
      if (segments.get(at).offset() >= to) {
        break;
      }
      found.add(segments.get(at).clip(from, to));
    }
    return found;
  }

  public MappedText slice(int from, int to) {
    return new MappedText(
        text.substring(from, to),
        segments(from, to).stream().map(segment -> segment.movedBy(-from)).toList());
  }

  /** The same text, inside a further layer of quoting that new text must be escaped for. */
  public MappedText escapedBy(UnaryOperator<String> layer) {
    List<Segment> escaped = new ArrayList<>();
    for (Segment segment : segments) {
      UnaryOperator<String> outer = segment.escaping();
      escaped.add(
          outer == null
              ? segment
              : new Segment(
                  segment.offset(),
                  segment.length(),
                  segment.source(),
                  raw -> outer.apply(layer.apply(raw))));
    }
    return new MappedText(text, escaped);
  }

  /** Replaces each match by what it stands for, or leaves it where the meaning is null. */
  public MappedText unescape(Pattern escapes, Function<Matcher, @Nullable String> meaning) {
    return replace(escapes, meaning, true);
  }

  /** The same, where the new text comes from elsewhere and so counts as added. */
  public MappedText substitute(Pattern variables, Function<Matcher, @Nullable String> value) {
    return replace(variables, value, false);
  }

  private MappedText replace(
      Pattern pattern, Function<Matcher, @Nullable String> replacer, boolean editable) {
    List<MappedText> parts = new ArrayList<>();
    int done = 0;
    for (Matcher match = pattern.matcher(text); match.find(); ) {
      String replacement = replacer.apply(match);
      if (replacement != null) {
        Place source = place(match.start(), match.end());
        UnaryOperator<String> escaping = segments.get(indexAt(match.start())).escaping();
        parts.add(slice(done, match.start()));
        parts.add(editable ? single(replacement, source, escaping) : added(replacement, source));
        done = match.end();
      }
    }
    parts.add(slice(done, text.length()));
    return join(parts);
  }

  /**
   * Where a range is written: from its first written character, as far as it goes on in that file.
   * The text must not be empty.
   */
  public Place place(int from, int to) {
    int first = Math.min(from, text.length() - 1);
    List<Segment> range = segments(first, Math.max(to, first + 1));
    Place start = range.stream().filter(s -> !s.added()).findFirst().orElse(range.get(0)).source();
    int end = start.end();
    for (Segment segment : range) {
      Place source = segment.source();
      if (!segment.added() && source.file() == start.file() && source.start() >= end) {
        end = source.end();
      }
    }
    return new Place(start.file(), start.start(), end);
  }

  private int indexAt(int offset) {
    int low = 0;
    int high = segments.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (segments.get(middle).end() <= offset) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
