package dev.shardwise.rewriter.dialect;

import static dev.shardwise.rewriter.dialect.Trait.AGGREGATES;
import static dev.shardwise.rewriter.dialect.Trait.ANY_WITH_SHADOWS_COLUMN;
import static dev.shardwise.rewriter.dialect.Trait.ARRAY_JOIN;
import static dev.shardwise.rewriter.dialect.Trait.CROSS_JOIN_AWAITS_WHERE;
import static dev.shardwise.rewriter.dialect.Trait.CTES;
import static dev.shardwise.rewriter.dialect.Trait.FILTERED;
import static dev.shardwise.rewriter.dialect.Trait.FIRST_TABLE_CAPTURES_QUALIFIER;
import static dev.shardwise.rewriter.dialect.Trait.FROM_MATERIALIZED_VIEW;
import static dev.shardwise.rewriter.dialect.Trait.IN_FILTERS_UNSHARDED_SUBQUERY;
import static dev.shardwise.rewriter.dialect.Trait.IN_IS_RESULT_COLUMN;
import static dev.shardwise.rewriter.dialect.Trait.IN_RETURNS_LOW_CARDINALITY;
import static dev.shardwise.rewriter.dialect.Trait.ITEM_HOLDS_SUBQUERY;
import static dev.shardwise.rewriter.dialect.Trait.ITEM_IS_UNUSED;
import static dev.shardwise.rewriter.dialect.Trait.JOINS;
import static dev.shardwise.rewriter.dialect.Trait.JOINS_SEVERAL;
import static dev.shardwise.rewriter.dialect.Trait.LIMIT_BY;
import static dev.shardwise.rewriter.dialect.Trait.OUTERMOST;
import static dev.shardwise.rewriter.dialect.Trait.PADS_FIRST_TABLE;
import static dev.shardwise.rewriter.dialect.Trait.PINS_KEY;
import static dev.shardwise.rewriter.dialect.Trait.POSITIONS;
import static dev.shardwise.rewriter.dialect.Trait.PREDICATES_PUSHED_AS_TEXT;
import static dev.shardwise.rewriter.dialect.Trait.READS_ALIAS_COLUMN_OF_FIRST;
import static dev.shardwise.rewriter.dialect.Trait.RENAMES_WITH_ALIAS;
import static dev.shardwise.rewriter.dialect.Trait.REPEATS_LABEL;
import static dev.shardwise.rewriter.dialect.Trait.REUSES_SELF_ALIAS;
import static dev.shardwise.rewriter.dialect.Trait.SHADOWS_FIRST_TABLE;
import static dev.shardwise.rewriter.dialect.Trait.SIDE_HAS_ALIAS_COLUMN_READ;
import static dev.shardwise.rewriter.dialect.Trait.SIDE_HAS_MATERIALIZED_COLUMN_READ;
import static dev.shardwise.rewriter.dialect.Trait.SIDE_HAS_NAMESAKE;
import static dev.shardwise.rewriter.dialect.Trait.SIDE_IS_BARE_CTE;
import static dev.shardwise.rewriter.dialect.Trait.SIDE_IS_FILTERED_BY_IN;
import static dev.shardwise.rewriter.dialect.Trait.SIDE_IS_FUNCTION;
import static dev.shardwise.rewriter.dialect.Trait.SIDE_IS_GATHERED;
import static dev.shardwise.rewriter.dialect.Trait.SIDE_IS_LOCAL;
import static dev.shardwise.rewriter.dialect.Trait.SIDE_IS_NAMED_LIKE_A_CTE;
import static dev.shardwise.rewriter.dialect.Trait.SIDE_IS_SUBQUERY;
import static dev.shardwise.rewriter.dialect.Trait.SIDE_MAY_REPEAT_LABEL;
import static dev.shardwise.rewriter.dialect.Trait.SIDE_READS_CTE;
import static dev.shardwise.rewriter.dialect.Trait.SIDE_READS_OUTER_CTE;
import static dev.shardwise.rewriter.dialect.Trait.SUBQUERY_NAMED_BY_POSITION;
import static dev.shardwise.rewriter.dialect.Trait.UNREAD_GROUP;
import static dev.shardwise.rewriter.dialect.Trait.WHOLE_STATEMENT;
import static dev.shardwise.rewriter.dialect.Trait.WINDOW;
import static dev.shardwise.rewriter.dialect.Trait.WITH_SHADOWS_COLUMN;
import static java.util.function.Predicate.not;

import dev.shardwise.rewriter.dialect.Fault.Step;
import java.util.List;

/** The faults that come from the way the old analyzer rewrites and sends text. */
final class OldAnalyzerFaults {
  private static final String WITH_REACHES_BACK =
      "when the old analyzer reads a subquery again, an alias of WITH hides a column of a CTE before it";

