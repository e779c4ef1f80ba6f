package dev.shardwise.driver.catalog;

import dev.shardwise.rewriter.catalog.Cluster;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The server's choice of a shard for a row, as SQL. */
final class ShardFormula {
  private ShardFormula() {}

  /**
   * The number of the shard that the key names, from 1.
   *
   * @param cluster null when the weights are not known, and so are taken to be equal
   */
  static String shardOf(String shardingKey, @Nullable Cluster cluster) {
    // The server widens a key of up to 32 bits to UInt32, and any other to UInt64; for a negative
    // key the two give different remainders.
    String unsigned =
        "if(match(toTypeName(%1$s), '(^|[(])Int(8|16|32)'), toUInt64(toUInt32(%1$s)), toUInt64(%1$s))"
            .formatted("(" + shardingKey + ")");
    if (cluster == null) {
      return unsigned + " % shardCount() + 1";
    }
    List<Long> ends = new ArrayList<>();
    long total = 0;
    for (Cluster.Shard shard : cluster.shards()) {
      total += shard.weight();
      ends.add(total);
    }
    String slot = unsigned + " % " + total;
    if (cluster.shards().stream().allMatch(shard -> shard.weight() == 1)) {
      return slot + " + 1";
    }
    // Each shard owns as many slots in a row as it has weight.
    List<String> cases = new ArrayList<>();
    for (int shard = 0; shard < ends.size(); shard++) {
      cases.add("(%s >= %d)".formatted(slot, ends.get(shard)));
    }
    return String.join(" + ", cases) + " + 1";
  }
}
