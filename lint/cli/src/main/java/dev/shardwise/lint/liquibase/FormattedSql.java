package dev.shardwise.lint.liquibase;

import dev.shardwise.lint.text.InputException;
import dev.shardwise.lint.text.MappedText;
import dev.shardwise.lint.text.Place;
import dev.shardwise.lint.text.SourceFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads a changelog that starts with {@code --liquibase formatted sql}. Its comments go by lines.
 */
public final class FormattedSql {
  private static final Pattern HEADER =
      Pattern.compile("(?i)\\uFEFF?\\s*+--\\s*+liquibase\\s*+formatted");
  private static final Pattern CHANGESET =
      Pattern.compile(
          "(?i)\\s*+--\\s*+changeset\\s++(\"[^\"]++\"|[^:]++):\\s*+(\"[^\"]++\"|\\S++)(.*)");
  private static final Pattern PROPERTY = Pattern.compile("(?i)\\s*+--\\s*+property\\s++(.*)");
  private static final Pattern INCLUDE =
      Pattern.compile("(?i)\\s*+--\\s*+include(?:All)?\\s++(?:file|path):.*");
  private static final Pattern IGNORE_LINES =
      Pattern.compile("(?i)--\\s*+ignoreLines:(start|\\d{1,9})\\s*+");
  private static final Pattern END_OF_IGNORED = Pattern.compile("(?i)--\\s*+ignoreLines:end\\s*+");
  private static final Pattern ROLLBACK =
      Pattern.compile("(?i)\\s*+/\\*\\s*+liquibase\\s*+rollback\\s*+");
  private static final Pattern END_OF_ROLLBACK = Pattern.compile(".*\\*/\\s*+");
  private static final Pattern ATTRIBUTE = Pattern.compile("\\b(\\w++):\\s*+(\"[^\"]*+\"|\\S*+)");

  private final SourceFile file;
  private final int lastLine;
  private final List<Entry> entries = new ArrayList<>();
  private final List<MappedText> sql = new ArrayList<>();
  private @Nullable Heading heading;
  private int line;

  private record Heading(Place place, Map<String, String> attributes) {}

  private FormattedSql(SourceFile file) {
    this.file = file;
    this.lastLine = file.line(file.text().length());
  }

  public static boolean hasHeader(SourceFile file) {
    return HEADER.matcher(file.text()).lookingAt();
  }

  /** Whether this comment starts a changeset, and so ends a statement that has no semicolon. */
  public static boolean startsChangeset(String comment) {
    return CHANGESET.matcher(comment).lookingAt();
  }

  static List<Entry> read(SourceFile file) {
    FormattedSql reader = new FormattedSql(file);
    for (reader.line = 1; reader.line <= reader.lastLine; reader.line++) {
      reader.readLine();
    }
    reader.endChangeset();
    return reader.entries;
  }

  /** A {@code --rollback} line, like a precondition, stays the SQL comment that it is. */
  private void readLine() {
    Place place = Place.at(file, file.lineStart(line));
    Matcher changeset = match(CHANGESET);
    Matcher property = match(PROPERTY);
    Matcher ignore = match(IGNORE_LINES);
    if (changeset.matches()) {
      endChangeset();
      Map<String, String> attributes = attributes(changeset.group(3));
      attributes.put("author", changeset.group(1));
      attributes.put("id", changeset.group(2));
      heading = new Heading(place, attributes);
    } else if (property.matches() && attributes(property.group(1)).containsKey("name")) {
      entries.add(
          new SqlEntry(
              "property", place, attributes(property.group(1)), List.of(), MappedText.EMPTY));
    } else if (match(INCLUDE).matches()) {
      entries.add(new SqlEntry("--include", place, Map.of(), List.of(), MappedText.EMPTY));
    } else if (ignore.matches() && ignore.group(1).equalsIgnoreCase("start")) {
      skipTo(END_OF_IGNORED);
    } else if (ignore.matches()) {
      line += Integer.parseInt(ignore.group(1));
    } else if (match(ROLLBACK).matches()) {
      if (!skipTo(END_OF_ROLLBACK)) {
        throw new InputException(place + ": the rollback that opens here is never closed");
      }
    } else if (heading != null) {
      int end = line < lastLine ? file.lineStart(line + 1) : file.text().length();
      sql.add(MappedText.of(new Place(file, place.start(), end)));
    }
  }

  private boolean skipTo(Pattern last) {
    do {
      line++;
    } while (line <= lastLine && !match(last).matches());
    return line <= lastLine;
  }

  private Matcher match(Pattern pattern) {
    return pattern.matcher(file.text()).region(file.lineStart(line), file.lineEnd(line));
  }

  private void endChangeset() {
    if (heading != null) {
      entries.add(SqlEntry.changeSet(heading.place, heading.attributes, MappedText.join(sql)));
      sql.clear();
    }
  }

  private static Map<String, String> attributes(String text) {
    Map<String, String> attributes = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    ATTRIBUTE.matcher(text).results().forEach(pair -> attributes.put(pair.group(1), pair.group(2)));
    return attributes;
  }
}
