package dev.shardwise.rewriter.plan;

import dev.shardwise.rewriter.Options;
import dev.shardwise.rewriter.Plan;
import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Session;
import dev.shardwise.rewriter.catalog.Catalog;
import dev.shardwise.rewriter.scope.Binder;
import dev.shardwise.rewriter.scope.Relation;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.syntax.Statement;
import dev.shardwise.rewriter.syntax.Tokens;
import dev.shardwise.rewriter.syntax.Unreadable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** Takes one statement through the stages: syntax, scope, plan and edit. */
public final class Planner {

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
      Choice off =
          Choice.note(Site.STATEMENT, Rule.SWITCHED_OFF, "A comment switches Shardwise off.");
      return ChosenPlan.of(tokens, List.of(off));
    }
    try {
      Tokens noted = tokens.notingLiterals();
      Statement statement = Statement.parse(noted);
      Server server = new Server(catalog, session, noted, statement);
      Function<Options, Plan> planning =
          chosen -> plan(noted, statement, catalog, session, server, chosen, without, hint);
      TextLimits limits = TextLimits.of(server.settings);
      Plan plan = planning.apply(options);
      return plan.optimised()
          ? FittedPlan.of(plan, () -> planning.apply(options.withoutOptimisations()), limits)
          : plan;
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
      Server server,
      Options options,
      Set<Safeguard> without,
      Hint hint) {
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
        new Context(
            tokens,
            statement,
            binder.blocks(),
            session.database(),
            catalog,
            options,
            server,
            hint,
            without);
    Outcome outcome = new Outcome();
    if (statement.kind() == Statement.Kind.QUERY) {
      QueryPlanner planner = new QueryPlanner(context);
      outcome.add(planner.statement(parts.get(0).relation()));
      RepeatedSubqueries.cure(context, outcome);
      KeyedClusters.cure(context, outcome);
      KnownFaults.report(context, outcome);
      StatementSettings.check(context, outcome);
      new ShardSkipping(planner).checkPlacement(outcome);
      new FinalAcrossShards(planner).report(outcome);
    } else {
      StoredDefinitions.check(context, parts, outcome);
    }
    UnknownTables.report(context, outcome);
    if (hint == Hint.MISTYPED) {
      outcome.add(Choice.note(Site.STATEMENT, Rule.BAD_HINT, Hint.USAGE));
    }
    return ChosenPlan.of(tokens, outcome.choices());
  }
}
