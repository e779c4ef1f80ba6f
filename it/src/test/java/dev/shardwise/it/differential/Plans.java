package dev.shardwise.it.differential;

import dev.shardwise.driver.catalog.LiveCatalog;
import dev.shardwise.lint.live.CheckingCatalog;
import dev.shardwise.rewriter.Decision;
import dev.shardwise.rewriter.Options;
import dev.shardwise.rewriter.Plan;
import dev.shardwise.rewriter.Rewriter;
import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.catalog.Catalog;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Plans generated queries in memory, over the fixture's live catalog. */
final class Plans implements AutoCloseable {
  private final LiveCatalog catalog;
  private final Catalog checking;

  Plans(String server) throws SQLException {
    catalog =
        LiveCatalog.open(
            "jdbc:clickhouse://"
                + server
                + "/school?shardwise.catalog_refresh=24h&shardwise.verify_interval=24h",
            new Properties());
    checking = new CheckingCatalog(catalog);
  }

  Plan of(Generated query, boolean forced) {
    return new Rewriter(options(forced))
        .plan(query.sql(), catalog, query.session(catalog.session().settings()));
  }

  /** With every SELECT that can be written by the unparser. Each placement check is awaited. */
  Plan unparsed(Generated query, boolean forced) {
    return new Rewriter(options(forced).withOutput(Options.Output.UNPARSED))
        .plan(query.sql(), checking, query.session(catalog.session().settings()));
  }

  Plan of(Generated query, WeakenedPlanner planner) {
    return planner.plan(
        options(true), query.sql(), catalog, query.session(catalog.session().settings()));
  }

  /** For each optimisation, how many of those queries it changes when it is forced. */
  Map<Rule, Long> changedBy(Stream<Generated> queries) {
    return queries
        .flatMap(
            query ->
                of(query, true).decisions().stream()
                    .filter(decision -> decision.rule().optional() && !decision.edits().isEmpty())
                    .map(Decision::rule)
                    .distinct())
        .collect(Collectors.groupingBy(rule -> rule, TreeMap::new, Collectors.counting()));
  }

  private static Options options(boolean forced) {
    return forced ? Options.DEFAULTS.withSmallTableRows(0) : Options.DEFAULTS;
  }

  @Override
  public void close() {
    catalog.close();
  }
}
