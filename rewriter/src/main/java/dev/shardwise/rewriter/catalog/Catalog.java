package dev.shardwise.rewriter.catalog;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the planner may ask about a cluster, as one user sees it from the initiator. The planner
 * asks only what a statement needs, so an implementation can load lazily. A plan stays valid for as
 * long as the answers it was given do. What an implementation throws reaches the planner's caller.
 */
public interface Catalog {
  ServerVersion version();

  /** Empty when there is no such table, or the user cannot see it. */
  Optional<Table> table(TableName name);

  /**
   * The lambda that defines a user's SQL function, such as {@code x -> x + 1} or {@code (x, y) -> x
   * + y}. Empty when there is no such function. Asked for each name that is not known to be built
   * in, so it should be cheap.
   *
   * <p>A server shows {@code '[HIDDEN]'} in place of secret arguments, as of {@code encrypt}. A
   * text that holds that literal is not the whole definition, and must not be written into a query.
   */
  default Optional<String> sqlFunction(String name) {
    return Optional.empty();
  }

  /**
   * Whether this user, running the view's definition written into a query, would have the same
   * rights and get the same rows as through the view.
   */
  default ViewAccess access(Table view) {
    return ViewAccess.UNKNOWN;
  }

  /** The expression of an ALIAS column, as SQL. Empty for other columns, and when unknown. */
  default Optional<String> aliasExpression(Table table, String column) {
    return Optional.empty();
  }

  /** The tables of a database. Asked only to see into a Merge table. */
  List<Table> tables(String database);

  /** The Distributed tables, of any database, whose local table this is. */
  List<Table> distributedOver(TableName local);

  /** Empty when the cluster is unknown, or the user may not read {@code system.clusters}. */
  Optional<Cluster> cluster(String name);

  /** The cluster name with its macros expanded, as far as they are known. */
  default String expandMacros(String clusterName) {
    return clusterName;
  }

  /**
   * Whether every row of a Distributed table is on the shard that its key names. Asked last, when
   * nothing else stands in the way of colocation, and only for a deterministic key.
   */
  Placement placement(Table distributed);

  /**
   * The same, for advice that changes no plan: a driver neither starts a check nor waits for one.
   */
  default Placement knownPlacement(Table distributed) {
    return placement(distributed);
  }

  /**
   * Whether a plan may colocate only with a {@link #proof}. Whoever sends such a plan must then see
   * to its {@code provenTables} and {@code tablesToCheckFirst}.
   */
  default boolean provesPlacement() {
    return false;
  }

  /** Asked in place of {@link #placement}, where the catalog {@link #provesPlacement}. */
  default PlacementProof proof(Table distributed) {
    return PlacementProof.none(new Placement(Placement.Verdict.UNKNOWN, ""));
  }

  /** For tables that have a {@link #proof}. */
  default IdentityTests identityTests(List<Table> distributed) {
    return new IdentityTests("1", List.of());
  }

  /**
   * Which nodes of a cluster have a table or view that is not Distributed.
   *
   * @param through a Distributed table over that cluster which the statement reads, if any: a way
   *     to reach the shards that needs no further grant
   */
  Presence presence(TableName table, String cluster, @Nullable Table through);

  /**
   * Looks for a row which shows that equal keys lie on different shards. Asked only where the text
   * counts on their lying together, and no sharding key vouches for that.
   *
   * @param left of a Distributed table
   * @param right of a Distributed table, or of one that each of the left's shards has
   */
  default Locality locality(Keys left, Keys right) {
    return Locality.UNKNOWN;
  }

  /**
   * For a ReplacingMergeTree, the column of its version, and then any that marks a row as deleted.
   * Empty when there is no version, or it is not known.
   */
  default List<String> versionColumns(Table table) {
    return List.of();
  }

  /** Empty when unknown. Sizes only choose among plans that are right, so they may be stale. */
  Optional<TableSize> size(Table table);

  /**
   * Those of the columns that are known. Asked only where a large table leaves a choice of plans.
   */
  default Map<String, ColumnSample> sample(Table table, Set<String> columns) {
    return Map.of();
  }

  /**
   * The rows that the table's indexes leave to be read, over all its shards. Asked only where two
   * very large tables meet.
   *
   * @param condition SQL over the table's bare column names, with the statement's literals
   */
  default OptionalLong rowsToRead(Table table, String condition) {
    return OptionalLong.empty();
  }

  /** Whether this user may read that cluster through the table function {@code cluster()}. */
  default boolean mayCallCluster(String cluster) {
    return false;
  }

  /**
   * A scalar subquery for the initiator that is 0, or throws as a guard does if the view has
   * another definition by now. Asked where the catalog {@link #provesPlacement}.
   */
  default Optional<String> viewTest(Table view) {
    return Optional.empty();
  }
}
