package dev.shardwise.rewriter.catalog;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which nodes hold which rows. */
public interface PlacementCatalog {
  /**
   * Whether every row of a Distributed table is on the shard that its key names. Asked last, when
   * nothing else stands in the way of colocation, and only for a deterministic key.
   */
  Placement placement(Table distributed);

  /**
   * The same, for advice that changes no plan: a driver neither starts a check nor waits for one.
   */
  Placement knownPlacement(Table distributed);

  /**
   * Whether a plan may colocate only with a {@link #proof}. Whoever sends such a plan must then
   * validate its {@code assumptions}.
   */
  boolean provesPlacement();

  /** Asked in place of {@link #placement}, where the catalog {@link #provesPlacement}. */
  PlacementProof proof(Table distributed);

  /**
   * Which nodes of a cluster have a table or view that is not Distributed.
   *
   * @param through a Distributed table over that cluster which the statement reads, if any: a way
   *     to reach the shards that needs no further grant
   */
  Presence presence(TableName table, String cluster, @Nullable Table through);

  /**
   * For a table that is on {@link Presence#EVERY_NODE}, the columns in which its copies differ, as
   * each node filled them from its own clock.
   */
  Set<String> clockColumns(TableName table, String cluster, @Nullable Table through);

  /**
   * Looks for a row which shows that equal keys lie on different shards. Asked only where the text
   * counts on their lying together, and no sharding key vouches for that.
   *
   * @param left of a Distributed table
   * @param right of a Distributed table, or of one that each of the left's shards has
   */
  Locality locality(Keys left, Keys right);
}
