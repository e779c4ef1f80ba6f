package dev.shardwise.rewriter.planner;

import dev.shardwise.rewriter.Options;
import dev.shardwise.rewriter.Plan;
import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Session;
import dev.shardwise.rewriter.bind.Binder;
import dev.shardwise.rewriter.bind.BoundQuery;
import dev.shardwise.rewriter.bind.Text;
import dev.shardwise.rewriter.catalog.Catalog;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.check.Checks;
import dev.shardwise.rewriter.check.DataAssumptions;
import dev.shardwise.rewriter.cost.Estimates;
import dev.shardwise.rewriter.cost.Pricing;
import dev.shardwise.rewriter.dialect.Server;
import dev.shardwise.rewriter.dialect.Settings;
import dev.shardwise.rewriter.distribute.Colocation;
import dev.shardwise.rewriter.distribute.Context;
import dev.shardwise.rewriter.distribute.Hint;
import dev.shardwise.rewriter.distribute.Limits;
import dev.shardwise.rewriter.distribute.QueryPlanner;
import dev.shardwise.rewriter.optimise.Rules;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.relation.Finding;
import dev.shardwise.rewriter.relation.QueryPlan;
import dev.shardwise.rewriter.relation.Site;
import dev.shardwise.rewriter.relation.StatementPlan;
import dev.shardwise.rewriter.syntax.Statement;
import dev.shardwise.rewriter.syntax.Tokens;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One text, parsed and bound, and ready to be planned under any options. */
final class BoundStatement {
  private final Statement statement;
  private final Catalog catalog;
  private final Text text;
  private final Server server;
  private final Binder binder;
  private final List<BoundQuery> parts = new ArrayList<>(1);

  BoundStatement(Tokens tokens, Catalog catalog, Session session) {
    this.statement = Statement.parse(tokens);
    this.catalog = catalog;
    this.text = new Text(tokens, true, session.database());
    Settings.Inherited inherited =
        new Settings.Inherited(session.settings(), session.changed(), session.fixed());
    this.server = new Server(new Settings(catalog.version(), inherited, tokens, statement));
    this.binder = new Binder(text, catalog, session.temporaryTables(), server);
    statement.parts().forEach(part -> parts.add(binder.bind(part)));
  }

  Settings settings() {
    return server.settings();
  }

  Context context(Options options) {
    return new Context(text, statement, binder.selects(), catalog, options, server);
  }

  boolean isQuery() {
    return statement.kind() == Statement.Kind.QUERY;
  }

  /** For any other statement. What a refreshable view stores must be right wherever rows lie. */
  Plan stored(Options options) {
    Options lasting = options.withoutOptimisations().withColocate(Options.Colocate.OFF);
    boolean refreshes = statement.kind() == Statement.Kind.REFRESHABLE_VIEW;
    return new StoredStatement(context(options), parts)
        .plan(() -> plan(context(refreshes ? lasting : options)).plan());
  }

  Draft plan(Context context) {
    Estimates estimates = new Estimates(context);
    StatementPlan plan = query(context, estimates, new HashMap<>());
    if (context.hint() == Hint.MISTYPED) {
      plan = plan.noting(Finding.note(Site.STATEMENT, Rule.BAD_HINT, Phrase.HINT_USAGE.of()));
    }
    return new Draft(context, estimates, plan);
  }

  /** Each round takes at least one table out of colocation. */
  private StatementPlan query(
      Context context, Estimates estimates, Map<TableName, Reason> unproven) {
    Colocation colocation = new Colocation(context, unproven);
    Limits limits = new Limits(context);
    Rules rules =
        new Rules(context, estimates, new Pricing(context, estimates), colocation, limits);
    QueryPlan root = new QueryPlanner(context, colocation, limits, rules).plan(parts.get(0));
    StatementPlan checked = Checks.of(context, colocation, limits, root);
    return DataAssumptions.of(context, colocation, root)
        .fold(
            checked::with,
            refused -> {
              unproven.putAll(refused);
              return query(context, estimates, unproven);
            });
  }
}