  static final List<Fault> ALL =
      List.of(
          Fault.givesWrongResult(
              "self-alias-twice",
              Step.RUN_ON_SHARDS,
              REUSES_SELF_ALIAS,
              "the old analyzer would apply an alias twice, where it has the name of a column that it reads"),
          Fault.fails(
              "join-from-materialized-view",
              Step.RUN_ON_SHARDS,
              FROM_MATERIALIZED_VIEW.and(JOINS),
              "behind a materialized view, the old analyzer loses the columns of a join in several clauses"),
          Fault.fails(
              "with-alias-renamed",
              Step.RUN_ON_SHARDS,
              RENAMES_WITH_ALIAS,
              "the old analyzer loses a column that gives an alias of WITH another name"),
          Fault.fails(
              "with-alias-over-column",
              Step.RUN_ON_SHARDS,
              WITH_SHADOWS_COLUMN,
              "the old analyzer may lose a column of a Distributed table that has the name of an alias of WITH"),
          Fault.givesWrongResult(
              "with-alias-aggregated",
              Step.REPRINT,
              WITH_SHADOWS_COLUMN.and(AGGREGATES),
              "when the old analyzer reads a subquery again, an aggregate takes the column for an alias of WITH with its name"),
          Fault.fails(
              "in-copied-into-join",
              Step.RUN_ON_SHARDS,
              IN_FILTERS_UNSHARDED_SUBQUERY,
              "the old analyzer would copy an IN of a filter into a joined subquery, and then refuse that"),
          Fault.fails(
              "in-named-by-position",
              Step.RUN_ON_SHARDS,
              SUBQUERY_NAMED_BY_POSITION,
              "the old analyzer would take a subquery in a column that a later clause names by position for two different ones"),
          Fault.givesWrongResult(
              "low-cardinality-in",
              Step.RUN_ON_SHARDS,
              WHOLE_STATEMENT.and(IN_RETURNS_LOW_CARDINALITY),
              "on the shards, the old analyzer gives an IN on a LowCardinality column another type"),
          Fault.fails(
              "group-by-all-unread",
              Step.RUN_ON_SHARDS,
              UNREAD_GROUP,
              "in a subquery, the old analyzer drops a key of GROUP BY ALL that nothing reads"),
          Fault.givesWrongResult(
              "repeated-label",
              Step.RUN_ON_SHARDS,
              REPEATS_LABEL,
              "the old analyzer mixes up two result columns that have one label"),
          Fault.fails(
              "window-and-limit-by",
              Step.RUN_ON_SHARDS,
              JOINS.and(WINDOW).and(LIMIT_BY),
              "in a join, the old analyzer loses columns between a window function and LIMIT BY"),
          Fault.fails(
              "qualifier-captured",
              Step.RUN_ON_SHARDS,
              FIRST_TABLE_CAPTURES_QUALIFIER,
              "the old analyzer would take another table's qualifier for the first table's name"),
          Fault.fails(
              "alias-column-lost",
              Step.RUN_ON_SHARDS,
              READS_ALIAS_COLUMN_OF_FIRST.and(
                  JOINS.or(ARRAY_JOIN).or(AGGREGATES).or(SHADOWS_FIRST_TABLE)),
              "the shards and the initiator would name an ALIAS column differently"),
          Fault.fails(
              "local-alias-column",
              Step.READ_LOCAL_FIRST,
              READS_ALIAS_COLUMN_OF_FIRST,
              "the server would mix up an ALIAS column of the local table"),
          Fault.fails(
              "local-computed-column",
              Step.JOIN_LOCAL_TABLE,
              SIDE_HAS_ALIAS_COLUMN_READ.or(SIDE_HAS_MATERIALIZED_COLUMN_READ),
              "the old analyzer may lose a MATERIALIZED or ALIAS column of a joined table"),
          Fault.fails(
              "local-namesake",
              Step.JOIN_LOCAL_TABLE,
              SIDE_HAS_NAMESAKE,
              "the old analyzer takes the alias of a local table for the first table of the same name"),
          Fault.fails(
              "cte-not-sent",
              Step.JOIN_SUBQUERY_ON_SHARDS,
              SIDE_READS_OUTER_CTE.or(CTES.and(SIDE_IS_SUBQUERY).and(JOINS_SEVERAL)),
              "here the old analyzer does not send WITH to the shards"),
          Fault.fails(
              "in-loses-cte",
              Step.IN_ON_SHARDS,
              SIDE_READS_OUTER_CTE,
              "here the old analyzer does not send WITH to the shards"),
          Fault.fails(
              "in-copied-into-local",
              Step.JOIN_SUBQUERY_ON_SHARDS,
              SIDE_IS_LOCAL.and(SIDE_IS_SUBQUERY).and(SIDE_IS_FILTERED_BY_IN),
              "the old analyzer would copy an IN of a filter into a joined subquery, and then refuse that"),
          Fault.fails(
              "global-namesake",
              Step.JOIN_GLOBAL,
              SIDE_HAS_NAMESAKE,
              "the old analyzer takes a GLOBAL table for another of the same name"),
          Fault.givesWrongResult(
              "global-named-like-cte",
              Step.JOIN_GLOBAL,
              SIDE_IS_NAMED_LIKE_A_CTE,
              "the old analyzer has the shards read the CTE of the same name in place of a GLOBAL table"),
          Fault.fails(
              "global-computed-column",
              Step.JOIN_GLOBAL,
              SIDE_HAS_ALIAS_COLUMN_READ.or(SIDE_HAS_MATERIALIZED_COLUMN_READ),
              "the old analyzer may lose a MATERIALIZED or ALIAS column of a joined table"),
          Fault.fails(
              "global-cte-or-function",
              Step.JOIN_GLOBAL_UNWRAPPED,
              SIDE_IS_FUNCTION.or(SIDE_IS_BARE_CTE),
              "the old analyzer has each shard take the name of a CTE for its definition"),
          Fault.fails(
              "right-computed-column",
              Step.JOIN_ON_INITIATOR_UNWRAPPED,
              SIDE_IS_GATHERED
                  .or(not(OUTERMOST))
                  .and(SIDE_HAS_ALIAS_COLUMN_READ.or(SIDE_HAS_MATERIALIZED_COLUMN_READ)),
              "the old analyzer may lose a MATERIALIZED or ALIAS column of a joined table"),
          Fault.fails(
              "global-in-by-position",
              Step.GLOBAL_IN,
              IN_IS_RESULT_COLUMN.and(POSITIONS),
              "the server would take a GLOBAL IN in a column that a later clause names for two different ones"),
          Fault.fails(
              "pushed-in-loses-cte",
              Step.PUSH_PLAIN_IN,
              PREDICATES_PUSHED_AS_TEXT.and(SIDE_READS_CTE),
              "here the old analyzer does not send WITH to the shards"),
          Fault.fails(
              "global-repeated-label",
              Step.SEND_OPERAND_LABELS,
              SIDE_MAY_REPEAT_LABEL,
              "the old analyzer refuses a GLOBAL subquery that has two columns with one name"),
          Fault.fails(
              "with-subquery-copied",
              Step.KEEP_IN_WITH,
              ITEM_HOLDS_SUBQUERY,
              "the old analyzer would copy it into the subqueries that the shards run, and then refuse that"),
          Fault.fails(
              "with-unused",
              Step.KEEP_IN_WITH,
              ITEM_IS_UNUSED,
              "the old analyzer does not send the columns that only an unused alias of WITH names"),
          Fault.givesWrongResult(
              "equality-moved-to-comma",
              Step.LEAVE_EQUALITIES_BARE,
              CROSS_JOIN_AWAITS_WHERE,
              "once WHERE names no alias, the old analyzer applies it to a comma join, ahead of a join that must come first"),
          Fault.fails(
              "with-hides-column",
              Step.INHERIT_WITH,
              WITH_SHADOWS_COLUMN,
              "the old analyzer would copy it into each subquery, where it hides a column of the same name"),
          Fault.givesWrongResult(
              "pin-changes-type",
              Step.PIN_IN,
              IN_RETURNS_LOW_CARDINALITY,
              "the old analyzer gives an IN on a LowCardinality column that type too, but not with a condition beside it"),
          Fault.fails(
              "with-reaches-back-in-in",
              Step.IN_ON_SHARDS,
              ANY_WITH_SHADOWS_COLUMN.and(SIDE_READS_CTE),
              WITH_REACHES_BACK),
          Fault.fails(
              "with-reaches-back-in-join",
              Step.JOIN_SUBQUERY_ON_SHARDS,
              ANY_WITH_SHADOWS_COLUMN.and(SIDE_READS_CTE),
              WITH_REACHES_BACK),
          Fault.givesWrongResult(
              "skip-padded-rows",
              Step.SKIP_SHARDS,
              PADS_FIRST_TABLE.and(PINS_KEY),
              "optimize_skip_unused_shards would skip shards that return unmatched right rows"),
          Fault.fails(
              "skip-array-join",
              Step.SKIP_SHARDS,
              ARRAY_JOIN.and(FILTERED),
              "optimize_skip_unused_shards makes the old analyzer look for an array's element among the table's columns"));

  private OldAnalyzerFaults() {}
}
