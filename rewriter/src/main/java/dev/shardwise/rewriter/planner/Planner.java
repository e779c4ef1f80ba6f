package dev.shardwise.rewriter.planner;

import dev.shardwise.rewriter.Decision;
import dev.shardwise.rewriter.Options;
import dev.shardwise.rewriter.Plan;
import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Session;
import dev.shardwise.rewriter.catalog.Catalog;
import dev.shardwise.rewriter.distribute.Hint;
import dev.shardwise.rewriter.emit.Emitter;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.relation.Finding;
import dev.shardwise.rewriter.relation.Site;
import dev.shardwise.rewriter.restate.Mends;
import dev.shardwise.rewriter.syntax.Tokens;
import dev.shardwise.rewriter.syntax.Unreadable;
import java.util.List;

/**
 * Takes one statement through the stages: syntax, bind, distribute and optimise, check, restate,
 * emit.
 */
public final class Planner {
  private Planner() {}

  public static Plan untouched(String sql) {
    return new UnreadPlan(sql, List.of());
  }

  public static Plan tooLong(String sql, int limit) {
    return UnreadPlan.unparsed(sql, 0, 0, "it is longer than " + limit + " characters");
  }

  public static Plan plan(Tokens tokens, Catalog catalog, Session session, Options options) {
    if (Hint.in(tokens) == Hint.OFF) {
      Finding off = Finding.note(Site.STATEMENT, Rule.SWITCHED_OFF, Phrase.SWITCHED_OFF.of());
      return ChosenPlan.of(tokens, List.of(new Emitter.Share(off, List.of())));
    }
    try {
      return read(tokens.notingLiterals(), catalog, session, options);
    } catch (Unreadable e) {
      return UnreadPlan.unparsed(
          tokens.sql(),
          tokens.start(e.token()),
          tokens.end(e.token()),
          String.valueOf(e.getMessage()));
    } catch (StackOverflowError e) {
      // The limits fit a thread of the usual size, but the caller's may be small or nearly full.
      return UnreadPlan.unparsed(tokens.sql(), 0, 0, "it nests too deep for this thread's stack");
    }
  }

  private static Plan read(Tokens tokens, Catalog catalog, Session session, Options options) {
    BoundStatement bound = new BoundStatement(tokens, catalog, session);
    if (!bound.isQuery()) {
      return bound.stored(options);
    }
    // Read first, so that the plan notes the literals that the limits come from.
    TextLimits limits = TextLimits.of(bound.settings());
    Draft draft = bound.plan(bound.context(options));
    // Each mend does away with its own cause, so this ends.
    boolean wrong = draft.isWrong();
    List<Emitter.Share> mends = new Mends(draft.context()).all(wrong);
    if (!mends.isEmpty()) {
      Plan mending = ChosenPlan.of(tokens, mends);
      Tokens mended = Tokens.of(mending.sql()).notingLiterals();
      List<Decision> faults =
          wrong ? draft.emit().decisions().stream().filter(Decision::wrong).toList() : List.of();
      return new RestatedPlan(
          tokens.sql(), mending, read(mended, catalog, session, options), faults);
    }
    Plan plan = new Restating(catalog, session, limits).best(draft);
    return plan.optimised()
        ? FittedPlan.of(
            plan, () -> bound.plan(bound.context(options.withoutOptimisations())).emit(), limits)
        : plan;
  }
}
