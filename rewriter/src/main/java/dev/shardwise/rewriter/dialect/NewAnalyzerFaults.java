package dev.shardwise.rewriter.dialect;

import static dev.shardwise.rewriter.dialect.Trait.AGGREGATES;
import static dev.shardwise.rewriter.dialect.Trait.ARRAY_JOIN;
import static dev.shardwise.rewriter.dialect.Trait.BELOW_ARRAY_JOIN;
import static dev.shardwise.rewriter.dialect.Trait.FROM_MATERIALIZED_VIEW;
import static dev.shardwise.rewriter.dialect.Trait.FROM_MERGE_TABLE;
import static dev.shardwise.rewriter.dialect.Trait.FROM_SHARDED_TABLE;
import static dev.shardwise.rewriter.dialect.Trait.FROM_SHARDED_VIEW;
import static dev.shardwise.rewriter.dialect.Trait.FROM_TWO_LEVELS;
import static dev.shardwise.rewriter.dialect.Trait.GROUPS_BY_SEVERAL;
import static dev.shardwise.rewriter.dialect.Trait.IN_IS_AFTER_MERGE;
import static dev.shardwise.rewriter.dialect.Trait.IN_IS_COMPUTED;
import static dev.shardwise.rewriter.dialect.Trait.IN_IS_RESULT_COLUMN;
import static dev.shardwise.rewriter.dialect.Trait.IN_REACHES_TWO_READS;
import static dev.shardwise.rewriter.dialect.Trait.IN_TESTS_ANOTHER;
import static dev.shardwise.rewriter.dialect.Trait.JOINS;
import static dev.shardwise.rewriter.dialect.Trait.JOINS_ON_ALIAS_COLUMN;
import static dev.shardwise.rewriter.dialect.Trait.JOINS_SEVERAL;
import static dev.shardwise.rewriter.dialect.Trait.JOINS_SIFTED_DICTIONARY;
import static dev.shardwise.rewriter.dialect.Trait.JOINS_WITHOUT_KEY;
import static dev.shardwise.rewriter.dialect.Trait.JOIN_CHANGES_ALIAS_COLUMN;
import static dev.shardwise.rewriter.dialect.Trait.JOIN_GET_DIFFERS;
import static dev.shardwise.rewriter.dialect.Trait.LABELS_TWO_COLUMNS_ALIKE;
import static dev.shardwise.rewriter.dialect.Trait.LIMIT_BY;
import static dev.shardwise.rewriter.dialect.Trait.MERGES_BY_COMPOSITE_SCALAR;
import static dev.shardwise.rewriter.dialect.Trait.MERGES_FILTERABLE_ROWS;
import static dev.shardwise.rewriter.dialect.Trait.ON_READS_CTE;
import static dev.shardwise.rewriter.dialect.Trait.ORDER_BY;
import static dev.shardwise.rewriter.dialect.Trait.POSITION_OVER_ALIAS;
import static dev.shardwise.rewriter.dialect.Trait.READS_ALIAS_COLUMN;
import static dev.shardwise.rewriter.dialect.Trait.READS_AMBIGUOUS_ALIAS_COLUMN;
import static dev.shardwise.rewriter.dialect.Trait.READS_FULL_KEY_BOTH_WAYS;
import static dev.shardwise.rewriter.dialect.Trait.RECOMPUTES_ALIAS_COLUMN;
import static dev.shardwise.rewriter.dialect.Trait.RELABELS_FOR_A_READER;
import static dev.shardwise.rewriter.dialect.Trait.REPEATS_CIRCULAR_ALIAS;
import static dev.shardwise.rewriter.dialect.Trait.RETURNS_IN_OF_ARRAY_JOIN;
import static dev.shardwise.rewriter.dialect.Trait.SEPARATE_SNAPSHOTS;
import static dev.shardwise.rewriter.dialect.Trait.SIDE_HAS_LITERAL_KEY;
import static dev.shardwise.rewriter.dialect.Trait.SIDE_HAS_PREWHERE;
import static dev.shardwise.rewriter.dialect.Trait.SIDE_HAS_VIEW_ARGUMENTS;
import static dev.shardwise.rewriter.dialect.Trait.SIDE_IS_SENT;
import static dev.shardwise.rewriter.dialect.Trait.SIDE_IS_SUBQUERY;
import static dev.shardwise.rewriter.dialect.Trait.SIDE_JOIN_CHANGES_ALIAS_COLUMN;
import static dev.shardwise.rewriter.dialect.Trait.SIDE_READS_OWN_NODE;
import static dev.shardwise.rewriter.dialect.Trait.TIED_NAME;
import static dev.shardwise.rewriter.dialect.Trait.WINDOW;
import static java.util.function.Predicate.not;

import dev.shardwise.rewriter.dialect.Fault.Step;
import java.util.List;

