package dev.shardwise.rewriter.layout;

import dev.shardwise.rewriter.bind.DataType;
import dev.shardwise.rewriter.catalog.Cluster;
import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.catalog.ShardFormula;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.rel.ColumnId;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Sharding;
import dev.shardwise.rewriter.rel.Shuffle;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Says which shard a shuffled row goes to. Every row gets one, and rows with equal keys the same.
 */
public record Buckets(Context context) {
  /** A sharding key of these words throws for no value, and reads no setting. */
  private static final Pattern TOTAL =
      Pattern.compile(
          "((#\\d+|\\d+|% [1-9]\\d*|[(),+*]|(city|sip|xx|metro|int|java)Hash(32|64)?|xxh3|murmurHash[23]_(32|64)|farm(Hash|Fingerprint)64|halfMD5|CRC32|lower|upper) )+");

  /** Whether a shuffle can bring equal values of the two together, for an IN or else for a join. */
  public static boolean meet(Expression left, Expression right, boolean inSet) {
    KeyKind one = KeyKind.of(left);
    KeyKind other = KeyKind.of(right);
    return one != null
        && other != null
        && (inSet ? one.isJustLike(other) : one.name().equals(other.name()));
  }

  /**
   * Whether a join finds one type for keys that meet in an IN. There is none for UInt64 and a
   * signed type.
   */
  public static boolean haveCommonType(List<Expression> keys) {
    return keys.stream().allMatch(KeyKind::isUnsigned)
        || keys.stream()
            .map(KeyKind::of)
            .allMatch(
                kind ->
                    kind != null
                        && (!kind.isInteger()
                            || kind.type().bare().name().matches("Int\\d+|UInt(8|16|32)")));
  }

  /** So many buckets on the shards of that table, for keys that {@link #meet} others. */
  public static Sharding byHash(Table onto, List<Expression> keys, int count) {
    return new Sharding(
        onto,
        "hash",
        Lists.map(keys, key -> Objects.requireNonNull(KeyKind.of(key)).name()),
        true,
        count);
  }

  /** Null unless rows with these keys can be dealt out by that rule. */
  public @Nullable Shuffle of(Sharding by, List<Expression> keys) {
    Cluster cluster = context.catalog().cluster(by.engine().cluster()).orElse(null);
    if (cluster == null
        || cluster.shards().size() < 2
        || (by.isStored() && (by.declared() || !TOTAL.matcher(by.function()).matches()))) {
      return null;
    }
    List<Expression> operands = new ArrayList<>();
    for (int at = 0; at < keys.size(); at++) {
      Expression operand = operand(by, at, keys.get(at));
      if (operand == null) {
        return null;
      }
      operands.add(operand);
    }
    int shards = cluster.shards().size();
    String formula =
        by.isStored()
            ? asStored(by, cluster)
            : IntStream.range(0, keys.size())
                .mapToObj(Shuffle::name)
                .collect(Collectors.joining(", ", "cityHash64(", ") % " + by.buckets() + " + 1"));
    // A row with a NULL key matches no other, but an outer join returns it.
    boolean nullable =
        Lists.any(keys, key -> !(key instanceof ColumnId column) || column.type().isNullable());
    return new Shuffle(
        by,
        keys,
        operands,
        nullable ? "ifNull(" + formula + ", 1)" : formula,
        by.isStored() ? shards : by.buckets(),
        shards);
  }

  /**
   * A number that the stored key's type cannot hold matches nothing there, so it may wrap around.
   */
  private static @Nullable Expression operand(Sharding by, int at, Expression key) {
    KeyKind kind = KeyKind.of(key);
    if (kind == null || !by.isStored()) {
      return kind != null && kind.name().equals(by.columns().get(at)) ? kind.converted(key) : null;
    }
    DataType stored = typeOf(by, at);
    if (!kind.isJustLike(KeyKind.of(stored))) {
      return null;
    }
    return kind.isInteger() && !stored.hasValuesOf(kind.type())
        ? Expression.call("to" + stored.bare(), key)
        : key;
  }

  private static String asStored(Sharding by, Cluster cluster) {
    String key =
        Pattern.compile("#(\\d+)")
            .matcher(by.function())
            .replaceAll(slot -> Shuffle.name(Integer.parseInt(slot.group(1))))
            .replaceAll(" (?=[(),])|(?<=\\() ", "")
            .strip();
    List<Column> columns =
        IntStream.range(0, by.columns().size())
            .mapToObj(at -> Column.of(Shuffle.name(at), typeOf(by, at).name()))
            .toList();
    return ShardFormula.shardOf(
        key,
        new Table(by.table().name(), by.engine(), columns),
        cluster,
        Integer.toString(cluster.shards().size()));
  }

  private static DataType typeOf(Sharding by, int at) {
    return new DataType(by.table().column(by.columns().get(at)).map(Column::type).orElse(""));
  }
}
