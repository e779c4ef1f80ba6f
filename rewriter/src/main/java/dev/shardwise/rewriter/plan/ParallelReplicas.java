package dev.shardwise.rewriter.plan;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Parallel replicas split the read of the first table among a shard's replicas. The server splits
 * any other MergeTree table of the shard's query too, so a row and its match part ways.
 */
final class ParallelReplicas {
  private ParallelReplicas() {}

  static List<Choice> cure(ShardRun run) throws Obstacle {
    Setting setting = run.context.server.parallelReplicas();
    boolean joins = !run.chain.steps().isEmpty() || !run.chain.block().memberships().isEmpty();
    String harm = joins ? harm(run.context, run.readsOwnTables) : null;
    return setting == null || harm == null
        ? List.of()
        : List.of(
            run.withSetting(setting, setting == Setting.MAX_PARALLEL_REPLICAS ? "1" : "0", harm));
  }

  /**
   * What they do to an IN or JOIN on the shards, or null if nothing.
   *
   * @param ownTables whether each shard reads the right side from its own tables
   */
  static @Nullable String harm(Context context, boolean ownTables) {
    if (context.server.parallelReplicas() == null) {
      return null;
    }
    if (ownTables) {
      return "parallel replicas would each read only a part of the right side";
    }
    return context.server.settings.values(Setting.PARALLEL_REPLICAS_CUSTOM_KEY).equals(Set.of(""))
        ? null
        : "parallel replicas would apply their custom key to what GLOBAL sends";
  }
}
