package dev.shardwise.lint.live;

import dev.shardwise.lint.fix.ForwardingCatalog;
import dev.shardwise.rewriter.catalog.Catalog;
import dev.shardwise.rewriter.catalog.Placement;
import dev.shardwise.rewriter.catalog.Table;

/**
 * A catalog that checks placement for mere advice too, so that no finding depends on what ran
 * first.
 */
public record CheckingCatalog(Catalog catalog) implements ForwardingCatalog {
  @Override
  public Placement knownPlacement(Table distributed) {
    return catalog.placement(distributed);
  }
}
