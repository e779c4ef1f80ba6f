package dev.shardwise.rewriter.scope;

import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.catalog.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What stands in FROM, or on the right of an IN. */
public sealed interface Relation {
  /** How messages name it. */
  String label();

  /** Its catalog entry, if it has one. */
  default @Nullable Table table() {
    return null;
  }

  /** Null unless all of them are known. */
  default @Nullable List<Column> columns() {
    Table table = table();
    return table == null || table.columns().isEmpty() ? null : table.columns();
  }

  /**
   * Reading it sends a query to each shard: a Distributed table, {@code cluster()}, {@code
   * remote()}, or a Merge table or proxy over one.
   *
   * @param cluster null when the shards are given by address, or are not all of one cluster
   * @param distributed a Distributed table that reads exactly these rows, and so knows their key
   */
  record Sharded(
      String label, @Nullable Table table, @Nullable String cluster, @Nullable Table distributed)
      implements Relation {}

  /**
   * A table that holds one node's rows.
   *
   * @param distributed the Distributed tables that read it, which make it a local table
   */
  record Plain(Table table, List<Table> distributed) implements Relation {
    @Override
    public String label() {
      return table.name().toString();
    }
  }

  /**
   * A Set, Join or Dictionary table.
   *
   * @param sources the tables of its own node that a dictionary is loaded from
   */
  record Lookup(Table table, List<Relation> sources) implements Relation {
    @Override
    public String label() {
      return table.name().toString();
    }
  }

  /**
   * A subquery or a CTE.
   *
   * @param named whether it is reached through a name, so that its text stands elsewhere
   * @param renamed whether its columns have other names than its SELECT gives them
   */
  record Derived(String label, BoundQuery query, boolean named, boolean renamed)
      implements Relation {
    private static final String VIEW_FUNCTION = "view()";

    /** A subquery that stands where it is used. */
    public static Derived of(BoundQuery query) {
      return new Derived("the subquery", query, false, false);
    }

    static Derived ofViewFunction(BoundQuery query) {
      return new Derived(VIEW_FUNCTION, query, true, false);
    }

    public boolean isViewFunction() {
      return label.equals(VIEW_FUNCTION);
    }

    @Override
    public @Nullable List<Column> columns() {
      return renamed ? null : query.first().columns();
    }
  }

  /** A view. Its definition is not part of the statement, and is never edited. */
  record View(Table table, BoundQuery query) implements Relation {
    @Override
    public String label() {
      return "view " + table.name();
    }

    @Override
    public @Nullable List<Column> columns() {
      return table.columns().isEmpty() ? query.first().columns() : table.columns();
    }
  }

  /** Rows that every node can read alike: {@code numbers()}, {@code s3()}, a temporary table. */
  record Anywhere(String label) implements Relation {}

  /** Rows that only the initiator can vouch for, such as {@code file()}. */
  record OnInitiator(String label) implements Relation {}

  /** A recursive CTE, inside its own definition. */
  record Recursion(String label) implements Relation {}

  /** A table that the catalog lacks, or whose definition cannot be read. */
  record Unknown(String label, String problem) implements Relation {
    static Unknown missing(TableName name) {
      return new Unknown(name.toString(), "is not in the catalog");
    }
  }

  /** The query behind a subquery, CTE or view, or null. */
  default @Nullable BoundQuery query() {
    return null;
  }
}
