package dev.shardwise.lint.fix;

import dev.shardwise.lint.text.Place;
import java.util.Collection;
import java.util.Comparator;

/**
 * New text for a place in a file, spelled as that file's language needs.
 *
 * @param anchor the written characters that the change goes with: those replaced, or the one beside
 *     an insertion. A statement gets the change exactly when it holds them.
 */
public record Replacement(Place place, String text, Place anchor) {
  static final Comparator<Replacement> IN_ORDER =
      Comparator.comparing((Replacement replacement) -> replacement.place.start())
          .thenComparing(replacement -> replacement.anchor.start())
          .thenComparing(replacement -> replacement.place.end());

  /** The text of a place, after those replacements, which must all lie in it. */
  public static String apply(Place within, Collection<Replacement> replacements) {
    String original = within.file().text();
    StringBuilder text = new StringBuilder();
    int done = within.start();
    for (Replacement replacement : replacements.stream().sorted(IN_ORDER).toList()) {
      text.append(original, done, replacement.place.start()).append(replacement.text);
      done = replacement.place.end();
    }
    return text.append(original, done, within.end()).toString();
  }
}
