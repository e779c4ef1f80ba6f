package dev.shardwise.lint.liquibase;

import dev.shardwise.lint.text.MappedText;
import dev.shardwise.lint.text.Place;
import java.util.List;
import java.util.Optional;

/** An element of a changelog in any format, such as a {@code changeSet} or an {@code include}. */
interface Entry {
  String name();

  Place place();

  /** As it is written, with its placeholders. */
  Optional<String> attribute(String attribute);

  List<Entry> children();

  /** The text of an {@code sql} change. */
  MappedText sql();

  default boolean is(String entryName) {
    return name().equals(entryName);
  }
}
