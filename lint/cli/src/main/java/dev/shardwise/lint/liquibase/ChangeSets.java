package dev.shardwise.lint.liquibase;

import dev.shardwise.lint.text.MappedText;
import dev.shardwise.lint.text.Place;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** The SQL changes that a changelog runs. */
final class ChangeSets {
  /** Liquibase takes these for a semicolon, on a line of their own. */
  private static final Pattern OWN_LINE = Pattern.compile("(?im)^(?:go|/)[ \\t]*+$");

  private final Set<List<String>> seen = new HashSet<>();
  private final List<Change> changes = new ArrayList<>();

  private record Change(MappedText sql, Attributes attributes, int runOrder) {}

  /** False the second time, as a file may be included twice. */
  boolean isNew(Attributes changeSet) {
    Place place = changeSet.entry().place();
    return seen.add(
        List.of(
            place.file().name() + ":" + place.start(),
            changeSet.text("id").orElse(""),
            changeSet.text("author").orElse("")));
  }

  void add(MappedText sql, Attributes change, Attributes changeSet) {
    String order = changeSet.text("runOrder").orElse("");
    int rank = order.equalsIgnoreCase("first") ? -1 : order.equalsIgnoreCase("last") ? 1 : 0;
    changes.add(new Change(sql, change, rank));
  }

  /** In the order in which they run, with semicolons between their statements. */
  List<MappedText> scripts() {
    return changes.stream()
        .sorted(Comparator.comparing(Change::runOrder))
        .map(ChangeSets::script)
        .toList();
  }

  /** A file is read when its change runs, so it sees the properties that come later too. */
  private static MappedText script(Change change) {
    Attributes attributes = change.attributes;
    MappedText sql = attributes.scope().expand(change.sql, attributes.entry().place());
    String delimiter =
        attributes.text("endDelimiter").orElse("").replace("\\n", "").replace("\\", "").strip();
    Pattern end =
        delimiter.matches("(?i)|;|(go|/)\\$?")
            ? OWN_LINE
            : Pattern.compile("(?im)" + Pattern.quote(delimiter) + "[ \\t]*+$");
    return sql.substitute(end, match -> ";");
  }
}
