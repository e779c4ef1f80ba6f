package dev.shardwise.it.differential;

import dev.shardwise.driver.catalog.LiveCatalog;
import dev.shardwise.rewriter.Options;
import dev.shardwise.rewriter.Plan;
import dev.shardwise.rewriter.Session;
import dev.shardwise.rewriter.plan.Planner;
import dev.shardwise.rewriter.plan.Safeguard;
import dev.shardwise.rewriter.syntax.Tokens;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.Set;

/** Plans generated queries in memory, over the fixture's live catalog. */
final class Plans implements AutoCloseable {
  private final LiveCatalog catalog;

  Plans(String server) throws SQLException {
    catalog = LiveCatalog.open("jdbc:clickhouse://" + server + "/school", new Properties());
  }

  Plan of(Generated query, boolean forced, Set<Safeguard> without) {
    Map<String, String> settings = new HashMap<>(catalog.session().settings());
    if (query.settings().containsKey("compatibility")) {
      // The planner knows the defaults of each version.
      settings.clear();
    }
    settings.putAll(query.settings());
    Options options = forced ? Options.DEFAULTS.withSmallTableRows(0) : Options.DEFAULTS;
    Session session = new Session("school", settings, Set.of());
    return Planner.plan(Tokens.of(query.sql()), catalog, session, options, without);
  }

  @Override
  public void close() {
    catalog.close();
  }
}
