package dev.shardwise.rewriter.bind;

import dev.shardwise.rewriter.catalog.Catalog;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.dialect.NameRules;
import dev.shardwise.rewriter.dialect.Server;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.syntax.Clauses;
import dev.shardwise.rewriter.syntax.Clauses.Feature;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.syntax.Query;
import dev.shardwise.rewriter.syntax.Select;
import dev.shardwise.rewriter.syntax.Source;
import dev.shardwise.rewriter.syntax.Unreadable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Resolves the queries of one statement. */
public final class Binder {
  /** How deep queries may nest, counting CTEs and views. The server's own default is 100. */
  private static final int MAX_DEPTH = 128;

  private final Environment root;
  private final Set<String> temporaryTables;
  private final Server server;
  private final Tables tables;
  private final SqlFunctions functions;
  private final IdentityHashMap<Query, BoundQuery> bound = new IdentityHashMap<>();
  private final IdentityHashMap<Clauses, List<WithItem>> withClauses = new IdentityHashMap<>();
  private final Set<WithItem> open = new HashSet<>();
  private final Set<WithItem> recursive = new HashSet<>();
  private final List<BoundSelect> selects = new ArrayList<>();
  private int depth;

  public Binder(Text text, Catalog catalog, Set<String> temporaryTables, Server server) {
    this.root = Environment.root(text);
    this.temporaryTables = temporaryTables;
    this.server = server;
    this.tables = new Tables(catalog, this);
    this.functions = new SqlFunctions(catalog, text.database());
  }

  /** One of the statement's parts. */
  public BoundQuery bind(Expr.Subquery part) {
    return query(part.query(), root, BoundQuery.Role.RESULT);
  }

  /** Every SELECT that is used, also in views and functions. Each comes after those inside it. */
  public List<BoundSelect> selects() {
    return selects;
  }

  NameRules rules() {
    return server.nameRules();
  }

  SqlFunctions functions() {
    return functions;
  }

  static boolean namesTables(Expr expr) {
    return expr instanceof Expr.Call call && TableFunctions.reachesShards(call);
  }

  BoundQuery query(Query written, Environment environment, BoundQuery.Role role) {
    BoundQuery known = bound.get(written);
    if (known != null && (role == BoundQuery.Role.TABLE || !known.isCorrelated())) {
      return known;
    }
    if (++depth > MAX_DEPTH) {
      throw new Unreadable(
          0, "its subqueries, CTEs and views nest deeper than " + MAX_DEPTH + " levels");
    }
    BoundQuery query = new BoundQuery(written, environment.text(), role);
    for (Select branch : written.selects()) {
      BoundSelect select = new BoundSelect(branch, query);
      query.branches.add(select);
      bind(select, environment);
      selects.add(select);
    }
    depth--;
    query.noteWhatItReads();
    bound.put(written, query);
    return query;
  }

  private void bind(BoundSelect select, Environment around) {
    Clauses clauses = select.written().clauses();
    Environment environment = around;
    for (Clauses inherited : clauses.inherited()) {
      boolean whole = inherited.equals(clauses.copiedWith());
      environment =
          environment.under(
              items(inherited, around.text()).stream()
                  .filter(item -> whole || item.value() != null)
                  .toList());
    }
    select.with = items(clauses, around.text());
    environment = environment.under(select.with);
    List<Source> sources = select.written().sources();
    Map<String, Source> aliased = new HashMap<>();
    sources.stream()
        .filter(one -> one.alias() != null)
        .forEach(one -> aliased.put(one.alias(), one));
    for (Source source : sources) {
      Source namesake =
          source.target() instanceof Expr.Name name && name.simple()
              ? aliased.get(name.last())
              : null;
      Relation relation =
          namesake != null && !namesake.span().equals(source.span()) && rules().tree()
              ? hiddenByAlias((Expr.Name) source.target())
              : relation(source.target(), environment, BoundQuery.Role.TABLE);
      BoundQuery read = relation.query();
      if (read != null) {
        read.readers.add(select);
      }
      select.inputs.add(new Input(source, relation, select.inputs.size(), tables.catalog()));
    }
    new ExpressionBinder(this, select, environment).bind();
  }

  private List<WithItem> items(Clauses clauses, Text text) {
    if (clauses.ctes().isEmpty() && clauses.withAliases().isEmpty()) {
      return List.of();
    }
    return withClauses.computeIfAbsent(
        clauses,
        unused -> {
          List<WithItem> items = new ArrayList<>();
          clauses.ctes().forEach(cte -> items.add(new WithItem(cte, clauses, text)));
          for (Expr expr : clauses.withAliases()) {
            if (expr instanceof Expr.Aliased aliased) {
              items.add(new WithItem(aliased, clauses, text));
            }
          }
          items.sort(Comparator.comparingInt(item -> item.span().from()));
          return items;
        });
  }

  /** In {@code FROM a AS b JOIN b}, the new analyzer reads {@code a} twice. */
  static Relation hiddenByAlias(Expr.Name name) {
    return new Relation.Unknown(name.last(), Phrase.HIDDEN_BY_ALIAS.of());
  }

  Relation relation(Expr target, Environment environment, BoundQuery.Role role) {
    if (target instanceof Expr.Subquery subquery) {
      return new Relation.Subquery(query(subquery.query(), environment, role), false);
    }
    if (target instanceof Expr.Call call) {
      environment.noteUnseen(call.span());
      return new TableFunctions(tables, this, environment).relation(call);
    }
    if (!(target instanceof Expr.Name name) || name.parts().size() > 2 || hasParameter(name)) {
      return new Relation.Unknown("(parameter)", Phrase.NAME_IS_PARAMETER.of());
    }
    Relation cte = name.simple() ? cte(name.last(), environment) : null;
    if (cte != null) {
      return cte;
    }
    if (name.simple() && temporaryTables.contains(name.last())) {
      return new Relation.Anywhere(name.last());
    }
    return tables.find(
        new TableName(name.simple() ? environment.database() : name.parts().get(0), name.last()));
  }

  private static boolean hasParameter(Expr.Name name) {
    return name.parts().stream().anyMatch(part -> part.startsWith("{") && part.contains(":"));
  }

  private @Nullable Relation cte(String name, Environment environment) {
    for (Environment at = environment; at != null; at = at.parent()) {
      WithItem cte = at.ctes().get(name);
      if (cte != null && open.contains(cte) && cte.clause().has(Feature.RECURSIVE)) {
        recursive.add(cte);
        return new Relation.Recursion(name);
      }
      if (cte != null && !open.contains(cte) && isDefinedYet(cte)) {
        return define(cte, at);
      }
    }
    return null;
  }

  /** Under the old analyzer, a CTE does not see those after it. */
  private boolean isDefinedYet(WithItem cte) {
    return rules().tree()
        || open.stream()
            .noneMatch(
                reader ->
                    reader.clause().equals(cte.clause())
                        && reader.span().from() < cte.span().from());
  }

  private Relation define(WithItem cte, Environment environment) {
    cte.uses++;
    open.add(cte);
    BoundQuery query =
        query(Objects.requireNonNull(cte.query()), environment, BoundQuery.Role.TABLE);
    open.remove(cte);
    if (recursive.contains(cte)) {
      query.recursive = true;
      cte.usedUnseen = true;
    }
    return new Relation.Cte(cte, query);
  }
}
