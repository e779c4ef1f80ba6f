package dev.shardwise.rewriter.catalog;

/**
 * What the planner may ask about a cluster, as one user sees it from the initiator. The planner
 * asks only what a statement needs, so an implementation can load lazily. A plan stays valid for as
 * long as the answers it was given do. What an implementation throws reaches the planner's caller.
 */
public interface Catalog extends SchemaCatalog, PlacementCatalog, StatisticsCatalog {}
