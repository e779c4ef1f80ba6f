package dev.shardwise.rewriter.dialect;

import static dev.shardwise.rewriter.dialect.Trait.AGGREGATES;
import static dev.shardwise.rewriter.dialect.Trait.ARRAY_JOIN;
import static dev.shardwise.rewriter.dialect.Trait.DEDUPLICATES_REPEATED_LABEL;
import static dev.shardwise.rewriter.dialect.Trait.ENDS_DISTINCT_ROWS_WITH_LIMIT_BY;
import static dev.shardwise.rewriter.dialect.Trait.FILL;
import static dev.shardwise.rewriter.dialect.Trait.FROM_MERGE_TABLE;
import static dev.shardwise.rewriter.dialect.Trait.FROM_ONE_SHARD;
import static dev.shardwise.rewriter.dialect.Trait.JOINS_SEVERAL;
import static dev.shardwise.rewriter.dialect.Trait.ORDER_BY;
import static dev.shardwise.rewriter.dialect.Trait.OUTERMOST;
import static dev.shardwise.rewriter.dialect.Trait.QUALIFY;
import static dev.shardwise.rewriter.dialect.Trait.SIDE_HAS_PREWHERE;
import static dev.shardwise.rewriter.dialect.Trait.SIDE_IS_SET_OPERATION;
import static dev.shardwise.rewriter.dialect.Trait.SIDE_MAY_REPEAT_LABEL;
import static dev.shardwise.rewriter.dialect.Trait.SKIPS_SHARDS;
import static dev.shardwise.rewriter.dialect.Trait.STATEMENT_JOINS;
import static dev.shardwise.rewriter.dialect.Trait.SUBTOTALS;
import static dev.shardwise.rewriter.dialect.Trait.TIED_NAME;
import static dev.shardwise.rewriter.dialect.Trait.WHOLE_STATEMENT;
import static dev.shardwise.rewriter.dialect.Trait.WINDOW;
import static dev.shardwise.rewriter.dialect.Trait.WINDOW_WITHOUT_COLUMNS;
import static java.util.function.Predicate.not;

import dev.shardwise.rewriter.dialect.Fault.Step;
import java.util.List;

/** The faults that both analyzers have. */
final class SharedFaults {
  static final List<Fault> ALL =
      List.of(
          Fault.fails(
              "merge-array-join",
              Step.RUN_ON_SHARDS,
              FROM_MERGE_TABLE.and(ARRAY_JOIN),
              "the server cannot filter on an ARRAY JOIN over a Merge table of Distributed ones"),
          Fault.fails(
              "merge-subtotals",
              Step.RUN_ON_SHARDS,
              FROM_MERGE_TABLE.and(SUBTOTALS),
              "the server cannot add subtotals to a join over a Merge table of Distributed ones"),
          Fault.fails(
              "merge-grouped-subquery",
              Step.RUN_ON_SHARDS,
              FROM_MERGE_TABLE.and(AGGREGATES).and(not(WHOLE_STATEMENT)),
              "in a subquery, the server loses columns when it groups a Merge table of Distributed ones"),
          Fault.givesWrongResult(
              "merge-order-by",
              Step.RUN_ON_SHARDS,
              FROM_MERGE_TABLE.and(ORDER_BY),
              "the server does not always sort the shards of a Merge table together"),
          Fault.givesWrongResult(
              "qualify-on-one-shard",
              Step.RUN_ON_SHARDS,
              QUALIFY.and(not(OUTERMOST)).and(FROM_ONE_SHARD),
              "on a single shard, the server applies a filter from outside before QUALIFY"),
          Fault.givesWrongResult(
              "window-without-columns",
              Step.RUN_ON_SHARDS,
              WINDOW_WITHOUT_COLUMNS,
              "the server loses rows where a window function needs no column from the shards"),
          Fault.givesWrongResult(
              "fill-on-each-shard",
              Step.RUN_ON_SHARDS,
              FILL.and(not(WINDOW)).and(not(AGGREGATES).or(SKIPS_SHARDS)),
              "each shard fills the gaps between its own rows, and so repeats the rows of the others"),
          // The old analyzer of 26.7 gets it right, but its earlier source has the same steps.
          Fault.givesWrongResult(
              "limit-by-before-distinct",
              Step.END_WITH_LIMIT_BY,
              ENDS_DISTINCT_ROWS_WITH_LIMIT_BY.and(not(AGGREGATES)).and(not(WINDOW)),
              "without one, each shard applies LIMIT BY to rows that its threads have not yet made distinct"),
          Fault.fails(
              "global-tied-name",
              Step.JOIN_GLOBAL,
              JOINS_SEVERAL.and(TIED_NAME),
              "with GLOBAL, a bare name of the table that is read twice would be ambiguous"),
          Fault.fails(
              "global-prewhere",
              Step.JOIN_GLOBAL_UNWRAPPED,
              SIDE_HAS_PREWHERE,
              "the server cannot apply PREWHERE to what GLOBAL sends"),
          Fault.givesWrongResult(
              "right-prewhere-dropped",
              Step.JOIN_ON_INITIATOR_UNWRAPPED,
              SIDE_HAS_PREWHERE,
              "the server drops a PREWHERE on a Distributed table to the right of a join on the initiator"),
          Fault.fails(
              "guard-runs-late",
              Step.TRUST_ORDER_OF_CONDITIONS,
              situation -> true,
              "the server may split WHERE, and run the later condition first"),
          Fault.givesWrongResult(
              "union-repeated-label",
              Step.SEND_OPERAND_LABELS,
              SIDE_IS_SET_OPERATION.and(SIDE_MAY_REPEAT_LABEL),
              "of two result columns with one label, DISTINCT compares only the first"),
          Fault.givesWrongResult(
              "distinct-repeated-label",
              Step.RUN_AT_ALL,
              STATEMENT_JOINS.and(DEDUPLICATES_REPEATED_LABEL),
              "of two result columns with one label, DISTINCT compares only the first, and keeps whichever row a shard sends first. Give them different aliases"));

  private SharedFaults() {}
}
