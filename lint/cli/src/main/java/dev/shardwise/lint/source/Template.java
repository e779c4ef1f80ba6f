package dev.shardwise.lint.source;

import dev.shardwise.lint.text.MappedText;
import dev.shardwise.lint.text.Place;
import java.util.List;
import java.util.Map;

/** A statement before the choices that are made at run time. */
sealed interface Template {
  Template NOTHING = new Sequence(List.of());

  /** Text that only the running program knows. It is spelled as MyBatis spells such text. */
  static Template unknown(Place place) {
    return new Text(MappedText.added("${...}", place));
  }

  static Template added(String text, Place cause) {
    return new Text(MappedText.added(text, cause));
  }

  static Template of(Template... parts) {
    return new Sequence(List.of(parts));
  }

  static Template optional(String condition, Template body) {
    return new Choice(condition, List.of(body, NOTHING));
  }

  record Text(MappedText text) implements Template {}

  record Sequence(List<Template> parts) implements Template {}

  /** One of the options. Choices with the same condition fall the same way. */
  record Choice(String condition, List<Template> options) implements Template {}

  /** MyBatis's {@code trim}, {@code where} and {@code set}. */
  record Trim(Trimming trimming, Template body) implements Template {}

  /**
   * A fragment or constant that is written elsewhere.
   *
   * @param names what it may be called, the likeliest first
   * @param properties values for the fragment's <code>${name}</code>
   * @param required whether it is worth a finding when there is none
   */
  record Reference(
      Place place, List<String> names, Map<String, String> properties, boolean required)
      implements Template {}
}
