package dev.shardwise.rewriter.planner;

import dev.shardwise.rewriter.Assumptions;
import dev.shardwise.rewriter.Estimate;
import dev.shardwise.rewriter.KeyMatch;
import dev.shardwise.rewriter.Options;
import dev.shardwise.rewriter.Plan;
import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Session;
import dev.shardwise.rewriter.catalog.Catalog;
import dev.shardwise.rewriter.context.BoundStatement;
import dev.shardwise.rewriter.context.Hint;
import dev.shardwise.rewriter.emit.Emitter;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.rel.Finding;
import dev.shardwise.rewriter.rel.Site;
import dev.shardwise.rewriter.syntax.Statement;
import dev.shardwise.rewriter.syntax.Unreadable;
import dev.shardwise.rewriter.text.Tokens;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Takes one statement through the stages: syntax, bind, translate, recast, distribute and optimise,
 * check, emit.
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
      return ChosenPlan.of(
          tokens,
          new Emitter.Emitted(
              List.of(), List.of(new Emitter.Attribution(off, List.of())), List.of()),
          Assumptions.NONE,
          List.of());
    }
    try {
      BoundStatement bound = new BoundStatement(tokens.notingLiterals(), catalog, session);
      return bound.syntax().kind() == Statement.Kind.QUERY
          ? new Drafts(bound, options).plan()
          : new StoredStatement(bound.context(options)).plan();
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

  /** Empty for a statement that gets no plan of a query. */
  public static List<String> tree(
      Tokens tokens, Catalog catalog, Session session, Options options) {
    return ofQuery(tokens, catalog, session, bound -> new Drafts(bound, options).tree())
        .orElse(List.of());
  }

  public static Optional<Estimate> estimate(
      Tokens tokens, Catalog catalog, Session session, Options options) {
    return ofQuery(tokens, catalog, session, bound -> new Drafts(bound, options).estimate());
  }

  public static List<KeyMatch> matches(
      Tokens tokens, Catalog catalog, Session session, Options options) {
    return ofQuery(tokens, catalog, session, bound -> KeyMatches.of(bound.context(options)))
        .orElse(List.of());
  }

  private static <T> Optional<T> ofQuery(
      Tokens tokens, Catalog catalog, Session session, Function<BoundStatement, T> question) {
    try {
      return Hint.in(tokens) == Hint.OFF
          ? Optional.empty()
          : Optional.of(new BoundStatement(tokens.notingLiterals(), catalog, session))
              .filter(bound -> bound.syntax().kind() == Statement.Kind.QUERY)
              .map(question);
    } catch (Unreadable | StackOverflowError e) {
      return Optional.empty();
    }
  }
}
