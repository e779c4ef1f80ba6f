package dev.shardwise.rewriter.catalog;

import dev.shardwise.rewriter.text.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The server's choice of a shard for a row, as SQL. */
public final class ShardFormula {
  /**
   * Follows the number of a shard, in a query that one shard sends to all. GLOBAL makes the sender
   * compute its own number. A bare {@code shardNum()} would be the receiver's, and every shard
   * would be sent the initiator's value of a scalar subquery.
   */
  public static final String IS_THE_READERS = " GLOBAL IN (SELECT shardNum())";

  private static final Pattern UNSIGNED_HASH =
      Pattern.compile(
          "(city|sip|xx|int|metro|farm)Hash(32|64)|murmurHash[23]_(32|64)|xxh3|halfMD5");

  private ShardFormula() {}

  /**
   * Ends the query for a bucket. The server pushes no filter down through a LIMIT, and a shard that
   * has no bucket reads nothing.
   */
  public static String limit(int buckets, int shards) {
    return buckets == shards
        ? " LIMIT " + Long.MAX_VALUE
        : " LIMIT (SELECT if(shardNum() <= " + buckets + ", " + Long.MAX_VALUE + ", 0))";
  }

  /**
   * Whether a row is on another shard than its key names. Equal weights are written alike whether
   * or not they are known, so that users with other grants can share a published check.
   */
  public static String isMisplaced(
      String shardingKey, Table table, @Nullable Cluster cluster, String count) {
    Cluster weighted = cluster == null || hasUnitWeights(cluster) ? null : cluster;
    String shard = shardOf(shardingKey, table, weighted, count);
    return isUnsigned(shardingKey, table)
        ? shard + " != shardNum()"
        : "ifNull(%s != shardNum(), 1)".formatted(shard);
  }

  /**
   * The shard of a row, in the fewest calls. {@code count} is SQL for the number of shards, if not
   * known.
   */
  public static String shardOf(
      String shardingKey, Table table, @Nullable Cluster cluster, String count) {
    return shardOfUnsigned(
        isUnsigned(shardingKey, table) ? shardingKey : unsigned(shardingKey), cluster, count);
  }

  /** A column of such a type, or one call of such a hash over columns that hold no NULL. */
  private static boolean isUnsigned(String shardingKey, Table table) {
    Tokens key = Tokens.of(shardingKey);
    List<String> types =
        key.bareNames().stream()
            .map(name -> table.column(name).map(Column::type).orElse("Nullable"))
            .toList();
    if (key.size() == 1) {
      return types.stream().anyMatch(type -> type.matches("UInt(8|16|32|64)"));
    }
    return UNSIGNED_HASH.matcher(key.value(0)).matches()
        && key.is(1, "(")
        && key.closer(1) == key.size() - 1
        && IntStream.range(2, key.size()).noneMatch(at -> key.is(at, "("))
        && types.stream().noneMatch(type -> type.contains("Nullable"));
  }

  private static boolean hasUnitWeights(Cluster cluster) {
    return cluster.shards().stream().allMatch(shard -> shard.weight() == 1);
  }

  private static String unsigned(String shardingKey) {
    // The server widens a key of up to 32 bits to UInt32, and any other to UInt64; for a negative
    // key the two give different remainders.
    return "if(match(toTypeName(%1$s), '(^|[(])Int(8|16|32)'), toUInt64(toUInt32(%1$s)), toUInt64(%1$s))"
        .formatted("(" + shardingKey + ")");
  }

  private static String shardOfUnsigned(String unsigned, @Nullable Cluster cluster, String count) {
    if (cluster == null) {
      return unsigned + " % " + count + " + 1";
    }
    List<Long> ends = new ArrayList<>();
    long total = 0;
    for (Cluster.Shard shard : cluster.shards()) {
      total += shard.weight();
      ends.add(total);
    }
    String slot = unsigned + " % " + total;
    if (hasUnitWeights(cluster)) {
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
