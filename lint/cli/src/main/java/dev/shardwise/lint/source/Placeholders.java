package dev.shardwise.lint.source;

import dev.shardwise.lint.template.Tag;
import dev.shardwise.lint.template.TagScanner;
import dev.shardwise.lint.template.TagValues;
import dev.shardwise.lint.text.SourceFile;
import dev.shardwise.rewriter.catalog.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds what a framework fills into a statement, and the values that are known beforehand. */
public final class Placeholders {
  /** With no value for any. */
  public static final Placeholders NONE = of(Map.of(), table -> false);

  private static final Pattern IN_SQL =
      Pattern.compile("(?<parameter>[:?]?#\\{[^{}]*+})|\\$\\{(?<macro>[^{}]*+)}");
  private static final Pattern IN_JAVA =
      Pattern.compile(IN_SQL.pattern() + "|%(?:\\d+\\$)?[sd](?!\\w)");
  private static final Pattern BEFORE_QUERY =
      Pattern.compile(
          "(?i)\\b(?:(?:AS|FROM|JOIN|EXISTS)\\s*+\\(|UNION\\s++(?:ALL|DISTINCT))\\s*+$");
  private static final Pattern AFTER_QUERY = Pattern.compile("(?i)\\s*+(?:\\)|UNION\\b|$)");
  private static final int LOOK_BACK = 200;

  private final Map<String, String> macros;
  private final Predicate<TableName> exists;
  private final boolean inJava;
  private final @Nullable TagValues tagValues;

  /** A bound parameter, or else spliced text, whose value may be known. */
  record Found(int start, int end, boolean isParameter, @Nullable String value) {}

  private Placeholders(
      Map<String, String> macros,
      Predicate<TableName> exists,
      boolean inJava,
      @Nullable TagValues tagValues) {
    this.macros = macros;
    this.exists = exists;
    this.inJava = inJava;
    this.tagValues = tagValues;
  }

  /** {@code exists} tells which table a template's {@code source()} means. */
  public static Placeholders of(Map<String, String> macros, Predicate<TableName> exists) {
    return new Placeholders(macros, exists, false, null);
  }

  /** With the {@code %s} of {@code String.format}. */
  Placeholders inJava() {
    return new Placeholders(macros, exists, true, null);
  }

  /** With the expressions of that template. */
  Placeholders inTemplate(SourceFile file, List<Tag> tags) {
    String model = file.name().replaceFirst(".*/", "").replaceFirst("\\..*", "");
    return new Placeholders(macros, exists, false, new TagValues(macros, exists, model, tags));
  }

  boolean areOfTemplate() {
    return tagValues != null;
  }

  /** In the order of the text. */
  List<Found> in(String text) {
    if (!inJava && text.indexOf('{') < 0) {
      return List.of();
    }
    List<Found> found = new ArrayList<>();
    int done = 0;
    if (tagValues != null) {
      for (Tag tag : TagScanner.expressions(text)) {
        addBetween(text, done, tag.start(), found);
        String value = tagValues.of(tag);
        found.add(
            new Found(tag.start(), tag.end(), false, value != null ? value : asQuery(text, tag)));
        done = tag.end();
      }
    }
    addBetween(text, done, text.length(), found);
    return found;
  }

  private void addBetween(String text, int from, int to, List<Found> found) {
    for (Matcher match = (inJava ? IN_JAVA : IN_SQL).matcher(text).region(from, to);
        match.find(); ) {
      String macro = match.group("macro");
      found.add(
          new Found(
              match.start(),
              match.end(),
              match.group("parameter") != null,
              macro == null ? null : macros.get(macro)));
    }
  }

  /** Where only a query can stand, the expression counts as a read of an unknown table. */
  private static @Nullable String asQuery(String text, Tag tag) {
    return BEFORE_QUERY
                .matcher(text)
                .region(Math.max(0, tag.start() - LOOK_BACK), tag.start())
                .find()
            && AFTER_QUERY.matcher(text).region(tag.end(), text.length()).lookingAt()
        ? "SELECT * FROM " + text.substring(tag.start(), tag.end())
        : null;
  }
}
