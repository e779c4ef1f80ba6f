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
                    "toUInt64(ifNull(uniq(%1$s), 0)), toUInt64(sum(byteSize(%1$s)))"
                        .formatted(name))
            .collect(Collectors.joining(", "));
    List<Row> values =
        lookups.load(
            "(SELECT [count(), %s] AS _measures FROM (SELECT %s FROM %s LIMIT %d)) ARRAY JOIN _measures AS _value%s"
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
      samples.put(
          columns.get(at),
          new ColumnSample(
              Math.round(
                  distinct(columns.get(at), Math.max(1, values.get(1 + 2 * at).number(0)), read)),
              (int) (values.get(2 + 2 * at).number(0) / read)));
    }
    return samples;
  }

  long rowsToRead(String condition, Lookups lookups, Duration limit) throws SQLException {
    String explain =
        "EXPLAIN ESTIMATE SELECT 1 FROM %s WHERE %s".formatted(stored.name().sql(), condition);
    return shards * lookups.column(limit, explain, 4).stream().mapToLong(Long::parseLong).sum();
  }

  double distinct(String column, long seen, long read) {
    double all = (double) rows * shards;
    boolean sortedBy = ((Engine.Plain) stored.engine()).primaryKey().indexOf(column) == 0;
    // The rest of the table has other values than the first rows do.
    double own =
        read >= rows ? seen : sortedBy ? (double) seen * rows / read : population(seen, read, all);
    boolean otherShardsDiffer = shardedBy.equals(List.of(column)) || own > 0.9 * rows;
    return Math.min(all, otherShardsDiffer ? own * shards : own);
  }

  /** The number of equally frequent values of which so many rows would show that many. */
  private static double population(long seen, long read, double most) {
    double low = seen;
    double high = Math.max(most, low);
    while (high > low * 1.01) {
      double middle = Math.sqrt(low * high);
      if (-middle * Math.expm1(-read / middle) < seen) {
        low = middle;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
