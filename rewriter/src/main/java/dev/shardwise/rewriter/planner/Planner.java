package dev.shardwise.rewriter.planner;

import dev.shardwise.rewriter.Options;
import dev.shardwise.rewriter.Plan;
import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Session;
import dev.shardwise.rewriter.bind.Binder;
import dev.shardwise.rewriter.bind.BoundQuery;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.bind.Text;
import dev.shardwise.rewriter.catalog.Catalog;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.check.Checks;
import dev.shardwise.rewriter.check.PlacementEvidence;
import dev.shardwise.rewriter.check.StoredDefinitions;
import dev.shardwise.rewriter.check.UnknownTables;
import dev.shardwise.rewriter.dialect.Server;
import dev.shardwise.rewriter.dialect.Settings;
import dev.shardwise.rewriter.distribute.Colocation;
import dev.shardwise.rewriter.distribute.Context;
import dev.shardwise.rewriter.distribute.Hint;
import dev.shardwise.rewriter.distribute.Limits;
import dev.shardwise.rewriter.distribute.QueryPlanner;
import dev.shardwise.rewriter.emit.Emitter;
import dev.shardwise.rewriter.optimise.Rules;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.relation.Evidence;
import dev.shardwise.rewriter.relation.Finding;
import dev.shardwise.rewriter.relation.QueryPlan;
import dev.shardwise.rewriter.relation.Site;
import dev.shardwise.rewriter.relation.StatementPlan;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.syntax.Statement;
import dev.shardwise.rewriter.syntax.Tokens;
import dev.shardwise.rewriter.syntax.Unreadable;
import dev.shardwise.rewriter.text.Span;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Takes one statement through the stages: syntax, bind, distribute and optimise, check, emit. */
public final class Planner {
  private final Tokens tokens;
  private final Statement statement;
  private final Catalog catalog;
  private final Text text;
  private final Server server;
  private final Binder binder;
  private final Map<Span, Relation> parts = new LinkedHashMap<>();

  private Planner(Tokens tokens, Catalog catalog, Session session) {
    this.tokens = tokens;
    this.statement = Statement.parse(tokens);
    this.catalog = catalog;
    this.text = new Text(tokens, true, session.database());
    Settings.Inherited inherited =
        new Settings.Inherited(session.settings(), session.changed(), session.fixed());
    this.server = new Server(new Settings(catalog.version(), inherited, tokens, statement));
    this.binder = new Binder(text, catalog, session.temporaryTables(), server);
    for (Expr part : statement.parts()) {
      Relation relation = binder.bind(part);
      if (relation != null) {
        parts.put(part.span(), relation);
      }
    }
  }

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
          new Emitter.Emitted(List.of(), List.of(new Emitter.Share(off, List.of()))),
          Evidence.NONE);
    }
    try {
      Planner planner = new Planner(tokens.notingLiterals(), catalog, session);
      // Read first, so that the plan notes the literals that the limits come from.
      TextLimits limits = TextLimits.of(planner.server.settings());
      Plan plan = planner.plan(options, true);
      return plan.optimised() || !plan.provenTables().isEmpty()
          ? FittedPlan.of(plan, () -> planner.plan(options.withoutOptimisations(), false), limits)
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

  private Plan plan(Options options, boolean mayGuard) {
    Context context = new Context(text, statement, binder.selects(), catalog, options, server);
    StatementPlan plan =
        statement.kind() == Statement.Kind.QUERY
            ? query(
                context, Objects.requireNonNull(parts.values().iterator().next().query()), mayGuard)
            : stored(context);
    if (context.hint() == Hint.MISTYPED) {
      plan = plan.noting(Finding.note(Site.STATEMENT, Rule.BAD_HINT, Phrase.HINT_USAGE.of()));
    }
    return ChosenPlan.of(tokens, Emitter.emit(plan, server.settings()), plan.evidence());
  }

  private static StatementPlan query(Context context, BoundQuery query, boolean mayGuard) {
    return query(context, query, mayGuard, new HashMap<>());
  }

  /** Each round takes at least one table out of colocation. */
  private static StatementPlan query(
      Context context, BoundQuery query, boolean mayGuard, Map<TableName, Reason> unproven) {
    Colocation colocation = new Colocation(context, unproven);
    Limits limits = new Limits(context);
    QueryPlan root =
        new QueryPlanner(context, colocation, limits, new Rules(context, colocation, limits))
            .plan(query);
    return PlacementEvidence.of(context, colocation, root, mayGuard)
        .fold(
            evidence -> Checks.of(context, colocation, limits, root).with(evidence),
            refused -> {
              unproven.putAll(refused);
              return query(context, query, mayGuard, unproven);
            });
  }

  private StatementPlan stored(Context context) {
    List<Finding> findings = new ArrayList<>();
    parts.forEach(
        (span, relation) -> {
          BoundQuery query = relation.query();
          if (statement.kind() == Statement.Kind.VIEW && query != null) {
            StatementPlan asQuery = StatementPlan.of(query(context, query, true).root(), List.of());
            List<Emitter.Share> shares = Emitter.emit(asQuery, server.settings()).shares();
            findings.addAll(
                StoredDefinitions.ofView(shares.stream().map(Emitter.Share::finding).toList()));
          } else if (statement.kind() == Statement.Kind.MATERIALIZED_VIEW && query != null) {
            findings.addAll(StoredDefinitions.ofMaterializedView(query));
          } else {
            findings.addAll(StoredDefinitions.ofMutation(span, relation));
          }
        });
    findings.addAll(UnknownTables.check(context));
    return StatementPlan.of(null, findings);
  }
}
