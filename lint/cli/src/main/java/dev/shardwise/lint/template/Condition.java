package dev.shardwise.lint.template;

import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The condition of a branch, without a NOT before all of it. */
public record Condition(String text, boolean negated) {
  private static final Pattern NOT = Pattern.compile("not\\s++(\\S++)");
  private static final Pattern GO_INDEX = Pattern.compile("(\\$\\w++)\\s*+,.*", Pattern.DOTALL);

  public static Condition of(Tag branch) {
    String text = branch.argument().replaceAll("\\s++", " ");
    Matcher not = NOT.matcher(text);
    return not.matches() ? new Condition(not.group(1), true) : new Condition(text, false);
  }

  /** What it comes to in a loop with one item, if it asks for the item's position. */
  public Optional<Boolean> inOnlyRoundOf(Tag loop) {
    Matcher declared = GO_INDEX.matcher(loop.argument());
    String index = declared.matches() ? declared.group(1) : "loop.index0";
    if (Set.of("loop.first", "loop.last", "eq " + index + " 0").contains(text)) {
      return Optional.of(!negated);
    }
    return Set.of(
                index, index + " > 0", "gt " + index + " 0", "ne " + index + " 0", "loop.index > 1")
            .contains(text)
        ? Optional.of(negated)
        : Optional.empty();
  }
}
