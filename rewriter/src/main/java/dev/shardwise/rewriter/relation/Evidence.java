package dev.shardwise.rewriter.relation;

import dev.shardwise.rewriter.bind.Input;
import dev.shardwise.rewriter.bind.Scalar;
import dev.shardwise.rewriter.catalog.IdentityTests;
import dev.shardwise.rewriter.catalog.PlacementProof;
import dev.shardwise.rewriter.catalog.TableName;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * How a plan makes sure of the placements that it assumes.
 *
 * @param guards for each SELECT that proves them on the shards
 * @param checkedFirst the tables that whoever sends the statement must check first
 */
public record Evidence(IdentityHashMap<Pipeline, Guard> guards, Set<TableName> checkedFirst) {

  public static final Evidence NONE = checkingFirst(Set.of());

  /** A condition that is true, or throws on a shard that has a misplaced row. */
  public record Guard(List<Read> reads, IdentityTests identities) {}

  /**
   * The rows of one table that a guard tests.
   *
   * @param partitions null for all the unchecked rows
   */
  public record Read(Sharding claim, PlacementProof proof, @Nullable Filters partitions) {}

  /** The conditions by which a SELECT picks the partitions of one of its tables. */
  public record Filters(Pipeline select, Input table, List<Scalar> conditions) {}

  public static Evidence checkingFirst(Set<TableName> tables) {
    return new Evidence(new IdentityHashMap<>(0), Set.copyOf(tables));
  }

  /** The tables that the guards speak of. */
  public Set<TableName> proven() {
    return guards.values().stream()
        .flatMap(guard -> guard.reads().stream())
        .map(read -> read.claim().table().name())
        .collect(Collectors.toUnmodifiableSet());
  }
}
