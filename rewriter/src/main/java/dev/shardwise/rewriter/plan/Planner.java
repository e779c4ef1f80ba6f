package dev.shardwise.rewriter.plan;

import dev.shardwise.rewriter.Options;
import dev.shardwise.rewriter.Plan;
import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Session;
import dev.shardwise.rewriter.catalog.Catalog;
import dev.shardwise.rewriter.scope.Binder;
import dev.shardwise.rewriter.scope.Relation;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.syntax.Span;
import dev.shardwise.rewriter.syntax.Statement;
import dev.shardwise.rewriter.syntax.Tokens;
import dev.shardwise.rewriter.syntax.Unreadable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Takes one statement through the stages: syntax, scope, plan and edit. */
public final class Planner {
  private static final Site STATEMENT = new Site(Span.of(0), "statement");

  private Planner() {}

  public static Plan untouched(String sql) {
    return new UnreadPlan(sql, List.of());
  }

  public static Plan tooLong(String sql, int limit) {
    return UnreadPlan.unparsed(sql, 0, 0, "it is longer than " + limit + " characters");
  }

  /** {@code without} is empty, except in the test that shows each safeguard to be needed. */
  public static Plan plan(
      Tokens tokens, Catalog catalog, Session session, Options options, Set<Safeguard> without) {
    Hint hint = Hint.in(tokens);
    if (hint == Hint.OFF) {
      Choice off = Choice.note(STATEMENT, Rule.SWITCHED_OFF, "A comment switches Shardwise off.");
      return ChosenPlan.of(tokens, List.of(off), List.of());
    }
    try {
      return plan(tokens, Statement.parse(tokens), catalog, session, options, without, hint);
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

  private static Plan plan(
      Tokens tokens,
      Statement statement,
      Catalog catalog,
      Session session,
      Options options,
      Set<Safeguard> without,
      Hint hint) {
    Server server = new Server(catalog, session, tokens, statement);
    Binder.Dialect dialect =
        new Binder.Dialect(
            server.newAnalyzer(),
            !without.contains(Safeguard.ALIASES_SHADOW),
            !without.contains(Safeguard.CTES_SHADOW));
    Binder binder =
        new Binder(tokens, catalog, session.database(), session.temporaryTables(), dialect);
    List<StoredDefinitions.Part> parts = new ArrayList<>();
    for (Expr part : statement.parts()) {
      Relation relation = binder.bind(part);
      if (relation != null) {
        parts.add(new StoredDefinitions.Part(part.span(), relation));
      }
    }
    Context context =
        new Context(tokens, statement, binder.blocks(), catalog, options, server, hint, without);
    Outcome outcome = new Outcome();
    if (statement.kind() == Statement.Kind.QUERY) {
      outcome.add(new QueryPlanner(context).statement(parts.get(0).relation()));
      RepeatedSubqueries.cure(context, outcome);
    } else {
      StoredDefinitions.check(context, parts, outcome);
    }
    UnknownTables.report(context, outcome);
    if (hint == Hint.MISTYPED) {
      outcome.add(Choice.note(STATEMENT, Rule.BAD_HINT, Hint.USAGE));
    }
    List<Span> literalsRead = new ArrayList<>(binder.literalsRead());
    literalsRead.addAll(server.literalsRead());
    return ChosenPlan.of(tokens, outcome.choices(), literalsRead);
  }
}
