package dev.shardwise.lint.advice;

import dev.shardwise.lint.move.Layout;
import dev.shardwise.lint.schema.ShardingKey;
import dev.shardwise.rewriter.Options;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.catalog.TableName;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Says which layouts a table may have without a wrong row.
 *
 * @param views the materialized views that each table feeds
 */
record Movable(Memo catalog, Options options, Map<TableName, List<TableName>> views) {
  /** Why it must stay as it is. */
  Optional<String> pinned(TableName name) {
    Engine.Distributed engine = engine(name);
    if (!(local(name) instanceof Engine.Plain plain && plain.isMergeTree())) {
      return Optional.of("its local table is not a MergeTree that this node has");
    }
    if (catalog.cluster(engine.cluster()).filter(c -> c.shards().size() == 1).isPresent()) {
      return Optional.of("its cluster has one shard");
    }
    if (options.placedAlike().stream().anyMatch(group -> group.containsKey(name))) {
      return Optional.of("your loader places its rows");
    }
    if (catalog.distributedOver(engine.local()).size() > 1) {
      return Optional.of("another Distributed table reads " + engine.local());
    }
    Optional<String> filled =
        viewInto(engine.local())
            .map(view -> "the materialized view " + view + " fills it on each shard");
    return filled.or(
        () ->
            targets(name).stream()
                .filter(target -> ShardingKey.keepsOneVersion(target.engine()))
                .findFirst()
                .map(
                    target ->
                        "a materialized view fills "
                            + target.name()
                            + " from it, whose versions a move would part"));
  }

  boolean allows(TableName name, Layout layout) {
    String key = layout.key();
    return pinned(name).isEmpty()
        && (key == null
            ? viewsOf(name).isEmpty() && viewInto(name).isEmpty()
            : !new ShardingKey(key).partsVersionsOf(local(name)));
  }

  /** Whether today's key sends the versions of a row to any shard. */
  boolean scattersVersions(TableName name) {
    ShardingKey key = ShardingKey.of(engine(name));
    return ShardingKey.keepsOneVersion(local(name)) && !key.sql().isEmpty() && !key.isRepeatable();
  }

  /** The Distributed tables whose local tables views fill from it, and so place as it is placed. */
  List<TableName> followers(TableName name) {
    return targets(name).stream()
        .flatMap(target -> catalog.distributedOver(target.name()).stream())
        .map(Table::name)
        .toList();
  }

  Table table(TableName name) {
    return catalog.table(name).orElseThrow();
  }

  Engine.Distributed engine(TableName name) {
    return (Engine.Distributed) table(name).engine();
  }

  Engine local(TableName name) {
    return catalog.table(engine(name).local()).map(Table::engine).orElse(new Engine.Opaque(""));
  }

  private Optional<TableName> viewInto(TableName target) {
    return views.values().stream()
        .flatMap(List::stream)
        .filter(view -> targetOf(view).name().equals(target))
        .findFirst();
  }

  private List<TableName> viewsOf(TableName name) {
    return Stream.of(name, engine(name).local())
        .flatMap(one -> views.getOrDefault(one, List.of()).stream())
        .toList();
  }

  /** The tables that views fill from its local table, also through other views. */
  private Set<Table> targets(TableName name) {
    Set<Table> found = new LinkedHashSet<>();
    Deque<TableName> sources = new ArrayDeque<>(List.of(engine(name).local()));
    while (!sources.isEmpty()) {
      for (TableName view : views.getOrDefault(sources.pop(), List.of())) {
        Table target = targetOf(view);
        if (!(target.engine() instanceof Engine.Distributed) && found.add(target)) {
          sources.add(target.name());
        }
      }
    }
    return found;
  }

  /** Its TO table, or itself. */
  private Table targetOf(TableName view) {
    Table table = catalog.table(view).orElse(new Table(view, new Engine.Opaque(""), List.of()));
    return table.engine() instanceof Engine.Proxy proxy
        ? catalog.table(proxy.target()).orElse(table)
        : table;
  }
}
