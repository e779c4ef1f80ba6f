package dev.shardwise.driver.planning;

/**
 * The counters of one server and user, under {@code dev.shardwise:type=Statistics} for as long as a
 * connection is open. In warn mode, plans count as if they had been applied.
 */
public interface StatisticsMXBean {
  /** Statements that were executed, or refused. */
  long getStatements();

  /** Statements whose plan changes the text. */
  long getRewritten();

  /** INs and JOINs that were colocated. */
  long getColocated();

  /** INs and JOINs that were shuffled. */
  long getShuffled();

  /** INs and JOINs that were broadcast. */
  long getBroadcast();

  /** JOINs that were gathered. */
  long getGathered();

  /** Statements that cannot be shown to be right: those that strict mode refuses. */
  long getUnsafe();

  /** Statements without a plan, because the catalog or the planner failed. */
  long getFaults();

  /** Reads that were sent a second time, after the server rejected their first plan. */
  long getRetries();

  /** Plans found by their text. */
  long getTextHits();

  /** Plans found by their shape. */
  long getShapeHits();

  /** Plans made anew. */
  long getPlansMade();

  /** The estimated size of the plan cache. */
  long getPlanCacheBytes();

  /** Queries that Shardwise sent for itself. */
  long getLookups();

  /** Placement checks that were started. */
  long getPlacementChecks();

  /** Validations that have run, each for all the statements that waited. */
  long getValidations();
}
