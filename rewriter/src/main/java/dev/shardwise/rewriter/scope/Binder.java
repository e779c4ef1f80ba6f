package dev.shardwise.rewriter.scope;

import dev.shardwise.rewriter.catalog.Catalog;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.syntax.Clauses;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.syntax.Query;
import dev.shardwise.rewriter.syntax.Select;
import dev.shardwise.rewriter.syntax.Source;
import dev.shardwise.rewriter.syntax.Tokens;
import dev.shardwise.rewriter.syntax.Unreadable;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Resolves the queries of one statement. */
public final class Binder {
  /** How deep queries may nest, counting CTEs and views. The server's own default is 100. */
  private static final int MAX_DEPTH = 128;

  /**
   * How names are resolved.
   *
   * @param newAnalyzer under which a CTE sees those defined after it, and an alias can name a table
   * @param aliasesShadow false only to show that the differential test would notice
   * @param ctesShadow likewise
   */
  public record Dialect(boolean newAnalyzer, boolean aliasesShadow, boolean ctesShadow) {}

  private final Environment root;
  private final Set<String> temporaryTables;
  private final Dialect dialect;
  private final Tables tables;
  private final IdentityHashMap<Query, BoundQuery> bound = new IdentityHashMap<>();

  /** The CTEs being resolved, and for each whether it has been seen to read itself. */
  private final IdentityHashMap<Clauses.Cte, Boolean> open = new IdentityHashMap<>();

  private final List<Block> blocks = new ArrayList<>();
  private int depth;

  public Binder(
      Tokens tokens,
      Catalog catalog,
      String database,
      Set<String> temporaryTables,
      Dialect dialect) {
    this.root = Environment.root(tokens, database);
    this.temporaryTables = temporaryTables;
    this.dialect = dialect;
    this.tables = new Tables(catalog, this);
  }

  /** What one of the statement's parts reads; null if it is neither a query nor a table. */
  public @Nullable Relation bind(Expr part) {
    return part instanceof Expr.In in ? operand(in.right(), root, null) : relation(part, root);
  }

  /** Every SELECT of the statement's own text that is used. */
  public List<Block> blocks() {
    return blocks;
  }

  Dialect dialect() {
    return dialect;
  }

  BoundQuery query(Query query, Environment environment) {
    BoundQuery known = bound.get(query);
    if (known == null) {
      if (++depth > MAX_DEPTH) {
        throw new Unreadable(
            0, "its subqueries, CTEs and views nest deeper than " + MAX_DEPTH + " levels");
      }
      List<Block> branches = new ArrayList<>();
      query.selects().forEach(select -> branches.add(block(select, environment)));
      depth--;
      if (environment.tokens().equals(root.tokens())) {
        blocks.addAll(branches);
      }
      known = new BoundQuery(branches);
      bound.put(query, known);
    }
    known.use();
    return known;
  }

  private Block block(Select select, Environment around) {
    Environment environment = around;
    for (Clauses inherited : select.clauses().inherited()) {
      environment = environment.under(inherited);
    }
    environment = environment.under(select.clauses());
    List<Input> inputs = new ArrayList<>();
    List<Source> sources = select.sources();
    for (Source source : sources) {
      Relation relation =
          source.target() instanceof Expr.Name name && namesAnAlias(name, sources)
              ? aliasInTheWay(name)
              : relation(source.target(), environment);
      inputs.add(new Input(source, relation, environment.database()));
    }
    Names names = new Names(select, inputs, environment, dialect.aliasesShadow());
    Block block = new Block(select, environment.tokens(), names);
    new MembershipFinder(this, block, environment.inside(names)).find();
    return block;
  }

  private Relation relation(Expr target, Environment environment) {
    if (target instanceof Expr.Subquery subquery) {
      return Relation.Derived.of(query(subquery.query(), environment));
    }
    if (target instanceof Expr.Call call) {
      return new TableFunctions(tables, this, environment).relation(call);
    }
    if (!(target instanceof Expr.Name name) || name.parts().size() > 2 || hasParameter(name)) {
      return new Relation.Unknown("(parameter)", "has a name that Shardwise cannot see");
    }
    Relation cte = name.simple() ? cte(name.last(), environment) : null;
    if (cte != null
        && (dialect.ctesShadow()
            || tables.find(tableName(name, environment)) instanceof Relation.Unknown)) {
      return cte;
    }
    boolean temporary = name.simple() && temporaryTables.contains(name.last());
    return temporary
        ? new Relation.Anywhere(name.last())
        : tables.find(tableName(name, environment));
  }

  /** In {@code FROM a AS b JOIN b}, the new analyzer reads {@code a} twice. */
  private boolean namesAnAlias(Expr.Name table, List<Source> sources) {
    for (Source other : sources) {
      if (table.simple()
          && table.last().equals(other.alias())
          && !other.span().contains(table.span())) {
        return dialect.newAnalyzer();
      }
    }
    return false;
  }

  private static Relation aliasInTheWay(Expr.Name name) {
    return new Relation.Unknown(
        name.last(), "is also the alias of another table, which the server may read instead");
  }

  private static boolean hasParameter(Expr.Name name) {
    return name.parts().stream().anyMatch(part -> part.startsWith("{") && part.contains(":"));
  }

  private static TableName tableName(Expr.Name name, Environment environment) {
    return new TableName(name.simple() ? environment.database() : name.parts().get(0), name.last());
  }

  /** What the right side of an IN reads, or null if it is a list, an array or a column. */
  @Nullable Relation operand(Expr right, Environment environment, @Nullable Names names) {
    if (right instanceof Expr.Subquery
        || (right instanceof Expr.Call call && TableFunctions.reachesShards(call))) {
      return relation(right, environment);
    }
    if (!(right instanceof Expr.Name name) || name.parts().size() > 2) {
      return null;
    }
    if (names != null
        && (names.column(name) != null || (name.simple() && names.isAlias(name.last())))) {
      return null;
    }
    if (names != null && namesAnAlias(name, names.inputs().stream().map(Input::source).toList())) {
      return aliasInTheWay(name);
    }
    Relation relation = relation(name, environment);
    return relation instanceof Relation.Unknown && names != null && names.mayBind(name)
        ? null
        : relation;
  }

  private @Nullable Relation cte(String name, Environment environment) {
    for (Environment at = environment; at != null && at.with() != null; at = at.parent()) {
      Clauses with = at.with();
      for (Clauses.Cte cte : with.ctes()) {
        boolean isOpen = open.containsKey(cte);
        if (isOpen && cte.name().equals(name) && with.has(Clauses.Feature.RECURSIVE)) {
          open.put(cte, true);
          return new Relation.Recursion(name);
        }
        if (isOpen && !dialect.newAnalyzer()) {
          break;
        }
        if (!isOpen && cte.name().equals(name)) {
          return define(cte, at);
        }
      }
    }
    return null;
  }

  private Relation define(Clauses.Cte cte, Environment environment) {
    open.put(cte, false);
    BoundQuery query = query(cte.query(), environment);
    if (Boolean.TRUE.equals(open.remove(cte))) {
      query.markRecursive();
    }
    return new Relation.Derived(cte.name(), query, true, !cte.plain());
  }
}
