package dev.shardwise.rewriter.layout;

import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.catalog.Catalog;
import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.Presence;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.rel.Lists;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which of the nodes behind some sharded tables have another table, and with what rows. */
public record Presences(Context context, Set<Relation.Sharded> tables) {
  private static final List<Presence> WORSE =
      List.of(Presence.EVERY_NODE, Presence.UNKNOWN, Presence.DIFFERENT_ROWS, Presence.SOME_NODES);

  Presence of(Relation relation) {
    Table table = relation.table();
    if (table == null) {
      return Presence.SOME_NODES;
    }
    if (!(relation instanceof Relation.Plain plain)) {
      return !(relation instanceof Relation.Lookup lookup)
          ? asked(table)
          : isLoadedFromOneShard(lookup) ? Presence.DIFFERENT_ROWS : of(table);
    }
    Presence presence = spread(plain.distributed()) ? Presence.DIFFERENT_ROWS : asked(table);
    // Only the first level has been asked.
    return presence == Presence.EVERY_NODE && haveTwoLevels() ? Presence.SOME_NODES : presence;
  }

  /** Through views too. */
  private boolean isLoadedFromOneShard(Relation.Lookup dictionary) {
    return dictionary.sources().stream()
        .flatMap(source -> context.reads(source).onOwnNode().stream())
        .anyMatch(
            read ->
                read instanceof Relation.Lookup inner
                    ? isLoadedFromOneShard(inner)
                    : read instanceof Relation.Plain plain && spread(plain.distributed()));
  }

  /** A dictionary has, on each node, the rows that its source has there. */
  Presence of(Table table) {
    Set<TableName> seen = new HashSet<>();
    Deque<Table> open = new ArrayDeque<>(List.of(table));
    Presence worst = Presence.EVERY_NODE;
    while (!open.isEmpty()) {
      Table next = open.pop();
      if (spread(context.catalog().distributedOver(next.name()))) {
        return Presence.DIFFERENT_ROWS;
      }
      worst = worse(worst, next.equals(table) ? asked(next) : askedOfSource(next, table));
      if (next.engine() instanceof Engine.Lookup lookup) {
        lookup.sources().stream()
            .filter(seen::add)
            .flatMap(source -> context.catalog().table(source).stream())
            .filter(
                source ->
                    source.engine() instanceof Engine.Plain
                        || source.engine() instanceof Engine.Lookup)
            .forEach(open::add);
      }
    }
    return worst;
  }

  /** What the nodes say of that very table. Where copies differ, the initiator's counts. */
  public Presence asked(Table table) {
    Presence presence = asked(table, columns -> mayRead(table, columns));
    if (presence == Presence.EVERY_NODE && !tables.isEmpty()) {
      context.noteCopies(table.name());
    }
    return presence;
  }

  /** A dictionary has what its source had when it was loaded, which no validation can tell. */
  private Presence askedOfSource(Table source, Table dictionary) {
    return asked(
        source, columns -> columns.stream().anyMatch(name -> dictionary.column(name).isPresent()));
  }

  private Presence asked(Table table, Predicate<Set<String>> readsAnyOf) {
    Presence worst = Presence.EVERY_NODE;
    for (Relation.Sharded sharded : tables) {
      String cluster = sharded.cluster();
      if (cluster == null) {
        worst = worse(worst, Presence.UNKNOWN);
        continue;
      }
      Catalog catalog = context.catalog();
      Presence presence = catalog.presence(table.name(), cluster, sharded.distributed());
      Set<String> differing =
          presence == Presence.EVERY_NODE
              ? catalog.clockColumns(table.name(), cluster, sharded.distributed())
              : Set.of();
      worst =
          worse(
              worst,
              !differing.isEmpty() && readsAnyOf.test(differing) ? Presence.SOME_NODES : presence);
    }
    return worst;
  }

  /** A look-up names its column in a string, and an ALIAS column may stand for any other. */
  private boolean mayRead(Table table, Set<String> columns) {
    Stream<String> aliases =
        table.columns().stream()
            .filter(column -> column.kind() == Column.Kind.ALIAS)
            .map(Column::name);
    List<String> names = Stream.concat(columns.stream(), aliases).toList();
    return table.engine() instanceof Engine.Lookup
        || context.selects().stream()
            .anyMatch(
                select ->
                    !Collections.disjoint(select.mentioned(), names)
                        || (!select.stars().isEmpty()
                            && Lists.any(
                                select.inputs(), input -> table.equals(input.relation().table())))
                        || select.memberships().stream()
                            .anyMatch(in -> table.equals(in.right().table())));
  }

  private static Presence worse(Presence one, Presence other) {
    return WORSE.indexOf(other) > WORSE.indexOf(one) ? other : one;
  }

  /** Whether these Distributed tables make one shard's part of the table that they read. */
  private boolean spread(List<Table> distributed) {
    return distributed.stream()
        .anyMatch(
            table ->
                table.engine() instanceof Engine.Distributed engine
                    && context
                        .catalog()
                        .cluster(engine.cluster())
                        .map(one -> one.shards().size() > 1)
                        .orElse(true));
  }

  /** Whether each shard is known to hold rows itself. */
  boolean haveOneLevel() {
    return tables.stream().allMatch(table -> remoteEngine(table) instanceof Engine.Plain);
  }

  /** Whether a shard is known to pass the query on to further shards. */
  public boolean haveTwoLevels() {
    return tables.stream().anyMatch(table -> remoteEngine(table) instanceof Engine.Distributed);
  }

  /** That of the table which the shards are asked for, if the initiator has it too. */
  private @Nullable Engine remoteEngine(Relation.Sharded sharded) {
    Table table = sharded.table();
    if (table == null || !table.equals(sharded.distributed())) {
      return table == null ? null : table.engine();
    }
    // A gateway's table may have the name of the one that it stands for.
    Table remote = context.stored(table);
    return remote.equals(table) ? null : remote.engine();
  }
}
