package dev.shardwise.it.differential;

import dev.shardwise.driver.catalog.LiveCatalog;
import dev.shardwise.lint.live.CheckingCatalog;
import dev.shardwise.rewriter.Options;
import dev.shardwise.rewriter.Plan;
import dev.shardwise.rewriter.Rewriter;
import dev.shardwise.rewriter.catalog.Catalog;
import java.sql.SQLException;
import java.util.Properties;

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

  /** Each placement check is awaited. */
  Plan checked(Generated query, Options options) {
    return new Rewriter(options)
        .plan(query.sql(), checking, query.session(catalog.session().settings()));
  }

  Plan of(Generated query, WeakenedPlanner planner) {
    return planner.plan(
        options(true), query.sql(), catalog, query.session(catalog.session().settings()));
  }

  static Options options(boolean forced) {
    return forced ? Options.DEFAULTS.withSmallTableRows(0) : Options.DEFAULTS;
  }

  @Override
  public void close() {
    catalog.close();
  }
}
