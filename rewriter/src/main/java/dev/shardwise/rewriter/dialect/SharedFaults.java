package dev.shardwise.rewriter.dialect;

import static dev.shardwise.rewriter.dialect.Trait.AGGREGATES;
import static dev.shardwise.rewriter.dialect.Trait.ARRAY_JOIN;
import static dev.shardwise.rewriter.dialect.Trait.DEDUPLICATES_REPEATED_LABEL;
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
          new Fault(
              "merge-array-join",
              Fault.Versions.ALL,
              Fault.Analyzer.BOTH,
              Step.RUN_ON_SHARDS,
              FROM_MERGE_TABLE.and(ARRAY_JOIN),
              "the server cannot filter on an ARRAY JOIN over a Merge table of Distributed ones",
              Fault.Example.failsWith(
                  10,
                  "SELECT id FROM annex.scores a ARRAY JOIN [a.id, a.id + 1] AS e WHERE id >= 1 OR "
                      + "e >= 1")),
          new Fault(
              "merge-subtotals",
              Fault.Versions.ALL,
              Fault.Analyzer.BOTH,
              Step.RUN_ON_SHARDS,
              FROM_MERGE_TABLE.and(SUBTOTALS),
              "the server cannot add subtotals to a join over a Merge table of Distributed ones",
              Fault.Example.failsWith(
                  48,
                  "SELECT a.id, count() FROM annex.scores a GLOBAL JOIN student b ON a.id = b.id "
                      + "GROUP BY a.id WITH CUBE")),
          new Fault(
              "merge-grouped-subquery",
              Fault.Versions.ALL,
              Fault.Analyzer.BOTH,
              Step.RUN_ON_SHARDS,
              FROM_MERGE_TABLE.and(AGGREGATES).and(not(WHOLE_STATEMENT)),
              "in a subquery, the server loses columns when it groups a Merge table of "
                  + "Distributed ones",
              Fault.Example.failsWith(
                  20,
                  "SELECT id FROM student WHERE (id, id + 21) GLOBAL IN (SELECT id, id + 21 FROM "
                      + "annex.scores GROUP BY id, id + 21)")),
          new Fault(
              "merge-order-by",
              Fault.Versions.ALL,
              Fault.Analyzer.BOTH,
              Step.RUN_ON_SHARDS,
              FROM_MERGE_TABLE.and(ORDER_BY),
              "the server does not always sort the shards of a Merge table together",
              Fault.Example.goesWrong(
                  "SELECT id, score FROM annex.scores ORDER BY id, score LIMIT 50 SETTINGS "
                      + "max_threads = 1")),
          new Fault(
              "qualify-on-one-shard",
              Fault.Versions.ALL,
              Fault.Analyzer.BOTH,
              Step.RUN_ON_SHARDS,
              QUALIFY.and(not(OUTERMOST)).and(FROM_ONE_SHARD),
              "on a single shard, the server applies a filter from outside before QUALIFY",
              Fault.Example.goesWrong(
                  "SELECT count() FROM (SELECT id FROM archive QUALIFY rank() OVER (ORDER BY id) <="
                      + " 20) WHERE id >= 10")),
          new Fault(
              "window-without-columns",
              Fault.Versions.ALL,
              Fault.Analyzer.BOTH,
              Step.RUN_ON_SHARDS,
              WINDOW_WITHOUT_COLUMNS,
              "the server loses rows where a window function needs no column from the shards",
              Fault.Example.goesWrong("SELECT count() OVER () AS n FROM student")),
          new Fault(
              "fill-on-each-shard",
              Fault.Versions.ALL,
              Fault.Analyzer.BOTH,
              Step.RUN_ON_SHARDS,
              FILL.and(not(WINDOW)).and(not(AGGREGATES).or(SKIPS_SHARDS)),
              "each shard fills the gaps between its own rows, and so repeats the rows of the others",
              Fault.Example.goesWrong("SELECT id FROM student ORDER BY id WITH FILL LIMIT 20")),
          new Fault(
              "global-tied-name",
              Fault.Versions.ALL,
              Fault.Analyzer.BOTH,
              Step.JOIN_GLOBAL,
              JOINS_SEVERAL.and(TIED_NAME),
              "with GLOBAL, a bare name of the table that is read twice would be ambiguous",
              Fault.Example.failsWith(
                  207,
                  "SELECT count() FROM student a GLOBAL JOIN student b ON a.id = b.id GLOBAL JOIN "
                      + "bus c USING (id)")),
          new Fault(
              "global-prewhere",
              Fault.Versions.ALL,
              Fault.Analyzer.BOTH,
              Step.JOIN_GLOBAL_UNWRAPPED,
              SIDE_HAS_PREWHERE,
              "the server cannot apply PREWHERE to what GLOBAL sends",
              Fault.Example.failsWith(
                  182,
                  "SELECT count() FROM student s GLOBAL JOIN attendance a ON s.id = a.id PREWHERE "
                      + "a.days > 1")),
          new Fault(
              "right-prewhere-dropped",
              Fault.Versions.ALL,
              Fault.Analyzer.BOTH,
              Step.JOIN_ON_INITIATOR_UNWRAPPED,
              SIDE_HAS_PREWHERE,
              "the server drops a PREWHERE on a Distributed table to the right of a join on the"
                  + " initiator",
              Fault.Example.goesWrong(
                  "SELECT count() FROM (SELECT * FROM student) s JOIN attendance a ON s.id = a.id "
                      + "PREWHERE a.days > 1")),
          new Fault(
              "guard-runs-late",
              Fault.Versions.ALL,
              Fault.Analyzer.BOTH,
              Step.TRUST_ORDER_OF_CONDITIONS,
              situation -> true,
              "the server may split WHERE, and run the later condition first",
              Fault.Example.failsWith(
                      153,
                      "SELECT count() FROM (SELECT * FROM student) WHERE cls != 0 AND intDiv(500, cls) "
                          + "!= 3 SETTINGS enable_analyzer = 0")
                  .inPlaceOf(
                      "SELECT count() FROM student WHERE cls != 0 AND intDiv(500, cls) != 3")),
          new Fault(
              "union-repeated-label",
              Fault.Versions.ALL,
              Fault.Analyzer.BOTH,
              Step.SEND_OPERAND_LABELS,
              SIDE_IS_SET_OPERATION.and(SIDE_MAY_REPEAT_LABEL),
              "of two result columns with one label, DISTINCT compares only the first",
              Fault.Example.goesWrong(
                      "SELECT a.id FROM student a WHERE (a.id % 2, a.id) GLOBAL IN (SELECT cls, cls "
                          + "FROM student UNION DISTINCT SELECT id % 2, id FROM bus)")
                  .inPlaceOf(
                      "SELECT a.id FROM student a WHERE (a.id % 2, a.id) GLOBAL IN (SELECT cls, cls AS "
                          + "again FROM student UNION DISTINCT SELECT id % 2, id FROM bus)")),
          new Fault(
              "distinct-repeated-label",
              Fault.Versions.ALL,
              Fault.Analyzer.BOTH,
              Step.RUN_AT_ALL,
              STATEMENT_JOINS.and(DEDUPLICATES_REPEATED_LABEL),
              "of two result columns with one label, DISTINCT compares only the first, and "
                  + "keeps whichever row a shard sends first. Give them different aliases",
              Fault.Example.goesWrong(
                      "SELECT count() FROM (SELECT id, id FROM student UNION DISTINCT SELECT cls, id "
                          + "FROM student)")
                  .inPlaceOf(
                      "SELECT count() FROM (SELECT id, id AS again FROM student UNION DISTINCT SELECT "
                          + "cls, id FROM student)")));

  private SharedFaults() {}
}
