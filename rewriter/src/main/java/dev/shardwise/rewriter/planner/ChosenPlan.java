package dev.shardwise.rewriter.planner;

import dev.shardwise.rewriter.Assumptions;
import dev.shardwise.rewriter.Decision;
import dev.shardwise.rewriter.Edit;
import dev.shardwise.rewriter.Plan;
import dev.shardwise.rewriter.edit.Change;
import dev.shardwise.rewriter.edit.Editor;
import dev.shardwise.rewriter.emit.Emitter;
import dev.shardwise.rewriter.text.Span;
import dev.shardwise.rewriter.text.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The planner's choices, applied to one text. */
final class ChosenPlan implements Plan {
  /** What all statements of one shape share. */
  private record Shared(
      List<DecisionTemplate> choices,
      List<Change> changes,
      Map<Span, String> literalsRead,
      List<String> hints,
      int tokenCount,
      List<Integer> parameters,
      boolean placesEveryParameter,
      Assumptions assumptions,
      List<Emitter.PartitionFilter> filters,
      List<Change> alternative) {}

  private final Shared shared;
  private final String sql;
  private final List<Edit> edits;
  private final List<Decision> decisions;
  private final Optional<String> alternative;
  private final Assumptions assumptions;

  private ChosenPlan(Shared shared, Tokens tokens, Editor editor) {
    this.shared = shared;
    this.sql = editor.text();
    this.alternative =
        shared.alternative().isEmpty()
            ? Optional.empty()
            : Optional.of(new Editor(tokens, shared.alternative()).text());
    this.edits = List.copyOf(editor.edits());
    List<Decision> all = new ArrayList<>(shared.choices().size());
    shared.choices().forEach(choice -> all.add(choice.decision(tokens, editor)));
    this.decisions = List.copyOf(all);
    this.assumptions =
        shared
            .assumptions()
            .withPartitions(
                shared.filters().stream().map(filter -> written(filter, tokens)).toList());
  }

  private static Assumptions.Partitions written(Emitter.PartitionFilter filter, Tokens tokens) {
    Editor alone = Editor.alone(tokens, filter.conditions());
    return new Assumptions.Partitions(
        filter.table(),
        filter.alias(),
        alone.edits().get(0).replacement(tokens.sql()),
        alone.allParameters());
  }

  /** {@code alternative} has the changes that give {@link Plan#alternative}. */
  static ChosenPlan of(
      Tokens tokens, Emitter.Emitted emitted, Assumptions assumptions, List<Change> alternative) {
    List<DecisionTemplate> ordered =
        emitted.attributions().stream()
            .map(DecisionTemplate::of)
            .sorted(DecisionTemplate.IN_TEXT_ORDER)
            .toList();
    List<Change> changes = Editor.inTextOrder(emitted.changes());
    Editor editor = new Editor(tokens, changes);
    List<Integer> parameters = changes.isEmpty() ? List.of() : editor.parameters();
    return new ChosenPlan(
        new Shared(
            ordered,
            changes,
            tokens.literalsRead(),
            tokens.hints(),
            tokens.size(),
            parameters,
            changes.isEmpty() || editor.placesEveryParameter(),
            assumptions,
            emitted.filters(),
            Editor.inTextOrder(alternative)),
        tokens,
        editor);
  }

  boolean placesEveryParameter() {
    return shared.placesEveryParameter();
  }

  @Override
  public String sql() {
    return sql;
  }

  @Override
  public List<Decision> decisions() {
    return decisions;
  }

  @Override
  public List<Edit> edits() {
    return edits;
  }

  @Override
  public Assumptions assumptions() {
    return assumptions;
  }

  @Override
  public Optional<String> alternative() {
    return alternative;
  }

  @Override
  public List<Integer> parameters() {
    return shared.parameters();
  }

  @Override
  public Optional<Plan> reuseFor(Tokens tokens) {
    if (tokens.size() != shared.tokenCount() || !tokens.hints().equals(shared.hints())) {
      return Optional.empty();
    }
    for (Map.Entry<Span, String> literal : shared.literalsRead().entrySet()) {
      if (!tokens.text(literal.getKey()).equals(literal.getValue())) {
        return Optional.empty();
      }
    }
    return Optional.of(new ChosenPlan(shared, tokens, new Editor(tokens, shared.changes())));
  }
}
