package dev.shardwise.lint.source;

import dev.shardwise.lint.text.MappedText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One text of a template, for one way that its choices can fall. */
final class Expansion {
  private final Map<String, Integer> chosen;
  private final boolean lastByDefault;
  private final Map<String, Integer> optionCounts = new LinkedHashMap<>();
  private final Set<MappedText> parts = new HashSet<>();
  private final MappedText text;

  private Expansion(Template template, Map<String, Integer> chosen, boolean lastByDefault) {
    this.chosen = chosen;
    this.lastByDefault = lastByDefault;
    this.text = expand(template);
  }

  /** With the first option of every choice. */
  static Expansion first(Template template) {
    return new Expansion(template, Map.of(), false);
  }

  /** Every expansion, unless there are more than the limit. */
  static Optional<List<Expansion>> all(Template template, int limit) {
    List<Expansion> all = new ArrayList<>();
    for (Map<String, Integer> next = Map.of(); next != null; ) {
      if (all.size() == limit) {
        return Optional.empty();
      }
      Expansion expansion = new Expansion(template, next, false);
      all.add(expansion);
      next = expansion.nextChoices();
    }
    return Optional.of(all);
  }

  /** Every condition true, every condition false, and each option alone. */
  static List<Expansion> covering(Template template) {
    Set<Map<String, Integer>> ways = new LinkedHashSet<>();
    waysToEachOption(template, Map.of(), ways);
    Map<String, Expansion> distinct = new LinkedHashMap<>();
    Stream.concat(
            Stream.of(first(template)),
            ways.stream().map(way -> new Expansion(template, way, true)))
        .forEach(expansion -> distinct.putIfAbsent(expansion.text.text(), expansion));
    return List.copyOf(distinct.values());
  }

  MappedText text() {
    return text;
  }

  /** The pieces of written text that this expansion holds. */
  Set<MappedText> parts() {
    return parts;
  }

  private static void waysToEachOption(
      Template template, Map<String, Integer> way, Set<Map<String, Integer>> ways) {
    if (template instanceof Template.Sequence sequence) {
      sequence.parts().forEach(part -> waysToEachOption(part, way, ways));
    } else if (template instanceof Template.Trim trim) {
      waysToEachOption(trim.body(), way, ways);
    } else if (template instanceof Template.Choice choice) {
      for (int option = 0; option < choice.options().size(); option++) {
        Map<String, Integer> further = new HashMap<>(way);
        further.put(choice.condition(), option);
        ways.add(further);
        waysToEachOption(choice.options().get(option), further, ways);
      }
    }
  }

  /** Counts on as an odometer does, over the choices that were met. Null after the last. */
  private @Nullable Map<String, Integer> nextChoices() {
    Map<String, Integer> next = null;
    Map<String, Integer> earlier = new HashMap<>();
    for (Map.Entry<String, Integer> met : optionCounts.entrySet()) {
      int option = chosen.getOrDefault(met.getKey(), 0);
      if (option + 1 < met.getValue()) {
        next = new HashMap<>(earlier);
        next.put(met.getKey(), option + 1);
      }
      earlier.put(met.getKey(), option);
    }
    return next;
  }

  private MappedText expand(Template template) {
    if (template instanceof Template.Text piece) {
      parts.add(piece.text());
      return piece.text();
    }
    if (template instanceof Template.Sequence sequence) {
      return MappedText.join(sequence.parts().stream().map(this::expand).toList());
    }
    if (template instanceof Template.Trim trim) {
      return trim.trimming().apply(expand(trim.body()));
    }
    Template.Choice choice = (Template.Choice) template;
    int count = choice.options().size();
    optionCounts.putIfAbsent(choice.condition(), count);
    return expand(
        choice
            .options()
            .get(chosen.getOrDefault(choice.condition(), lastByDefault ? count - 1 : 0)));
  }
}
