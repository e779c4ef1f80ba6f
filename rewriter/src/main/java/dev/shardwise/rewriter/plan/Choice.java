package dev.shardwise.rewriter.plan;

import dev.shardwise.rewriter.Cost;
import dev.shardwise.rewriter.Decision;
import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.rewriter.edit.Change;
import dev.shardwise.rewriter.edit.Editor;
import dev.shardwise.rewriter.syntax.Tokens;
import java.util.List;

/** A {@link Decision} in terms of tokens, so that it serves every statement of one shape. */
record Choice(
    Site site,
    Strategy strategy,
    Rule rule,
    String reason,
    boolean safe,
    Price price,
    List<Change> changes) {
  /** The partial queries as written and as planned, on that many shards. */
  record Price(Cost before, Cost after, int shards) {
    static final Price NONE = new Price(Cost.ZERO, Cost.ZERO, 0);
  }

  static Choice of(Site site, Strategy strategy, Rule rule, String reason, List<Change> changes) {
    return new Choice(site, strategy, rule, reason, true, Price.NONE, changes);
  }

  /** Changes nothing, and casts no doubt on the result. */
  static Choice note(Site site, Rule rule, String reason) {
    return of(site, Strategy.KEEP, rule, reason, List.of());
  }

  static Choice keep(Site site, String reason) {
    return note(site, Rule.RIGHT_AS_WRITTEN, reason);
  }

  /** Changes nothing, and the result cannot be shown to be right. */
  static Choice doubt(Site site, Rule rule, String reason) {
    return new Choice(site, Strategy.KEEP, rule, reason, false, Price.NONE, List.of());
  }

  Choice priced(Price newPrice) {
    return new Choice(site, strategy, rule, reason, safe, newPrice, changes);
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
        editor.editsFor(changes));
  }
}
