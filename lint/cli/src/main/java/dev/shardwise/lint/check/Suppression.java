package dev.shardwise.lint.check;

import dev.shardwise.lint.text.Place;
import dev.shardwise.rewriter.Rule;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a {@code shardwise: ignore} comment says.
 *
 * @param mistake a word where a rule's id should stand
 */
record Suppression(Set<Rule> rules, Optional<String> mistake) {
  private static final Pattern IGNORE =
      Pattern.compile("ignore\\b:?\\s*(\\w[\\w-]*+(?:\\s*,\\s*[\\w-]++)*+)?(.*)", Pattern.DOTALL);

  /** With no rule named, all are meant. Whatever follows the rules is the author's reason. */
  static Optional<Suppression> of(String hint) {
    Matcher match = IGNORE.matcher(hint);
    if (!match.matches()) {
      return Optional.empty();
    }
    if (match.group(1) == null) {
      return Optional.of(new Suppression(EnumSet.allOf(Rule.class), Optional.empty()));
    }
    List<String> ids = List.of(match.group(1).split("\\s*,\\s*"));
    Set<Rule> rules = EnumSet.noneOf(Rule.class);
    ids.forEach(id -> Rule.withId(id).ifPresent(rules::add));
    Stream.of(match.group(2).strip().split("\\s+"))
        .map(Rule::withId)
        .takeWhile(Optional::isPresent)
        .forEach(rule -> rule.ifPresent(rules::add));
    return Optional.of(
        new Suppression(rules, ids.stream().filter(id -> Rule.withId(id).isEmpty()).findFirst()));
  }

  Optional<Finding> complaint(Place comment) {
    return mistake.map(
        id ->
            Finding.of(
                comment,
                Rule.BAD_HINT,
                "There is no rule " + id + ". `shardwise rules` lists them."));
  }
}
