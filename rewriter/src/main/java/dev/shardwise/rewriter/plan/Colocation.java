package dev.shardwise.rewriter.plan;

import dev.shardwise.rewriter.Options;
import dev.shardwise.rewriter.catalog.Cluster;
import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.Placement;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.scope.ColumnRef;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Proves that rows which match are on the same shard. */
final class Colocation {
  private final Context context;
  private final Map<Table, Keys<String>> keys = new HashMap<>();

  Colocation(Context context) {
    this.context = context;
  }

  /** The key of a Distributed table, by column name. */
  Keys<String> keysOf(Table distributed) {
    return keys.computeIfAbsent(distributed, this::readKeys);
  }

  private Keys<String> readKeys(Table distributed) {
    try {
      Sharding sharding = Sharding.of(distributed, context.options.placedAlike());
      return new Keys<>(List.of(new Keys.Key<>(List.of(sharding), sharding.columns())), "");
    } catch (Refusal refusal) {
      return Keys.none(refusal.because());
    }
  }

  /** Returns the proof as a clause, given which left and right columns are equal in a match. */
  <C> String prove(Keys<ColumnRef> left, Keys<C> right, BiPredicate<ColumnRef, C> matched)
      throws Refusal {
    return prove(left, right, matched, context.catalog::placement);
  }

  /** The same for mere advice, which is not worth a placement check. */
  <C> String proveFromWhatIsKnown(
      Keys<ColumnRef> left, Keys<C> right, BiPredicate<ColumnRef, C> matched) throws Refusal {
    return prove(left, right, matched, context.catalog::knownPlacement);
  }

  private <C> String prove(
      Keys<ColumnRef> left,
      Keys<C> right,
      BiPredicate<ColumnRef, C> matched,
      Function<Table, Placement> placement)
      throws Refusal {
    requireLocalTablesAllowed();
    if (context.server.makesEverythingGlobal()) {
      throw new Refusal(
          "prefer_global_in_and_join makes the server send the initiator's own local table");
    }
    Setting replicas = context.server.parallelReplicas();
    if (replicas != null && !context.server.settings.mayChange(replicas)) {
      throw new Refusal(replicas + " would have each replica read only a part of the local table");
    }
    Refusal refusal = new Refusal(left.keys().isEmpty() ? left.lost() : right.lost());
    boolean anyPaired = false;
    for (Keys.Key<ColumnRef> one : left.keys()) {
      for (Keys.Key<C> other : right.keys()) {
        boolean paired = arePaired(one, other, matched);
        try {
          if (paired) {
            return prove(one, other, placement);
          }
          throw new Refusal(
              "it does not match the sharding keys of "
                  + one.sharding()
                  + " and "
                  + other.sharding()
                  + " column by column");
        } catch (Refusal next) {
          refusal = paired || !anyPaired ? next : refusal;
          anyPaired |= paired;
        }
      }
    }
    throw refusal;
  }

  /** What must hold before any local table stands in for its Distributed one. */
  void requireLocalTablesAllowed() throws Refusal {
    if (context.options.colocate() == Options.Colocate.OFF && context.hint != Hint.COLOCATE) {
      throw new Refusal("colocation is switched off");
    }
    if (!context.server.filteredNames().isEmpty()) {
      throw new Refusal("additional_table_filters goes by name, and would miss the local table");
    }
  }

  /** Requires that the rows lie where this key says. */
  void requirePlaced(Keys.Key<?> key) throws Refusal {
    requirePlaced(key.claims(), context.catalog::placement);
  }

  /** Returns whether every claim was checked, and none trusted. */
  private boolean requirePlaced(List<Sharding> claims, Function<Table, Placement> placement)
      throws Refusal {
    // Every check is started before any verdict is judged, so that they need not wait in turn.
    List<Sharding> checked = claims.stream().filter(claim -> !isTrusted(claim)).toList();
    List<Placement> placements = checked.stream().map(Sharding::table).map(placement).toList();
    for (int i = 0; i < checked.size(); i++) {
      requirePlaced(checked.get(i).table(), placements.get(i));
    }
    return checked.size() == claims.size();
  }

