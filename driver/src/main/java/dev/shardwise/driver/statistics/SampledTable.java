package dev.shardwise.driver.statistics;

import dev.shardwise.driver.lookup.LookupSettings;
import dev.shardwise.driver.lookup.Lookups;
import dev.shardwise.driver.lookup.Row;
import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.catalog.ColumnSample;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.text.Quoting;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The initiator's part of a table, from which the whole is estimated.
 *
 * @param stamp changes with its definition
 * @param rows on the initiator
 * @param shardedBy the columns of the sharding key
 */
public record SampledTable(
    Table stored, String stamp, long rows, int shards, List<String> shardedBy) {
  /** A table up to this size is read whole, as its columns often follow the order of its rows. */
  private static final long WHOLE = 100_000;

  private static final long SAMPLE = 20_000;

  private static final Pattern COUNTABLE =
      Pattern.compile(
          "(LowCardinality\\()?(Nullable\\()?(U?Int|Float|Decimal|Bool|Date|Enum|UUID|IPv|(Fixed)?String).*");

  /**
   * Equal for as long as an estimate holds: until the table has doubled, halved or been altered.
   */
  Object identity() {
    return List.of(stored.name(), stamp, Long.numberOfLeadingZeros(rows), shards, shardedBy);
  }

  boolean canSample(String name) {
    return stored
        .column(name)
        .filter(
            column ->
                column.kind() == Column.Kind.ORDINARY || column.kind() == Column.Kind.MATERIALIZED)
        .filter(column -> COUNTABLE.matcher(column.type()).matches())
        .isPresent();
  }

  Map<String, ColumnSample> sample(List<String> columns, Lookups lookups, LookupSettings settings)
      throws SQLException {
    List<String> names = columns.stream().map(Quoting::name).toList();
    String measures =
        names.stream()
            .map(
                name ->
                    "arrayMap(_n -> toUInt64(countEqual(arrayEnumerateUniq(groupArray(%1$s)), _n)), [1, 2, 3]), [toUInt64(sum(byteSize(%1$s)))]"
                        .formatted(name))
            .collect(Collectors.joining(", "));
    List<Row> values =
        lookups.load(
            "(SELECT arrayConcat([count()], %s) AS _measures FROM (SELECT %s FROM %s LIMIT %d)) ARRAY JOIN _measures AS _value%s"
                .formatted(
                    measures,
                    String.join(", ", names),
                    stored.name().sql(),
                    rows <= WHOLE ? WHOLE : SAMPLE,
                    settings.forLoad()),
            "_value");
    long read = values.isEmpty() ? 0 : values.get(0).number(0);
    Map<String, ColumnSample> samples = new HashMap<>();
    for (int at = 0; read > 0 && at < columns.size(); at++) {
      // How many values came at least once, twice and three times.
      long[] often =
          values.subList(1 + 4 * at, 5 + 4 * at).stream().mapToLong(row -> row.number(0)).toArray();
      Seen seen = new Seen(Math.max(1, often[0]), often[0] - often[1], often[1] - often[2]);
      samples.put(
          columns.get(at),
          new ColumnSample(
              Math.round(distinct(columns.get(at), seen, read)), (int) (often[3] / read)));
    }
    return samples;
  }

  long rowsToRead(String condition, Lookups lookups, Duration limit) throws SQLException {
    String explain =
        "EXPLAIN ESTIMATE SELECT 1 FROM %s WHERE %s".formatted(stored.name().sql(), condition);
    return shards * lookups.column(limit, explain, 4).stream().mapToLong(Long::parseLong).sum();
  }

  /** The different values of a sample, and how many of them came just once and just twice. */
  record Seen(long values, long once, long twice) {
    /** Chao's estimate, which a few very frequent values do not mislead. */
    double population() {
      return values + once * (once - 1.0) / (2 * (twice + 1));
    }
  }

  double distinct(String column, Seen seen, long read) {
    double all = (double) rows * shards;
    boolean sortedBy = ((Engine.Plain) stored.engine()).primaryKey().indexOf(column) == 0;
    // The rest of the table has other values than the first rows do.
    double own =
        read >= rows
            ? seen.values()
            : sortedBy ? (double) seen.values() * rows / read : seen.population();
    boolean otherShardsDiffer = shardedBy.equals(List.of(column)) || own > 0.9 * rows;
    return Math.min(all, otherShardsDiffer ? own * shards : own);
  }
}
