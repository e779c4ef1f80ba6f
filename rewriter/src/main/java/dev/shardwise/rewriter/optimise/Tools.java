package dev.shardwise.rewriter.optimise;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.cost.Estimates;
import dev.shardwise.rewriter.cost.Pricing;
import dev.shardwise.rewriter.dialect.Setting;
import dev.shardwise.rewriter.distribute.Context;
import dev.shardwise.rewriter.distribute.Limits;
import dev.shardwise.rewriter.distribute.ShardSkipping;
import dev.shardwise.rewriter.distribute.Sizes;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.relation.Exchange;
import dev.shardwise.rewriter.relation.Finding;
import dev.shardwise.rewriter.relation.Side;
import dev.shardwise.rewriter.relation.Site;
import java.util.List;
import java.util.Locale;

/** What the rules may ask. */
record Tools(
    Context context,
    Sizes sizes,
    Estimates estimates,
    Pricing pricing,
    Limits limits,
    ShardSkipping skipping) {
  /** How much deeper optimisations can nest subqueries. */
  private static final int LEVELS_ADDED = 6;

  /** A table filter follows names and aliases, which an optimisation repeats. */
  boolean mayOptimise(BoundSelect select) {
    return select.text().own()
        && !context.server().filtersTables()
        && select.text().tokens().depth() + LEVELS_ADDED
            <= context.settings().limit(Setting.MAX_SUBQUERY_DEPTH);
  }

  /** A doubt, if that is more rows than the user allows a broadcast. */
  List<Finding> checkBroadcast(Site site, double rows) {
    return checkSize(site, rows, Rule.LARGE_BROADCAST, Phrase.BROADCAST_TOO_LARGE);
  }

  /** The same for a side of a join, of which only a table over the limit needs an estimate. */
  List<Finding> checkTravel(Site site, BoundSelect select, Side side) {
    Relation table = side.input().relation();
    double rows =
        table.query() == null && sizes.rows(table) > context.options().maxBroadcastRows()
            ? pricing.rows(select, side)
            : 0;
    return side.exchange() == Exchange.BROADCAST
        ? checkBroadcast(site, rows)
        : checkSize(site, rows, Rule.LARGE_GATHER, Phrase.GATHER_TOO_LARGE);
  }

  private List<Finding> checkSize(Site site, double rows, Rule rule, Phrase phrase) {
    long limit = context.options().maxBroadcastRows();
    if (!context.allows(rule) || !(rows > limit)) {
      return List.of();
    }
    Reason reason =
        phrase.of(
            String.format(Locale.ROOT, "%,.0f", rows), String.format(Locale.ROOT, "%,d", limit));
    return List.of(Finding.doubt(site, rule, reason));
  }
}
