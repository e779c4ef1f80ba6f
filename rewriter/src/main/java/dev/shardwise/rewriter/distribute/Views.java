package dev.shardwise.rewriter.distribute;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Severity;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.bind.ViewParameter;
import dev.shardwise.rewriter.bind.WithItem;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.rel.Finding;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Site;
import dev.shardwise.rewriter.rel.Summary;
import dev.shardwise.rewriter.text.TokenKind;
import dev.shardwise.rewriter.text.Tokens;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Opens a view whose definition must change, or says why it cannot be opened. */
final class Views {
  private Views() {}

  static Rel.Source of(Context context, Rel.Derived view) {
    Summary inside = view.subplan().summary();
    Reason against = inside.edits() ? againstOpening(context, view) : null;
    if (inside.edits() && against == null) {
      return view.as(
          context.hasCorrelation() ? Rel.Derived.Form.VIEW_FUNCTION : Rel.Derived.Form.IN_BRACKETS);
    }
    List<Finding> findings =
        inside.edits() || !inside.safe() ? view.subplan().findings() : List.of();
    return new Rel.Derived(
        view.ref(),
        view.subplan(),
        view.form(),
        findings.stream()
            .filter(Finding::isProblem)
            .map(finding -> problem(view, finding, finding.isSafe() ? against : null))
            .distinct()
            .toList());
  }

  private static Finding problem(Rel.Derived view, Finding inside, @Nullable Reason against) {
    Site site = view.site();
    Rule rule = inside.rule();
    Reason reason = Phrase.VIEW_NEEDS_CHANGE.of(view.label(), inside.site().subject(), rule.id());
    if (against != null) {
      reason = Phrase.VIEW_NOT_OPENED.of(reason, against);
    }
    return rule == Rule.HIDDEN_FAN_OUT && !inside.wrongAsWritten()
        ? Finding.note(site, rule, reason)
        : Finding.doubt(site, rule.severity() == Severity.ERROR ? Rule.NO_SAFE_PLAN : rule, reason)
            .wrongAsWritten(inside.wrongAsWritten());
  }

  /** The name of an alias of WITH, outside these tokens, that is also a word in them; or null. */
  private static @Nullable String aliasNamedIn(Context context, Tokens definition) {
    Set<String> words =
        IntStream.range(0, definition.size())
            .filter(at -> definition.kind(at).isName())
            .mapToObj(definition::value)
            .collect(Collectors.toSet());
    return context
        .bound()
        .withItems()
        .filter(alias -> alias.value() != null && !alias.text().tokens().equals(definition))
        .map(WithItem::name)
        .filter(words::contains)
        .findFirst()
        .orElse(null);
  }

  static @Nullable Reason againstOpening(Context context, Rel.Derived read) {
    Relation.View view = (Relation.View) read.subject().relation();
    Tokens tokens = view.query().text().tokens();
    boolean allGiven =
        IntStream.range(0, tokens.size())
            .filter(at -> tokens.kind(at) == TokenKind.SERVER_PARAMETER)
            .allMatch(at -> view.arguments().containsKey(ViewParameter.at(tokens, at).name()));
    if (!allGiven || (!view.arguments().isEmpty() && context.statement().hasTernary())) {
      return Phrase.VIEW_PARAMETER_UNSEEN.of();
    }
    String captured =
        context.server().nameRules().withIsScoped() ? null : aliasNamedIn(context, tokens);
    if (captured != null) {
      return Phrase.ALIAS_REACHES_VIEW.of(captured);
    }
    if (context.server().filtersTables()) {
      return Phrase.FILTER_MISSES_VIEW.of();
    }
    if (context.selects().stream()
        .flatMap(select -> select.inputs().stream())
        .anyMatch(
            input ->
                input.relation().equals(view)
                    && (input.source().isFinal() || input.source().sampled()))) {
      return Phrase.VIEW_HAS_MODIFIER.of();
    }
    return switch (context.catalog().access(view.table())) {
      case SAME -> null;
      case OTHER_RIGHTS -> Phrase.VIEW_HAS_OTHER_RIGHTS.of();
      case ROW_POLICY -> Phrase.VIEW_HAS_ROW_POLICY.of();
      case NOT_GRANTED -> Phrase.VIEW_NOT_GRANTED.of();
      case UNKNOWN -> Phrase.VIEW_ACCESS_UNKNOWN.of();
    };
  }
}
