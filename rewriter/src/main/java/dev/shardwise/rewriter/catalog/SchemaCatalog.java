package dev.shardwise.rewriter.catalog;

import java.util.List;
import java.util.Optional;

/** The definitions and the clusters that one user sees on the initiator. */
public interface SchemaCatalog {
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
  Optional<String> sqlFunction(String name);

  /**
   * Whether this user, running the view's definition written into a query, would have the same
   * rights and get the same rows as through the view.
   */
  ViewAccess access(Table view);

  /** The expression of an ALIAS column, as SQL. Empty for other columns, and when unknown. */
  Optional<String> aliasExpression(Table table, String column);

  /** The tables of a database. Asked only to see into a Merge table. */
  List<Table> tables(String database);

  /** The Distributed tables, of any database, whose local table this is. */
  List<Table> distributedOver(TableName local);

  /** Empty when the cluster is unknown, or the user may not read {@code system.clusters}. */
  Optional<Cluster> cluster(String name);

  /** The cluster name with its macros expanded, as far as they are known. */
  String expandMacros(String clusterName);

  /**
   * For a ReplacingMergeTree, the column of its version, and then any that marks a row as deleted.
   * Empty when there is no version, or it is not known.
   */
  List<String> versionColumns(Table table);

  /** Whether this user may read that cluster through the table function {@code cluster()}. */
  boolean mayCallCluster(String cluster);

  /**
   * Whether each shard of that cluster has been seen to pull its own bucket, and no other, from the
   * shards of that Distributed table.
   */
  boolean mayShuffle(Table distributed, String onto);
}
