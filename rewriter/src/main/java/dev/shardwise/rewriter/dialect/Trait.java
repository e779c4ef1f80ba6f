package dev.shardwise.rewriter.dialect;

import java.util.function.Predicate;

/** What a {@link Fault} may ask about a {@link Situation}. */
public enum Trait implements Predicate<Situation> {
  // Of the SELECT.
  FROM_SHARDED_TABLE,
  FROM_MERGE_TABLE,
  FROM_SHARDED_VIEW,
  /** One that stores its rows in a sharded table. */
  FROM_MATERIALIZED_VIEW,
  FROM_ONE_SHARD,
  /** Its shards pass the query on to further shards. */
  FROM_TWO_LEVELS,
  JOINS,
  JOINS_SEVERAL,
  /** The ON of a join reads no column of its right table. */
  JOINS_WITHOUT_KEY,
  /** {@code a, b RIGHT JOIN c ... WHERE a.x = b.x AND alias}: one node filters last. */
  CROSS_JOIN_AWAITS_WHERE,
  /** It joins on a LowCardinality key, as a side did before a DISTINCT or the like. */
  JOINS_SIFTED_DICTIONARY,
  PADS_FIRST_TABLE,
  ARRAY_JOIN,
  BELOW_ARRAY_JOIN,
  AGGREGATES,
  /** It may have more than one key, counting the members of a tuple. */
  GROUPS_BY_SEVERAL,
  SUBTOTALS,
  WINDOW,
  /** {@code count() OVER ()}, where the shards may have no column to send. */
  WINDOW_WITHOUT_COLUMNS,
  QUALIFY,
  ORDER_BY,
  FILL,
  LIMIT_BY,
  /** It has DISTINCT and LIMIT BY, and no LIMIT. */
  ENDS_DISTINCT_ROWS_WITH_LIMIT_BY,
  POSITIONS,
  /** It calls {@code joinGet} on a table of which the nodes have different rows. */
  JOIN_GET_DIFFERS,
  OUTERMOST,
  WHOLE_STATEMENT,
  /** WHERE, or a SELECT around, may filter it. */
  FILTERED,
  /** {@code WHERE key = 1}, on the first table's sharding key. */
  PINS_KEY,
  /** {@code SELECT a + 1 AS b, b + 1 AS c ORDER BY 2}, or the like with GROUP BY. */
  POSITION_OVER_ALIAS,
  /** An IN of its ON reads a CTE. */
  ON_READS_CTE,
  /** {@code SELECT a.id FROM a FULL JOIN b USING (id) WHERE id > 1}. */
  READS_FULL_KEY_BOTH_WAYS,
  /** {@code id + 1 AS id}, with {@code id AS again} or {@code max(id)}. */
  REUSES_SELF_ALIAS,
  /** {@code SELECT a.cls, a.id AS cls}, or with a star for the first. */
  REPEATS_LABEL,
  /** A set operation that removes duplicates, over two columns with one label. */
  DEDUPLICATES_REPEATED_LABEL,
  /** {@code SELECT a AS b, b AS a, a}. */
  REPEATS_CIRCULAR_ALIAS,
  /** Two result columns may have one label, and are not the same column. */
  LABELS_TWO_COLUMNS_ALIKE,
  /** An alias has the name of a column of the first table. */
  SHADOWS_FIRST_TABLE,
  /** {@code FROM (SELECT id + 1 AS id FROM t)}: a label is that of another column that it reads. */
  RELABELS_FOR_A_READER,
  /** It has DISTINCT or ORDER BY, and no LIMIT that would keep a filter from outside out. */
  MERGES_FILTERABLE_ROWS,
  /** An alias of WITH has the name of a column. */
  WITH_SHADOWS_COLUMN,
  /** {@code WITH a + 1 AS b SELECT b AS c}. */
  RENAMES_WITH_ALIAS,
  /** A later table is called by the first table's own name. */
  FIRST_TABLE_CAPTURES_QUALIFIER,
  /** A bare name is a column of two reads of one table. */
  TIED_NAME,
  /** GROUP BY ALL has a key that the SELECT around does not read. */
  UNREAD_GROUP,
  READS_ALIAS_COLUMN,
  READS_ALIAS_COLUMN_OF_FIRST,
  /** An ALIAS column that it reads has the name of another column, or of an alias. */
  READS_AMBIGUOUS_ALIAS_COLUMN,
  JOINS_ON_ALIAS_COLUMN,
  /** It reads one whose table an outer join may pad, or that reads a key which USING widens. */
  JOIN_CHANGES_ALIAS_COLUMN,
  /** It reads an ALIAS column, and may also compute that column's expression after WHERE. */
  RECOMPUTES_ALIAS_COLUMN,
  /** It groups, aggregates or sorts by a scalar subquery that gives an array or a tuple. */
  MERGES_BY_COMPOSITE_SCALAR,
  SUBQUERY_NAMED_BY_POSITION,
  /** A result column holds an IN whose subquery has an ARRAY JOIN. */
  RETURNS_IN_OF_ARRAY_JOIN,
  IN_RETURNS_LOW_CARDINALITY,
  /** The server may copy an IN into a joined subquery that every shard runs whole. */
  IN_FILTERS_UNSHARDED_SUBQUERY,
  /** Somewhere in the statement. */
  ANY_WITH_SHADOWS_COLUMN,
  /** Somewhere in the statement. */
  CTES,
  /** The statement has an IN subquery or a JOIN. */
  STATEMENT_JOINS,

  // Of the table, or of the IN's right side.
  SIDE_IS_SUBQUERY,

  SIDE_IS_BARE_CTE,
  SIDE_IS_FUNCTION,

  SIDE_IS_SENT,
  SIDE_IS_LOCAL,
  SIDE_IS_GATHERED,

  SIDE_HAS_PREWHERE,
  /** It goes by its own name, which another table of the SELECT has too. */
  SIDE_HAS_NAMESAKE,
  SIDE_IS_NAMED_LIKE_A_CTE,
  SIDE_HAS_ALIAS_COLUMN_READ,
  SIDE_HAS_MATERIALIZED_COLUMN_READ,
  /** A SELECT in it, at any depth, has {@link #JOIN_CHANGES_ALIAS_COLUMN}. */
  SIDE_JOIN_CHANGES_ALIAS_COLUMN,
  /** The server may copy an IN of a filter into it. */
  SIDE_IS_FILTERED_BY_IN,
  SIDE_READS_CTE,
  /** One that a SELECT around this one defines. */
  SIDE_READS_OUTER_CTE,
  SIDE_READS_OWN_NODE,
  SIDE_HAS_VIEW_ARGUMENTS,
  /** It may group or sort by a literal. */
  SIDE_HAS_LITERAL_KEY,
  SIDE_IS_SET_OPERATION,
  SIDE_MAY_REPEAT_LABEL,

  // Of the IN.
  IN_IS_RESULT_COLUMN,
  /** It gives a value, and does not filter the rows that the shards read. */
  IN_IS_COMPUTED,
  /** Another IN is part of its left side. */
  IN_TESTS_ANOTHER,
  IN_IS_AFTER_MERGE,
  IN_REACHES_TWO_READS,

  // Of an item of WITH.
  ITEM_IS_UNUSED,
  ITEM_HOLDS_SUBQUERY,

  // Of the settings.
  SEPARATE_SNAPSHOTS,
  SKIPS_SHARDS,
  PREDICATES_PUSHED_AS_TEXT;

  @Override
  public boolean test(Situation situation) {
    return situation.has(this);
  }
}
