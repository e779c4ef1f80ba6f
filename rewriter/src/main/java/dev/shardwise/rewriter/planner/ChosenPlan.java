package dev.shardwise.rewriter.planner;

import dev.shardwise.rewriter.Assumptions;
import dev.shardwise.rewriter.Decision;
import dev.shardwise.rewriter.Edit;
import dev.shardwise.rewriter.Plan;
import dev.shardwise.rewriter.SqlText;
import dev.shardwise.rewriter.edit.Change;
import dev.shardwise.rewriter.edit.Editor;
import dev.shardwise.rewriter.emit.Emitter;
import dev.shardwise.rewriter.syntax.Tokens;
import dev.shardwise.rewriter.text.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The planner's choices, applied to one text. */
final class ChosenPlan implements Plan {
  /** What all statements of one shape share. */
  private record Template(
      List<Choice> choices,
      List<Change> changes,
      Map<Span, String> literalsRead,
      List<String> hints,
      int tokenCount,
      List<Integer> parameters,
      Assumptions assumptions,
      List<Emitter.Filter> filters,
      List<Change> alternative) {}

  private final Template template;
  private final String sql;
  private final List<Edit> edits;
  private final List<Decision> decisions;
  private final Optional<String> alternative;
  private final Assumptions assumptions;

  private ChosenPlan(Template template, Tokens tokens, Editor editor) {
    this.template = template;
    this.sql = editor.text();
    this.alternative =
        template.alternative().isEmpty()
            ? Optional.empty()
            : Optional.of(new Editor(tokens, template.alternative()).text());
    this.edits = List.copyOf(editor.edits());
    List<Decision> all = new ArrayList<>(template.choices().size());
    template.choices().forEach(choice -> all.add(choice.decision(tokens, editor)));
    this.decisions = List.copyOf(all);
    this.assumptions =
        template
            .assumptions()
            .withPartitions(
                template.filters().stream().map(filter -> written(filter, tokens)).toList());
  }

  private static Assumptions.Partitions written(Emitter.Filter filter, Tokens tokens) {
    Editor alone =
        new Editor(
            tokens, List.of(Change.replace(new Span(0, tokens.size()), filter.conditions())));
    return new Assumptions.Partitions(
        filter.table(),
        filter.alias(),
        alone.edits().get(0).replacement(tokens.sql()),
        alone.allParameters());
  }

  static Plan of(Tokens tokens, Emitter.Emitted emitted, Assumptions assumptions) {
    return of(tokens, emitted, assumptions, List.of());
  }

  /** The plan that makes these changes, and no other. */
  static Plan of(Tokens tokens, List<Emitter.Share> shares) {
    List<Change> changes = shares.stream().flatMap(share -> share.changes().stream()).toList();
    return of(tokens, new Emitter.Emitted(changes, shares, List.of()), Assumptions.NONE);
  }

  /** {@code alternative} has the changes that give {@link Plan#alternative}. */
  static Plan of(
      Tokens tokens, Emitter.Emitted emitted, Assumptions assumptions, List<Change> alternative) {
    List<Choice> ordered =
        emitted.shares().stream().map(Choice::of).sorted(Choice.IN_TEXT_ORDER).toList();
    List<Change> changes = Editor.inTextOrder(emitted.changes());
    Editor editor = new Editor(tokens, changes);
    List<Integer> parameters = changes.isEmpty() ? List.of() : editor.parameters();
    return new ChosenPlan(
        new Template(
            ordered,
            changes,
            tokens.literalsRead(),
            tokens.hints(),
            tokens.size(),
            parameters,
            assumptions,
            emitted.filters(),
            Editor.inTextOrder(alternative)),
        tokens,
        editor);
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
    return template.parameters();
  }

  @Override
  public Optional<Plan> reuseFor(SqlText sameShape) {
    Tokens tokens = sameShape.tokens();
    if (tokens.size() != template.tokenCount() || !tokens.hints().equals(template.hints())) {
      return Optional.empty();
    }
    for (Map.Entry<Span, String> literal : template.literalsRead().entrySet()) {
      if (!tokens.text(literal.getKey()).equals(literal.getValue())) {
        return Optional.empty();
      }
    }
    return Optional.of(new ChosenPlan(template, tokens, new Editor(tokens, template.changes())));
  }
}
