package dev.shardwise.rewriter.relation;

import dev.shardwise.rewriter.bind.AliasColumn;
import dev.shardwise.rewriter.bind.ColumnId;
import dev.shardwise.rewriter.bind.JoinStep.Equality;
import dev.shardwise.rewriter.bind.Scalar;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.text.OwnNames;
import dev.shardwise.rewriter.text.Quoting;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A subquery that a plan puts around one table of FROM. PREWHERE on that table moves inside.
 *
 * @param columns those that it keeps; empty for all
 * @param filters copies of conditions of the SELECT around
 * @param carried copies of conditions on the keys that it is joined to
 * @param placed for a first table that each shard reads for itself, through {@code cluster()}
 * @param merge for a table whose versions of a row lie on several shards
 * @param computed the ALIAS columns whose expressions the SELECT around computes itself
 */
public record Envelope(
    List<String> columns,
    List<Scalar> filters,
    @Nullable KeyCut cut,
    List<AliasColumn> computed,
    Set<Option> options,
    List<Carried> carried,
    @Nullable Proof placed,
    @Nullable Merge merge) {
  public static final Envelope PLAIN =
      new Envelope(List.of(), List.of(), null, List.of(), Set.of(), List.of(), null, null);

  /** A column that is 1 in every row that the subquery returns. */
  public static final String MARK = OwnNames.PREFIX + "kept";

  /** What else it does. */
  public enum Option {
    /** It is {@code view(SELECT ...)}, which the server takes for a table. */
    AS_VIEW,
    /** It has a LIMIT that no table reaches. No filter is pushed down through a LIMIT. */
    BARRIER,
    /** PREWHERE is applied above the barrier, on the initiator. */
    LIFTS_PREWHERE,
    /** It marks its rows with {@link #MARK}, and WHERE drops the joined rows that lack the mark. */
    MARKS_ROWS,
    /** It defines anew each alias of WITH that has the name of one of its columns. */
    SHIELDS_COLUMNS,
    DROPS_FINAL
  }

  /**
   * Keeps only the rows whose keys an earlier table has.
   *
   * @param filters of that table
   * @param local what each shard reads the keys from; null if they are read from all shards
   * @param bothSides whether the first table is cut by the very same set
   * @param distinct whether the keys repeat so often that each is better sent once
   */
  public record KeyCut(
      List<Equality> keys,
      List<Scalar> filters,
      @Nullable Table local,
      boolean bothSides,
      boolean distinct) {}

  /** A condition on one column of another table, which is to be asked of this column instead. */
  public record Carried(Scalar filter, ColumnId column) {}

  /**
   * Keeps one row for each key, as FINAL does in a ReplacingMergeTree.
   *
   * @param key expressions, as the table's definition spells them
   * @param version the column whose highest value wins; null if any row will do
   * @param deleted the column by which the winner says that there is no row, or null
   */
  public record Merge(List<String> key, @Nullable String version, @Nullable String deleted) {
    /** Whether all versions of a row agree in that column. */
    public boolean keeps(ColumnId column) {
      return key.contains(column.name()) || key.contains(Quoting.name(column.name()));
    }
  }

  public Envelope merging(Merge versions) {
    return new Envelope(columns, filters, cut, computed, options, carried, placed, versions);
  }

  public Envelope carrying(List<Carried> conditions) {
    return new Envelope(columns, filters, cut, computed, options, conditions, placed, merge);
  }

  public Envelope onEachShard(Proof proof) {
    return new Envelope(columns, filters, cut, computed, options, carried, proof, merge);
  }

  public boolean has(Option option) {
    return options.contains(option);
  }

  public Envelope with(Option option) {
    Set<Option> more = EnumSet.of(option);
    more.addAll(options);
    return new Envelope(columns, filters, cut, computed, more, carried, placed, merge);
  }

  public Envelope keeping(List<String> only) {
    return new Envelope(only, filters, cut, computed, options, carried, placed, merge);
  }

  public Envelope filteredBy(List<Scalar> conditions) {
    return new Envelope(columns, conditions, cut, computed, options, carried, placed, merge);
  }

  public Envelope cutBy(KeyCut keys) {
    return new Envelope(columns, filters, keys, computed, options, carried, placed, merge);
  }

  public Envelope computing(List<AliasColumn> aliases) {
    return new Envelope(columns, filters, cut, aliases, options, carried, placed, merge);
  }
}
