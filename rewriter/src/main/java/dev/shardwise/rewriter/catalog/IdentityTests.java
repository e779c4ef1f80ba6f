package dev.shardwise.rewriter.catalog;

import java.util.List;

/**
 * SQL that throws unless some tables are still those that their {@link PlacementProof} speaks of.
 *
 * @param onInitiator a scalar subquery over the Distributed tables, whose value is 1
 * @param onShards SELECTs over the local tables, which also throw for one that lags too far. Each
 *     has one column, which is 0.
 */
public record IdentityTests(String onInitiator, List<String> onShards) {
  public IdentityTests {
    onShards = List.copyOf(onShards);
  }
}
