package dev.shardwise.rewriter.bind;

import dev.shardwise.rewriter.catalog.Catalog;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.syntax.Statement;
import dev.shardwise.rewriter.syntax.Unreadable;
import dev.shardwise.rewriter.text.Tokens;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** Looks tables up in the catalog, and sees through views, Merge tables and proxies. */
final class Tables {
  private final Catalog catalog;
  private final Binder binder;
  private final Map<TableName, Relation> found = new HashMap<>();

  Tables(Catalog catalog, Binder binder) {
    this.catalog = catalog;
    this.binder = binder;
  }

  Catalog catalog() {
    return catalog;
  }

  Relation find(TableName name) {
    if (name.database().equals("system")
        || name.database().equalsIgnoreCase("information_schema")) {
      return new Relation.Anywhere(name.toString());
    }
    Relation relation = found.get(name);
    if (relation == null) {
      found.put(name, new Relation.Unknown(name.toString(), Phrase.DEFINED_THROUGH_ITSELF.of()));
      relation =
          catalog
              .table(name)
              .map(this::classify)
              .orElseGet(() -> new Relation.Unknown(name.toString(), Phrase.NOT_IN_CATALOG.of()));
      found.put(name, relation);
    }
    return relation;
  }

  private Relation classify(Table table) {
    String label = table.name().toString();
    Engine engine = table.engine();
    if (engine instanceof Engine.Distributed) {
      return Relation.Sharded.of(table);
    }
    if (engine instanceof Engine.View view) {
      return view(table, view.select());
    }
    if (engine instanceof Engine.Proxy proxy) {
      return over(table, List.of(find(proxy.target())));
    }
    if (engine instanceof Engine.Merge merge) {
      return merge(table, merge);
    }
    if (engine instanceof Engine.Opaque) {
      return new Relation.Sharded(label, table, null, null);
    }
    return engine instanceof Engine.Lookup lookup
        ? new Relation.Lookup(table, lookup.sources().stream().map(this::find).toList())
        : new Relation.Plain(table, catalog.distributedOver(table.name()));
  }

  private Relation view(Table table, String select) {
    Tokens tokens = Tokens.of(select);
    List<Expr.Subquery> parts;
    try {
      parts = Statement.parse(tokens).parts();
    } catch (Unreadable e) {
      parts = List.of();
    }
    if (parts.size() != 1) {
      return new Relation.Unknown("view " + table.name(), Phrase.UNREADABLE_DEFINITION.of());
    }
    Environment inside = Environment.root(new Text(tokens, false, table.name().database()));
    BoundQuery query = binder.query(parts.get(0).query(), inside, BoundQuery.Role.TABLE);
    Relation.View view = new Relation.View(table, query, Map.of());
    // A view can be the local table of a Distributed one, but only if it stays on its node.
    List<Table> distributed = catalog.distributedOver(table.name());
    boolean staysLocal =
        query.branches().stream()
            .flatMap(branch -> branch.inputs().stream())
            .allMatch(input -> input.relation() instanceof Relation.Plain);
    return !distributed.isEmpty() && staysLocal ? new Relation.Plain(table, distributed) : view;
  }

  Relation merge(Table table, Engine.Merge merge) {
    Relation unseen = new Relation.Unknown(table.name().toString(), Phrase.MEMBERS_NOT_LISTED.of());
    if (merge.databaseIsPattern()) {
      return unseen;
    }
    try {
      Pattern pattern = Pattern.compile(merge.tablePattern());
      List<Relation> members = new ArrayList<>();
      for (Table member : catalog.tables(merge.database())) {
        if (!member.name().equals(table.name()) && pattern.matcher(member.name().table()).find()) {
          members.add(find(member.name()));
        }
      }
      return over(table, members);
    } catch (PatternSyntaxException e) {
      return unseen;
    }
  }

  /** A table that reads these others. It is sharded if any is, but has no key of its own. */
  private Relation over(Table table, List<Relation> members) {
    List<@Nullable String> clusters = new ArrayList<>();
    List<Table> distributed = new ArrayList<>(catalog.distributedOver(table.name()));
    for (Relation member : members) {
      if (member instanceof Relation.Unknown unknown) {
        return new Relation.Unknown(
            table.name().toString(), Phrase.READS_UNKNOWN.of(unknown.label(), unknown.problem()));
      } else if (member instanceof Relation.Plain plain) {
        distributed.addAll(plain.distributed());
      } else if (member instanceof Relation.Sharded sharded) {
        clusters.add(sharded.cluster());
      } else if (member instanceof Relation.View && member.readsShards()) {
        clusters.add(null);
      }
    }
    if (clusters.isEmpty()) {
      return new Relation.Plain(table, distributed);
    }
    boolean oneCluster =
        clusters.stream().allMatch(cluster -> Objects.equals(cluster, clusters.get(0)));
    return new Relation.Sharded(
        table.name().toString(), table, oneCluster ? clusters.get(0) : null, null);
  }
}
