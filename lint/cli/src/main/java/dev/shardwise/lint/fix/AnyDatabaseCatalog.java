package dev.shardwise.lint.fix;

import dev.shardwise.rewriter.catalog.Catalog;
import dev.shardwise.rewriter.catalog.Placement;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.catalog.ViewAccess;

/**
 * What holds in every database that has these tables. Where the rows lie does not, nor does the
 * text of a view, which the server stores with its own database in it.
 */
record AnyDatabaseCatalog(Catalog catalog) implements ForwardingCatalog {
  @Override
  public Placement placement(Table distributed) {
    return new Placement(Placement.Verdict.UNKNOWN, "");
  }

  @Override
  public ViewAccess access(Table view) {
    return ViewAccess.UNKNOWN;
  }
}
