package dev.shardwise.rewriter.bind;

import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.text.Span;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What stands in FROM, or on the right of an IN. */
public sealed interface Relation {
  /** How messages name it. */
  String label();

  /** Its catalog entry, if it has one. */
  default @Nullable Table table() {
    return null;
  }

  /** The query behind a subquery, CTE or view, or null. */
  default @Nullable BoundQuery query() {
    return null;
  }

  /** Null unless all of them are known. */
  default @Nullable Columns columns() {
    return Columns.of(table());
  }

  default boolean readsShards() {
    BoundQuery query = query();
    return this instanceof Sharded || (query != null && query.readsShards());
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
      implements Relation {
    public static Sharded of(Table distributed) {
      return new Sharded(
          distributed.name().toString(),
          distributed,
          ((Engine.Distributed) distributed.engine()).cluster(),
          distributed);
    }
  }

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

    public boolean isSet() {
      return table.engine() instanceof Engine.Lookup engine
          && engine.name().equalsIgnoreCase("Set");
    }
  }

  /** A subquery that stands where it is used, in brackets or in {@code view()}. */
  record Subquery(BoundQuery query, boolean inViewFunction) implements Relation {
    @Override
    public String label() {
      return inViewFunction ? "view()" : "the subquery";
    }

    @Override
    public @Nullable Columns columns() {
      return query.columns();
    }
  }

  /** A CTE. */
  record Cte(WithItem definition, BoundQuery query) implements Relation {
    @Override
    public String label() {
      return definition.name();
    }

    @Override
    public @Nullable Columns columns() {
      return definition.isPlain() ? query.columns() : null;
    }
  }

  /**
   * A view.
   *
   * @param arguments the value of each parameter, in the text that calls it
   */
  record View(Table table, BoundQuery query, Map<String, Span> arguments) implements Relation {
    @Override
    public String label() {
      return "view " + table.name();
    }

    @Override
    public @Nullable Columns columns() {
      return table.columns().isEmpty() ? query.columns() : Columns.of(table);
    }
  }

  /** Rows that every node can read alike: {@code numbers()}, {@code s3()}, a temporary table. */
  record Anywhere(String label, List<Column> known) implements Relation {
    Anywhere(String label) {
      this(label, List.of());
    }

    @Override
    public @Nullable Columns columns() {
      return known.isEmpty() ? null : new Columns(known);
    }
  }

  /** Rows that only the initiator can vouch for, such as {@code file()}. */
  record OnInitiator(String label) implements Relation {}

  /** A recursive CTE, inside its own definition. */
  record Recursion(String label) implements Relation {}

  /** A table that the catalog lacks, or a table or function whose definition cannot be read. */
  record Unknown(String label, Reason problem) implements Relation {}
}
