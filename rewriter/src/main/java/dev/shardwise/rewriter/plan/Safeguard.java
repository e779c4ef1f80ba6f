package dev.shardwise.rewriter.plan;

/**
 * The conditions that keep a plan right. The differential test switches each off in turn, to show
 * that it would notice; nothing else does.
 */
public enum Safeguard {
  /** Colocated tables have the same shards, order and weights. */
  SAME_LAYOUT,
  /** Their sharding expressions are the same, up to column names. */
  SAME_SHARDING_FUNCTION,
  /** Their sharding columns have identical types. */
  SAME_KEY_TYPES,
  /** Equalities pair up every sharding column, position by position. */
  WHOLE_KEY_PAIRED,
  /** The rows lie where the key says. */
  VERIFIED_PLACEMENT,
  /** An alias that shadows a column is not that column. */
  ALIASES_SHADOW,
  /** A CTE that shadows a table is not that table. */
  CTES_SHADOW,
  /** A key on the optional side of an outer join may be a default value. */
  OPTIONAL_SIDE_UNPLACED,
  /** A key of a broadcast table is on every shard. */
  BROADCAST_SIDE_UNPLACED,
  /** A colocated subquery has no LIMIT. */
  NO_LIMIT_PER_SHARD,
  /** A colocated subquery has no window function. */
  NO_WINDOW_PER_SHARD,
  /** A colocated subquery groups by the key, or not at all. */
  GROUPED_BY_KEY,
  /** What runs after the shards' results are merged cannot read a local table. */
  MERGED_ON_INITIATOR,
  /** With the old analyzer, only the first join runs on the shards. */
  OLD_ANALYZER_FIRST_JOIN,
  /** RIGHT, FULL and ANY INNER joins are not broadcast. */
  JOIN_KIND_BROADCASTS,
  /** A GLOBAL IN is not pushed down into two Distributed reads. */
  ONE_PUSHED_READ,
  /** A gathered table keeps the MATERIALIZED and ALIAS columns that are read. */
  HIDDEN_COLUMNS_KEPT,
  /** An IN that names a result column keeps its label. */
  LABELS_KEPT,
  /** A filter does not move into the optional side of an outer join. */
  FILTER_NOT_INTO_OPTIONAL_SIDE,
  /** A filter does not move below an ANY, SEMI or ASOF join, which picks its row first. */
  FILTER_NOT_BELOW_ROW_CHOICE,
  /** A filter that may throw stays behind what guards it. */
  FILTER_CANNOT_THROW,
  /** Only inner joins change sides. */
  ONLY_INNER_JOINS_SWAP,
  /** Sides do not swap where that changes a star, a label or an unqualified name. */
  SWAP_KEEPS_NAMES,
  /** A right side whose unmatched rows are returned is not cut to the left keys. */
  CUT_ONLY_UNPRESERVED_SIDE,
  /** DISTINCT does not go before a LIMIT. */
  DISTINCT_NOT_BEFORE_LIMIT,
  /** An INSERT ... SELECT runs on each shard only where that stores the same rows there. */
  PER_SHARD_INSERT_PROVEN
}
