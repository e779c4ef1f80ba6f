package dev.shardwise.lint.check;

import dev.shardwise.lint.source.Directive;
import dev.shardwise.lint.text.Place;
import dev.shardwise.lint.text.SourceFile;
import dev.shardwise.rewriter.Rule;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The rules that comments and the command line silence, by place. */
final class Suppressions {
  private final Set<Rule> everywhere;
  private final Map<SourceFile, Map<Rule, BitSet>> silencedOffsets = new HashMap<>();
  private final List<Finding> complaints = new ArrayList<>();

  Suppressions(Set<Rule> everywhere, List<Directive> directives) {
    this.everywhere = everywhere;
    directives.forEach(this::add);
  }

  private void add(Directive directive) {
    Optional<Suppression> suppression =
        Suppression.of(directive.hint().equals("off") ? "ignore" : directive.hint());
    if (suppression.isEmpty()) {
      complaints.add(
          Finding.of(
              directive.comment(),
              Rule.BAD_HINT,
              "Only ignore and off are followed here. The driver sees a comment only inside the SQL."));
      return;
    }
    suppression.get().complaint(directive.comment()).ifPresent(complaints::add);
    Place scope = directive.scope();
    Map<Rule, BitSet> inFile =
        silencedOffsets.computeIfAbsent(scope.file(), file -> new EnumMap<>(Rule.class));
    for (Rule rule : suppression.get().rules()) {
      inFile.computeIfAbsent(rule, key -> new BitSet()).set(scope.start(), scope.end());
    }
  }

  /** About the comments that cannot be followed. */
  List<Finding> complaints() {
    return complaints;
  }

  Set<Rule> at(Place place) {
    Set<Rule> rules = EnumSet.noneOf(Rule.class);
    rules.addAll(everywhere);
    silencedOffsets
        .getOrDefault(place.file(), Map.of())
        .forEach(
            (rule, offsets) -> {
              if (offsets.get(place.start())) {
                rules.add(rule);
              }
            });
    return rules;
  }
}
