package dev.shardwise.lint.source;

import dev.shardwise.lint.text.MappedText;
import dev.shardwise.lint.text.Place;
import java.util.ArrayList;
import java.util.List;

/** What a reader finds in one file, before references to other files are followed. */
final class Contents {
  final List<Query> queries = new ArrayList<>();
  final List<Root> roots = new ArrayList<>();
  final List<Fragment> fragments = new ArrayList<>();
  final List<Directive> directives = new ArrayList<>();
  final List<Unread> unread = new ArrayList<>();
  final List<MappedText> pinned = new ArrayList<>();

  /** A mapper's statement, or a Java expression that may turn out to be one. */
  record Root(Place place, Template template, Known known) {}

  /**
   * A mapper's {@code sql} element, or a Java constant.
   *
   * @param exported whether other files can refer to it
   */
  record Fragment(String name, Place place, Template template, boolean exported) {}
}
