package dev.shardwise.lint.fix;

import dev.shardwise.rewriter.catalog.Catalog;
import dev.shardwise.rewriter.catalog.Placement;
import dev.shardwise.rewriter.catalog.Table;

/** Source outlives a check, so a fix may not count on rows that were in place today. */
record UncheckedCatalog(Catalog catalog) implements ForwardingCatalog {

  @Override
  public Placement placement(Table distributed) {
    Placement today = catalog.placement(distributed);
    return today.verdict() == Placement.Verdict.VERIFIED
        ? new Placement(Placement.Verdict.UNKNOWN, "")
        : today;
  }
}
