package dev.shardwise.lint.check;

import dev.shardwise.lint.source.Directive;
import dev.shardwise.lint.text.Place;
import dev.shardwise.lint.text.SourceFile;
import dev.shardwise.rewriter.Rule;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The rules that comments and the command line silence, by place. */
final class Suppressions {
  private final Set<Rule> everywhere;
  private final Map<SourceFile, List<Scoped>> scoped = new HashMap<>();
  private final List<Finding> complaints = new ArrayList<>();

  private record Scoped(Place scope, Set<Rule> rules) {}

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
    scoped
        .computeIfAbsent(directive.scope().file(), file -> new ArrayList<>())
        .add(new Scoped(directive.scope(), suppression.get().rules()));
  }

  /** About the comments that cannot be followed. */
  List<Finding> complaints() {
    return complaints;
  }

  Set<Rule> at(Place place) {
    Set<Rule> rules = EnumSet.noneOf(Rule.class);
    rules.addAll(everywhere);
    scoped.getOrDefault(place.file(), List.of()).stream()
        .filter(comment -> comment.scope.holds(place))
        .forEach(comment -> rules.addAll(comment.rules));
    return rules;
  }
}
