package dev.shardwise.lint.liquibase;

import dev.shardwise.lint.text.MappedText;
import dev.shardwise.lint.text.Place;
import dev.shardwise.lint.text.SourceFile;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a comment of a formatted SQL changelog stands for. */
record SqlEntry(
    String name, Place place, Map<String, String> attributes, List<Entry> children, MappedText sql)
    implements Entry {

  /** With one {@code sql} change, which shares its attributes. */
  static Entry changeSet(Place place, Map<String, String> attributes, MappedText sql) {
    Entry change = new SqlEntry("sql", place, attributes, List.of(), sql);
    return new SqlEntry("changeSet", place, attributes, List.of(change), MappedText.EMPTY);
  }

  /** An included file with no Liquibase header is one changeset. */
  static Entry wholeFile(SourceFile file) {
    return changeSet(Place.at(file, file.firstOffset()), Map.of(), MappedText.of(file));
  }

  @Override
  public Optional<String> attribute(String attribute) {
    return Optional.ofNullable(attributes.get(attribute));
  }
}
