package dev.shardwise.rewriter.catalog;

import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What a table's engine means for planning. */
public sealed interface Engine {
  /**
   * Reads an engine clause, as in {@code system.tables.engine_full} or after {@code ENGINE =} in
   * DDL, with any ORDER BY, PRIMARY KEY and SETTINGS that follow. Never throws: what cannot be read
   * is {@link Opaque}. Views have no such clause; construct a {@link View}.
   *
   * @param database the table's own database, which {@code currentDatabase()} stands for
   * @param macros expands {@code {macro}} in a cluster name, or returns it as it is
   */
  static Engine parse(String clause, String database, UnaryOperator<String> macros) {
    return EngineClause.parse(clause, database, macros);
  }

  /**
   * A Distributed table.
   *
   * @param local the table on each shard; its database is empty when each replica has its own
   *     default database
   * @param shardingKey the expression as SQL, or null when there is none
   */
  record Distributed(String cluster, TableName local, @Nullable String shardingKey)
      implements Engine {}

  /** A view, with the SELECT that defines it. */
  record View(String select) implements Engine {}

  /** Reads another table: a materialized view with a TO table, a Buffer, or an Alias. */
  record Proxy(String name, TableName target) implements Engine {}

  /**
   * A Merge table.
   *
   * @param databaseIsPattern whether {@code database} was given as {@code REGEXP(...)}
   */
  record Merge(String database, boolean databaseIsPattern, String tablePattern) implements Engine {}

  /** A Set, Join or Dictionary table, which the server looks rows up in and never sends. */
  record Lookup(String name) implements Engine {}

  /**
   * A table that holds its rows on its own node, or reads them from outside the cluster.
   *
   * @param primaryKey the columns that the primary key mentions
   */
  record Plain(String name, List<String> primaryKey) implements Engine {
    public Plain {
      primaryKey = List.copyOf(primaryKey);
    }
  }

  /** An engine that may reach other nodes, and whose arguments could not be read. */
  record Opaque(String name) implements Engine {}
}
