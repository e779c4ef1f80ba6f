package dev.shardwise.rewriter.catalog;

import dev.shardwise.rewriter.text.Quoting;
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
   * Reads a dictionary's definition. Never throws.
   *
   * @param definition any text that holds its SOURCE clause
   * @param database the dictionary's own database
   */
  static Engine dictionary(String definition, String database) {
    return new Lookup("Dictionary", DictionarySource.tables(definition, database));
  }

  /** That of a materialized view which has a table of its own, with that engine. */
  static Engine ofMaterializedView(Engine inner) {
    return inner instanceof Distributed ? new Opaque("MaterializedView") : inner;
  }

  /** Whether it is that of a materialized view which may read other nodes. */
  default boolean isMaterializedView() {
    return this instanceof Proxy proxy
        ? proxy.name().equals("MaterializedView")
        : equals(new Opaque("MaterializedView"));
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

  /**
   * A Set, Join or Dictionary table, which the server looks rows up in and never sends.
   *
   * @param sources the tables of its own node that a dictionary is loaded from
   */
  record Lookup(String name, List<TableName> sources) implements Engine {
    public Lookup {
      sources = List.copyOf(sources);
    }

    /** One that is loaded from no table. */
    public Lookup(String name) {
      this(name, List.of());
    }
  }

  /**
   * A table that holds its rows on its own node, or reads them from outside the cluster.
   *
   * @param primaryKey the columns that the primary key mentions
   * @param sortingKey the expressions of ORDER BY, as SQL
   */
  record Plain(String name, List<String> primaryKey, List<String> sortingKey) implements Engine {
    public Plain {
      primaryKey = List.copyOf(primaryKey);
      sortingKey = List.copyOf(sortingKey);
    }

    /** A table that is sorted by the columns of its primary key. */
    public Plain(String name, List<String> primaryKey) {
      this(
          name,
          primaryKey,
          primaryKey.stream()
              .map(column -> column.matches("[A-Za-z_]\\w*") ? column : Quoting.name(column))
              .toList());
    }

    /** Whether the engine itself keeps the replicas of the table alike. */
    public boolean replicated() {
      return name.startsWith("Replicated") || name.startsWith("Shared");
    }

    public boolean isMergeTree() {
      return name.endsWith("MergeTree");
    }

    /** Whether merges, and FINAL, make one row of those that have the same sorting key. */
    public boolean mergesRows() {
      return isMergeTree() && !name.matches("(Replicated|Shared)?MergeTree");
    }

    /** Whether the node holds the rows, so that reading them has no effect and costs no network. */
    public boolean storesRows() {
      return name.matches(".*MergeTree|(Tiny|Stripe)?Log|Memory|File|EmbeddedRocksDB");
    }
  }

  /** An engine that may reach other nodes, and whose arguments could not be read. */
  record Opaque(String name) implements Engine {}
}