  private <C> boolean arePaired(
      Keys.Key<ColumnRef> one, Keys.Key<C> other, BiPredicate<ColumnRef, C> matched) {
    int size = one.columns().size();
    long paired =
        size != other.columns().size()
            ? 0
            : IntStream.range(0, size)
                .filter(i -> matched.test(one.columns().get(i), other.columns().get(i)))
                .count();
    return context.guards(Safeguard.WHOLE_KEY_PAIRED) ? paired == size : paired > 0;
  }

  private String prove(Keys.Key<?> one, Keys.Key<?> other, Function<Table, Placement> placement)
      throws Refusal {
    requireAlike(one.sharding(), other.sharding());
    List<Sharding> claims = new ArrayList<>(one.claims());
    claims.addAll(other.claims());
    boolean checked = requirePlaced(claims, placement);
    return one.sharding()
        + " and "
        + other.sharding()
        + " are placed alike, "
        + (checked ? "as a check of their rows showed" : "which is taken on trust");
  }

  boolean areAlike(Sharding one, Sharding other) {
    try {
      requireAlike(one, other);
      return true;
    } catch (Refusal refusal) {
      return false;
    }
  }

  void requireSameShards(Table one, Table other) throws Refusal {
    String cluster = ((Engine.Distributed) one.engine()).cluster();
    String otherCluster = ((Engine.Distributed) other.engine()).cluster();
    if (!context.guards(Safeguard.SAME_LAYOUT) || cluster.equals(otherCluster)) {
      return;
    }
    String both = "the clusters of " + one.name() + " and " + other.name();
    Optional<Cluster> layout = context.catalog.cluster(cluster);
    Optional<Cluster> otherLayout = context.catalog.cluster(otherCluster);
    if (layout.isEmpty() || otherLayout.isEmpty()) {
      throw new Refusal(both + " cannot be compared without GRANT SELECT ON system.clusters");
    }
    if (!layout.equals(otherLayout)) {
      throw new Refusal(both + " differ in their shards, order, weights or users");
    }
  }

  void requireAlike(Sharding one, Sharding other) throws Refusal {
    requireSameShards(one.table(), other.table());
    String both = one.table().name() + " and " + other.table().name();
    if (context.guards(Safeguard.SAME_SHARDING_FUNCTION)
        && !one.function().equals(other.function())) {
      throw new Refusal(both + " have different sharding expressions");
    }
    List<String> types = types(one);
    if (context.guards(Safeguard.SAME_KEY_TYPES) && !types.equals(types(other))) {
      throw new Refusal(
          "the sharding columns of "
              + both
              + " differ in type, so equal values may hash differently");
    }
    if (types.stream().anyMatch(type -> type.contains("Float"))) {
      throw new Refusal("equal floating-point keys, such as 0 and -0, may hash differently");
    }
  }

  private static List<String> types(Sharding sharding) throws Refusal {
    List<String> types = new ArrayList<>();
    for (String name : sharding.columns()) {
      Column column =
          sharding
              .table()
              .column(name)
              .orElseThrow(() -> new Refusal(sharding.table().name() + " has no column " + name));
      types.add(column.type());
    }
    return types;
  }

  boolean isTrusted(Sharding claim) {
    return claim.declared()
        || context.hint == Hint.COLOCATE
        || context.options.colocate() == Options.Colocate.TRUST
        || context.options.trusted().contains(claim.table().name())
        || !context.guards(Safeguard.VERIFIED_PLACEMENT);
  }

  private static void requirePlaced(Table table, Placement placement) throws Refusal {
    String problem =
        switch (placement.verdict()) {
          case VERIFIED -> "";
          case MISPLACED -> "rows of " + table.name() + " are not where its sharding key says";
          case EMPTY ->
              table.name() + " is empty, which proves nothing about where its rows will go";
          case PENDING -> "the placement of " + table.name() + " is still being checked";
          case UNKNOWN -> "the placement of " + table.name() + " is not verified";
        };
    if (!problem.isEmpty()) {
      throw new Refusal(
          placement.detail().isEmpty() ? problem : problem + " (" + placement.detail() + ")");
    }
  }
}
