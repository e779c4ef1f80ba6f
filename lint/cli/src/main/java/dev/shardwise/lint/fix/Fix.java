package dev.shardwise.lint.fix;

import dev.shardwise.lint.text.Place;
import dev.shardwise.lint.text.SourceFile;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The replacements for one statement, all in one file. They are right only together. */
public record Fix(Reach reach, List<Replacement> replacements) {
  public static final Fix NONE = new Fix(Reach.NONE, List.of());

  public boolean exists() {
    return !replacements.isEmpty();
  }

  /** This fix and another that must be written with it. */
  public Fix plus(Fix other) {
    return new Fix(
        reach,
        Stream.concat(replacements.stream(), other.replacements.stream())
            .distinct()
            .sorted(Replacement.IN_ORDER)
            .toList());
  }

  /** The new text of each file that these fixes change. */
  public static Map<SourceFile, String> apply(Collection<Fix> fixes) {
    Map<SourceFile, String> texts = new HashMap<>();
    fixes.stream()
        .flatMap(fix -> fix.replacements.stream())
        .distinct()
        .collect(Collectors.groupingBy(replacement -> replacement.place().file()))
        .forEach(
            (file, all) ->
                texts.put(file, Replacement.apply(new Place(file, 0, file.text().length()), all)));
    return texts;
  }
}
