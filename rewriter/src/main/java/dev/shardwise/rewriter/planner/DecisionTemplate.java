package dev.shardwise.rewriter.planner;

import dev.shardwise.rewriter.Decision;
import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.rewriter.edit.Change;
import dev.shardwise.rewriter.edit.Editor;
import dev.shardwise.rewriter.emit.Emitter;
import dev.shardwise.rewriter.rel.Finding;
import dev.shardwise.rewriter.rel.Site;
import dev.shardwise.rewriter.text.Tokens;
import java.util.Comparator;
import java.util.List;

/** A {@link Decision} in terms of tokens, so that it serves every statement of one shape. */
record DecisionTemplate(
    Site site,
    Strategy strategy,
    Rule rule,
    String reason,
    boolean safe,
    boolean wrong,
    Finding.Price price,
    List<Change> changes) {

  /** At one place, what keeps the result right comes before what is for speed. */
  static final Comparator<DecisionTemplate> IN_TEXT_ORDER =
      Comparator.<DecisionTemplate>comparingInt(choice -> choice.site().span().from())
          .thenComparing(choice -> choice.rule() == Rule.LARGE_RIGHT_TABLE)
          .thenComparing(
              choice -> choice.rule().optional() ? choice.rule() : Rule.RIGHT_AS_WRITTEN);

  static DecisionTemplate of(Emitter.Attribution share) {
    Finding finding = share.finding();
    return new DecisionTemplate(
        finding.site(),
        finding.strategy(),
        finding.rule(),
        finding.reason().toString(),
        finding.isSafe(),
        finding.isWrong(),
        finding.price(),
        share.changes());
  }

  Decision decision(Tokens tokens, Editor editor) {
    return new Decision(
        tokens.start(site.span().from()),
        tokens.end(site.span().to() - 1),
        site.subject(),
        strategy,
        rule,
        reason,
        safe,
        price.before(),
        price.after(),
        price.shards(),
        editor.editsFor(changes),
        wrong);
  }
}
