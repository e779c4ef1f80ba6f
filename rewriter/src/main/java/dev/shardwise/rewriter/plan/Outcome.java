package dev.shardwise.rewriter.plan;

import dev.shardwise.rewriter.Rule;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Set;

/** The choices for a part of a statement. A trial that fails is simply not added to its parent. */
final class Outcome {
  private final Set<Choice> choices = new LinkedHashSet<>();
  private int fanOuts;

  Outcome add(Choice choice) {
    choices.add(choice);
    return this;
  }

  Outcome addAll(Collection<Choice> more) {
    choices.addAll(more);
    return this;
  }

  Outcome add(Outcome part) {
    fanOuts += part.fanOuts;
    return addAll(part.choices);
  }

  /** Puts this choice in place of the one that kept its site as written. */
  void replace(Choice choice) {
    choices.removeIf(
        old -> old.site().equals(choice.site()) && old.rule() == Rule.RIGHT_AS_WRITTEN);
    choices.add(choice);
  }

  Outcome withoutChoices() {
    Outcome outcome = new Outcome();
    outcome.fanOuts = fanOuts;
    return outcome;
  }

  /** Counts one query to every shard. */
  Outcome fanOut() {
    fanOuts++;
    return this;
  }

  Set<Choice> choices() {
    return choices;
  }

  int fanOuts() {
    return fanOuts;
  }

  boolean changesText() {
    return choices.stream().anyMatch(choice -> !choice.changes().isEmpty());
  }
}