/** The faults of the analyzer that is the default since 24.3. */
final class NewAnalyzerFaults {

  static final List<Fault> ALL =
      List.of(
          Fault.givesWrongResult(
              "merge-several-joins",
              Step.RUN_ON_SHARDS,
              FROM_MERGE_TABLE.and(JOINS_SEVERAL),
              "the server runs several joins from a Merge table on the initiator, where a GLOBAL IN can lose its keys"),
          Fault.givesWrongResult(
              "materialized-view-swaps-columns",
              Step.RUN_ON_SHARDS,
              FROM_MATERIALIZED_VIEW
                  .and(JOINS)
                  .and(GROUPS_BY_SEVERAL.or(not(AGGREGATES).and(ORDER_BY.or(WINDOW).or(LIMIT_BY)))),
              "behind a materialized view, the server swaps the columns of a join that it then groups or sorts"),
          Fault.fails(
              "nested-array-joins",
              Step.RUN_ON_SHARDS,
              ARRAY_JOIN.and(BELOW_ARRAY_JOIN),
              "the server mixes up its ARRAY JOIN with that of a SELECT above"),
          Fault.givesWrongResult(
              "pushed-filter-reads-alias",
              Step.TAKE_OUTER_FILTER,
              MERGES_FILTERABLE_ROWS
                  .and(not(JOINS))
                  .and(not(AGGREGATES))
                  .and(RELABELS_FOR_A_READER),
              "the server sends the shards a filter from outside in which a column means the alias of its name"),
          Fault.fails(
              "join-without-key",
              Step.REPRINT,
              JOINS_SEVERAL.and(JOINS_WITHOUT_KEY),
              "the shards refuse a join whose ON reads only its left side"),
          Fault.fails(
              "outer-join-without-key",
              Step.JOIN_WITHOUT_KEY,
              situation -> true,
              "the server takes an outer join whose ON reads one side only if it can reorder the tables"),
          Fault.fails(
              "position-over-alias",
              Step.REPRINT,
              POSITION_OVER_ALIAS,
              "the shards refuse the position of a column that reads another alias"),
          Fault.fails(
              "circular-alias-repeated",
              Step.REPRINT,
              REPEATS_CIRCULAR_ALIAS,
              "the shards and the initiator would resolve a circle of aliases differently"),
          Fault.fails(
              "one-label-for-two-tables",
              Step.REPRINT,
              TIED_NAME.and(LABELS_TWO_COLUMNS_ALIKE),
              "the shards cannot return two columns under one label"),
          Fault.givesWrongResult(
              "one-label-for-element-and-column",
              Step.REPRINT,
              ARRAY_JOIN.and(LABELS_TWO_COLUMNS_ALIKE),
              "the shards mix up two columns that have one label"),
          Fault.fails(
              "full-join-key",
              Step.REPRINT,
              READS_FULL_KEY_BOTH_WAYS,
              "the shards would get one name for the merged key of a FULL JOIN and for the left table's"),
          Fault.fails(
              "alias-column-window",
              Step.RUN_ON_SHARDS,
              WINDOW.and(READS_ALIAS_COLUMN),
              "the shards and the initiator would name an ALIAS column differently"),
          Fault.fails(
              "alias-column-namesake",
              Step.REPRINT,
              READS_AMBIGUOUS_ALIAS_COLUMN,
              "the shards and the initiator would name an ALIAS column differently"),
          Fault.fails(
              "alias-column-outer-join",
              Step.REPRINT,
              JOINS_ON_ALIAS_COLUMN,
              "the shards may give an ALIAS column in the ON of an outer join two types"),
          Fault.fails(
              "local-alias-column-namesake",
              Step.READ_LOCAL_FIRST,
              READS_AMBIGUOUS_ALIAS_COLUMN,
              "the server would mix up an ALIAS column of the local table"),
          Fault.givesWrongResult(
              "padded-alias-column",
              Step.REPRINT,
              JOIN_CHANGES_ALIAS_COLUMN,
              "the shards would compute an ALIAS column after the join, from columns that the join has padded or widened"),
          Fault.givesWrongResult(
              "padded-alias-column-in-global-join",
              Step.JOIN_GLOBAL,
              SIDE_JOIN_CHANGES_ALIAS_COLUMN,
              "for GLOBAL, the server would compute an ALIAS column of the subquery after its join"),
          Fault.givesWrongResult(
              "padded-alias-column-in-global-in",
              Step.GLOBAL_IN,
              SIDE_JOIN_CHANGES_ALIAS_COLUMN,
              "for GLOBAL, the server would compute an ALIAS column of the subquery after its join"),
          Fault.givesWrongResult(
              "global-subquery-under-window",
              Step.JOIN_GLOBAL,
              WINDOW.and(not(AGGREGATES)).and(SIDE_IS_SUBQUERY.or(SIDE_HAS_PREWHERE)),
              "under a window function, the server swaps the columns of a subquery that is joined with GLOBAL"),
          Fault.givesWrongResult(
              "narrowed-under-window",
              Step.NARROW,
              WINDOW.and(not(AGGREGATES)).and(SIDE_IS_SENT),
              "under a window function, the server swaps the columns of a subquery that is joined with GLOBAL"),
          Fault.fails(
              "global-in-of-an-in",
              Step.GLOBAL_IN,
              IN_TESTS_ANOTHER,
              "the server overlooks a GLOBAL IN on the left side of another"),
          Fault.givesWrongResult(
              "global-in-after-merge",
              Step.GLOBAL_IN,
              SEPARATE_SNAPSHOTS.and(SIDE_READS_OWN_NODE).and(IN_IS_AFTER_MERGE),
              "without enable_shared_storage_snapshot_in_query, a GLOBAL IN after grouping finds the initiator's own tables empty"),
          Fault.fails(
              "pushed-literal-key",
              Step.PUSH_GLOBAL_IN,
              SIDE_HAS_LITERAL_KEY,
              "it would then take a literal that the right side groups or sorts by for a position"),
          Fault.givesWrongResult(
              "pushed-set-sent-once",
              Step.PUSH_GLOBAL_IN,
              IN_REACHES_TWO_READS,
              "with GLOBAL only one of the Distributed reads below would get its keys"),
          Fault.fails(
              "cte-in-on",
              Step.REPRINT,
              ON_READS_CTE,
              "the server sends the shards only the name of a CTE that ON reads"),
          Fault.fails(
              "in-over-array-join",
              Step.REPRINT,
              RETURNS_IN_OF_ARRAY_JOIN.and(AGGREGATES.or(ORDER_BY).or(LIMIT_BY)),
              "the shards and the initiator would name an IN that a later clause repeats differently"),
          Fault.fails(
              "limit-by-on-two-levels",
              Step.RUN_ON_SHARDS,
              FROM_TWO_LEVELS.and(LIMIT_BY).and(ORDER_BY),
              "over two levels of shards, LIMIT BY loses a sort key that is not a result column"),
          Fault.fails(
              "global-join-from-materialized-view",
              Step.JOIN_GLOBAL,
              FROM_MATERIALIZED_VIEW,
              "the server does not send a GLOBAL table to the shards behind a materialized view"),
          Fault.fails(
              "global-in-from-materialized-view",
              Step.GLOBAL_IN,
              FROM_MATERIALIZED_VIEW,
              "the server does not send a GLOBAL table to the shards behind a materialized view"),
          Fault.fails(
              "view-arguments",
              Step.GLOBAL_IN,
              SIDE_HAS_VIEW_ARGUMENTS.and(
                  FROM_MERGE_TABLE.or(IN_IS_AFTER_MERGE).or(not(FROM_SHARDED_TABLE))),
              "the server would write a view in a GLOBAL IN without its arguments"),
          Fault.fails(
              "pushed-view-arguments",
              Step.PUSH_GLOBAL_IN,
              SIDE_HAS_VIEW_ARGUMENTS,
              "the server would write a view in a GLOBAL IN without its arguments"),
          Fault.fails(
              "scalar-on-two-levels",
              Step.RUN_ON_SHARDS,
              FROM_TWO_LEVELS.and(MERGES_BY_COMPOSITE_SCALAR),
              "the two levels of shards would name a scalar subquery differently"),
          Fault.fails(
              "alias-column-twice",
              Step.GLOBAL_IN,
              RECOMPUTES_ALIAS_COLUMN.and(IN_IS_COMPUTED).and(AGGREGATES.or(ORDER_BY).or(LIMIT_BY)),
              "the shards would send one column for an ALIAS column and its expression"),
          Fault.fails(
              "sorted-in-on-two-levels",
              Step.GLOBAL_IN,
              FROM_TWO_LEVELS.and(ORDER_BY).and(IN_IS_RESULT_COLUMN),
              "the two levels of shards would name a sort key that holds it differently"),
          Fault.givesWrongResult(
                  "merged-dictionary-loses-matches",
                  Step.MERGE_JOINED_BLOCKS,
                  JOINS_SIFTED_DICTIONARY,
                  "a join that puts the shards' blocks together loses matches of a LowCardinality key that an earlier join has used")
              .since(26, 7),
          Fault.givesWrongResult(
                  "trivial-view-join-get",
                  Step.RUN_AT_ALL,
                  FROM_SHARDED_VIEW.and(not(JOINS)).and(JOIN_GET_DIFFERS),
                  "it is reported to run a query over a plain view on the shards, where joinGet reads each shard's own Join table. Set optimize_trivial_view_pushdown_to_distributed = 0")
              .since(26, 8));

  private NewAnalyzerFaults() {}
}
