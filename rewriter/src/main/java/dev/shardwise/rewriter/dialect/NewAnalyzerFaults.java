package dev.shardwise.rewriter.dialect;

import static dev.shardwise.rewriter.dialect.Trait.AGGREGATES;
import static dev.shardwise.rewriter.dialect.Trait.ARRAY_JOIN;
import static dev.shardwise.rewriter.dialect.Trait.BELOW_ARRAY_JOIN;
import static dev.shardwise.rewriter.dialect.Trait.FROM_MATERIALIZED_VIEW;
import static dev.shardwise.rewriter.dialect.Trait.FROM_MERGE_TABLE;
import static dev.shardwise.rewriter.dialect.Trait.FROM_SHARDED_VIEW;
import static dev.shardwise.rewriter.dialect.Trait.FROM_TWO_LEVELS;
import static dev.shardwise.rewriter.dialect.Trait.IN_IS_AFTER_MERGE;
import static dev.shardwise.rewriter.dialect.Trait.IN_IS_IN_ON;
import static dev.shardwise.rewriter.dialect.Trait.IN_IS_RESULT_COLUMN;
import static dev.shardwise.rewriter.dialect.Trait.IN_REACHES_TWO_READS;
import static dev.shardwise.rewriter.dialect.Trait.IN_SENT_SUBQUERY;
import static dev.shardwise.rewriter.dialect.Trait.IN_TESTS_ANOTHER;
import static dev.shardwise.rewriter.dialect.Trait.JOINS;
import static dev.shardwise.rewriter.dialect.Trait.JOINS_ON_ALIAS_COLUMN;
import static dev.shardwise.rewriter.dialect.Trait.JOINS_SEVERAL;
import static dev.shardwise.rewriter.dialect.Trait.JOINS_SIFTED_DICTIONARY;
import static dev.shardwise.rewriter.dialect.Trait.JOINS_WITHOUT_KEY;
import static dev.shardwise.rewriter.dialect.Trait.JOIN_GET_DIFFERS;
import static dev.shardwise.rewriter.dialect.Trait.LABELS_TWO_COLUMNS_ALIKE;
import static dev.shardwise.rewriter.dialect.Trait.LIMIT_BY;
import static dev.shardwise.rewriter.dialect.Trait.MERGES_FILTERABLE_ROWS;
import static dev.shardwise.rewriter.dialect.Trait.ON_READS_CTE;
import static dev.shardwise.rewriter.dialect.Trait.ORDER_BY;
import static dev.shardwise.rewriter.dialect.Trait.POSITIONS;
import static dev.shardwise.rewriter.dialect.Trait.POSITION_OVER_ALIAS;
import static dev.shardwise.rewriter.dialect.Trait.QUALIFIES_BY_ALIAS;
import static dev.shardwise.rewriter.dialect.Trait.READS_ALIAS_COLUMN;
import static dev.shardwise.rewriter.dialect.Trait.READS_AMBIGUOUS_ALIAS_COLUMN;
import static dev.shardwise.rewriter.dialect.Trait.READS_FULL_KEY_BOTH_WAYS;
import static dev.shardwise.rewriter.dialect.Trait.RELABELS_FOR_A_READER;
import static dev.shardwise.rewriter.dialect.Trait.REPEATS_CIRCULAR_ALIAS;
import static dev.shardwise.rewriter.dialect.Trait.RETURNS_IN_OF_ARRAY_JOIN;
import static dev.shardwise.rewriter.dialect.Trait.SEPARATE_SNAPSHOTS;
import static dev.shardwise.rewriter.dialect.Trait.SIDE_HAS_ALIAS_COLUMN_READ;
import static dev.shardwise.rewriter.dialect.Trait.SIDE_HAS_ARRAY_JOIN;
import static dev.shardwise.rewriter.dialect.Trait.SIDE_HAS_LITERAL_KEY;
import static dev.shardwise.rewriter.dialect.Trait.SIDE_HAS_PREWHERE;
import static dev.shardwise.rewriter.dialect.Trait.SIDE_HAS_VIEW_ARGUMENTS;
import static dev.shardwise.rewriter.dialect.Trait.SIDE_IS_OPTIONAL;
import static dev.shardwise.rewriter.dialect.Trait.SIDE_IS_SENT;
import static dev.shardwise.rewriter.dialect.Trait.SIDE_IS_SUBQUERY;
import static dev.shardwise.rewriter.dialect.Trait.SIDE_READS_CTE;
import static dev.shardwise.rewriter.dialect.Trait.SIDE_READS_OWN_NODE;
import static dev.shardwise.rewriter.dialect.Trait.TIED_NAME;
import static dev.shardwise.rewriter.dialect.Trait.WINDOW;
import static java.util.function.Predicate.not;

import dev.shardwise.rewriter.catalog.ServerVersion;
import dev.shardwise.rewriter.dialect.Fault.Step;
import java.util.List;

/** The faults of the analyzer that is the default since 24.3. */
final class NewAnalyzerFaults {
  private static final String CTE_IN_ON =
      "the server sends the shards only the name of a CTE that ON reads";
  private static final String DAYS = "WITH w AS (SELECT day FROM school.holiday) ";

  static final List<Fault> ALL =
      List.of(
          new Fault(
              "merge-several-joins",
              Fault.Versions.ALL,
              Fault.Analyzer.NEW,
              Step.RUN_ON_SHARDS,
              FROM_MERGE_TABLE.and(JOINS_SEVERAL),
              "the server runs several joins from a Merge table on the initiator, where a "
                  + "GLOBAL IN can lose its keys",
              Fault.Example.goesWrong(
                  "SELECT count() FROM annex.scores a GLOBAL JOIN student b ON a.id = b.id GLOBAL "
                      + "JOIN student c ON a.id = c.id WHERE a.id GLOBAL IN (SELECT id FROM student)")),
          new Fault(
              "nested-array-joins",
              Fault.Versions.ALL,
              Fault.Analyzer.NEW,
              Step.RUN_ON_SHARDS,
              ARRAY_JOIN.and(BELOW_ARRAY_JOIN),
              "the server mixes up its ARRAY JOIN with that of a SELECT above",
              Fault.Example.failsWith(
                  49,
                  "SELECT k FROM (SELECT id AS k FROM student ARRAY JOIN [id, id + 1] AS e) t ARRAY"
                      + " JOIN [k, k + 1] AS other WHERE k GLOBAL IN (SELECT id FROM bus) SETTINGS "
                      + "prefer_localhost_replica = 1")),
          new Fault(
              "pushed-filter-reads-alias",
              Fault.Versions.ALL,
              Fault.Analyzer.NEW,
              Step.TAKE_OUTER_FILTER,
              MERGES_FILTERABLE_ROWS
                  .and(not(JOINS))
                  .and(not(AGGREGATES))
                  .and(RELABELS_FOR_A_READER),
              "the server sends the shards a filter from outside in which a column means the "
                  + "alias of its name",
              Fault.Example.goesWrong(
                  "SELECT count() FROM (SELECT DISTINCT id + 21 AS id FROM student) WHERE id GLOBAL "
                      + "IN (SELECT id FROM student)")),
          new Fault(
              "join-without-key",
              Fault.Versions.ALL,
              Fault.Analyzer.NEW,
              Step.REPRINT,
              JOINS_SEVERAL.and(JOINS_WITHOUT_KEY),
              "the shards refuse a join whose ON reads only its left side",
              Fault.Example.failsWith(
                      403,
                      "SELECT a.id FROM score a GLOBAL JOIN bus USING (id) GLOBAL LEFT JOIN debit c ON "
                          + "a.id = a.id")
                  .inPlaceOf(
                      "SELECT a.id FROM score a JOIN bus USING (id) LEFT JOIN debit c ON a.id = a.id")),
          new Fault(
              "outer-join-without-key",
              Fault.Versions.ALL,
              Fault.Analyzer.NEW,
              Step.JOIN_WITHOUT_KEY,
              situation -> true,
              "the server takes an outer join whose ON reads one side only if it can reorder the tables",
              Fault.Example.failsWith(
                  403,
                  "SELECT b.tag, a.amount FROM (SELECT * FROM fee) a RIGHT JOIN annex.post b ON "
                      + "likes = likes JOIN mentor c ON likes = c.id")),
          new Fault(
              "position-over-alias",
              Fault.Versions.ALL,
              Fault.Analyzer.NEW,
              Step.REPRINT,
              POSITION_OVER_ALIAS,
              "the shards refuse the position of a column that reads another alias",
              Fault.Example.failsWith(
                  179, "SELECT id + 1 AS a, a + 1 AS b FROM student ORDER BY 1, 2")),
          new Fault(
              "circular-alias-repeated",
              Fault.Versions.ALL,
              Fault.Analyzer.NEW,
              Step.REPRINT,
              REPEATS_CIRCULAR_ALIAS,
              "the shards and the initiator would resolve a circle of aliases differently",
              Fault.Example.failsWith(
                  8,
                  "SELECT id AS days, days AS id, id FROM attendance SETTINGS "
                      + "prefer_localhost_replica = 1")),
          new Fault(
              "one-label-for-two-tables",
              Fault.Versions.ALL,
              Fault.Analyzer.NEW,
              Step.REPRINT,
              TIED_NAME.and(LABELS_TWO_COLUMNS_ALIKE),
              "the shards cannot return two columns under one label",
              Fault.Example.failsWith(
                  8,
                  "SELECT a.account, account FROM credit a GLOBAL JOIN credit ON a.account = "
                      + "credit.account SETTINGS prefer_localhost_replica = 1")),
          new Fault(
              "one-label-for-element-and-column",
              Fault.Versions.ALL,
              Fault.Analyzer.NEW,
              Step.REPRINT,
              ARRAY_JOIN.and(LABELS_TWO_COLUMNS_ALIKE),
              "the shards mix up two columns that have one label",
              Fault.Example.goesWrong(
                  "SELECT id FROM grade WHERE (id, id) GLOBAL IN (SELECT course + 21, g.course + 21 "
                      + "FROM grade g ARRAY JOIN [g.course, g.course + 1] AS course) SETTINGS "
                      + "prefer_localhost_replica = 1")),
          new Fault(
              "full-join-key",
              Fault.Versions.ALL,
              Fault.Analyzer.NEW,
              Step.REPRINT,
              READS_FULL_KEY_BOTH_WAYS,
              "the shards would get one name for the merged key of a FULL JOIN and for the left"
                  + " table's",
              Fault.Example.failsWith(
                  179,
                  "SELECT a.id FROM student a GLOBAL FULL JOIN score b USING (id) WHERE id > 1")),
          new Fault(
              "alias-column-window",
              Fault.Versions.ALL,
              Fault.Analyzer.NEW,
              Step.RUN_ON_SHARDS,
              WINDOW.and(READS_ALIAS_COLUMN),
              "the shards and the initiator would name an ALIAS column differently",
              Fault.Example.failsWith(
                  20, "SELECT id, due, rank() OVER (ORDER BY id) AS place, id FROM annex.loan")),
          new Fault(
              "alias-column-namesake",
              Fault.Versions.ALL,
              Fault.Analyzer.NEW,
              Step.REPRINT,
              READS_AMBIGUOUS_ALIAS_COLUMN,
              "the shards and the initiator would name an ALIAS column differently",
              Fault.Example.failsWith(
                  179,
                  "SELECT a.id FROM annex.loan a GLOBAL JOIN annex.loan b ON a.id = b.due WHERE "
                      + "a.due >= 1")),
          new Fault(
              "alias-column-outer-join",
              Fault.Versions.ALL,
              Fault.Analyzer.NEW,
              Step.REPRINT,
              JOINS_ON_ALIAS_COLUMN,
              "the shards may give an ALIAS column in the ON of an outer join two types",
              Fault.Example.failsWith(
                  179,
                  "SELECT count() FROM student s LEFT JOIN annex.loan_l b ON s.id = b.id AND b.due "
                      + "> 2 WHERE b.due > 4 SETTINGS join_use_nulls = 1")),
          new Fault(
              "local-alias-column-namesake",
              Fault.Versions.ALL,
              Fault.Analyzer.NEW,
              Step.READ_LOCAL_FIRST,
              READS_AMBIGUOUS_ALIAS_COLUMN,
              "the server would mix up an ALIAS column of the local table",
              Fault.Example.failsWith(
                  179,
                  "SELECT id FROM student WHERE id IN (SELECT a.id FROM annex.loan_l a JOIN "
                      + "annex.loan_l b ON a.id = b.id WHERE a.due >= b.due)")),
          new Fault(
              "global-optional-alias-column",
              Fault.Versions.ALL,
              Fault.Analyzer.NEW,
              Step.JOIN_GLOBAL,
              SIDE_IS_OPTIONAL.and(SIDE_HAS_ALIAS_COLUMN_READ),
              "the shards may give an ALIAS column of an optional side two types",
              Fault.Example.failsWith(
                  179,
                  "SELECT b.due FROM student s GLOBAL LEFT JOIN annex.loan b ON s.cls = b.due WHERE"
                      + " b.due > 4 SETTINGS join_use_nulls = 1")),
          new Fault(
              "global-subquery-under-window",
              Fault.Versions.ALL,
              Fault.Analyzer.NEW,
              Step.JOIN_GLOBAL,
              WINDOW.and(not(AGGREGATES)).and(SIDE_IS_SUBQUERY.or(SIDE_HAS_PREWHERE)),
              "under a window function, the server swaps the columns of a subquery that is "
                  + "joined with GLOBAL",
              Fault.Example.goesWrong(
                  "SELECT score, max(a.id) OVER (), b.id FROM student a GLOBAL JOIN (SELECT id, "
                      + "score FROM score) b ON a.id = b.id")),
          new Fault(
              "narrowed-under-window",
              Fault.Versions.ALL,
              Fault.Analyzer.NEW,
              Step.NARROW,
              WINDOW.and(not(AGGREGATES)).and(SIDE_IS_SENT),
              "under a window function, the server swaps the columns of a subquery that is "
                  + "joined with GLOBAL",
              Fault.Example.goesWrong(
                  "SELECT score, max(a.id) OVER (), b.id FROM student a GLOBAL JOIN (SELECT id, "
                      + "score FROM score c) b ON a.id = b.id")),
          new Fault(
              "global-in-array-join",
              Fault.Versions.ALL,
              Fault.Analyzer.NEW,
              Step.GLOBAL_IN,
              IN_IS_RESULT_COLUMN.and(SIDE_HAS_ARRAY_JOIN).and(POSITIONS),
              "the server would take a GLOBAL IN in a column that a later clause names for two "
                  + "different ones",
              Fault.Example.failsWith(
                  179,
                  "SELECT count(), countIf(id GLOBAL IN (SELECT id FROM student s ARRAY JOIN [s.id,"
                      + " 1] AS e)) AS n FROM meal ORDER BY 1, 2")),
          new Fault(
              "global-in-of-an-in",
              Fault.Versions.ALL,
              Fault.Analyzer.NEW,
              Step.GLOBAL_IN,
              IN_TESTS_ANOTHER,
              "the server overlooks a GLOBAL IN on the left side of another",
              Fault.Example.failsWith(
                  20,
                  "SELECT countIf(id GLOBAL IN (SELECT id FROM bus)) AS n FROM student HAVING n GLOBAL "
                      + "IN (SELECT id FROM student)")),
          new Fault(
              "global-in-after-merge",
              Fault.Versions.ALL,
              Fault.Analyzer.NEW,
              Step.GLOBAL_IN,
              SEPARATE_SNAPSHOTS.and(SIDE_READS_OWN_NODE).and(IN_IS_AFTER_MERGE),
              "without enable_shared_storage_snapshot_in_query, a GLOBAL IN after grouping "
                  + "finds the initiator's own tables empty",
              Fault.Example.goesWrong(
                  "SELECT id FROM student GROUP BY id HAVING id GLOBAL IN (SELECT id FROM "
                      + "shortlist) SETTINGS enable_shared_storage_snapshot_in_query = 0")),
          new Fault(
              "pushed-literal-key",
              Fault.Versions.ALL,
              Fault.Analyzer.NEW,
              Step.PUSH_GLOBAL_IN,
              SIDE_HAS_LITERAL_KEY,
              "it would then take a literal that the right side groups or sorts by for a "
                  + "position",
              Fault.Example.failsWith(
                  36,
                  "SELECT count() FROM (SELECT id FROM student) WHERE id GLOBAL IN (SELECT 7 AS k "
                      + "FROM score GROUP BY k)")),
          new Fault(
              "pushed-set-sent-once",
              Fault.Versions.ALL,
              Fault.Analyzer.NEW,
              Step.PUSH_GLOBAL_IN,
              IN_REACHES_TWO_READS,
              "with GLOBAL only one of the Distributed reads below would get its keys",
              Fault.Example.goesWrong(
                  "SELECT count() FROM (SELECT id FROM score UNION ALL SELECT id FROM bus) WHERE id"
                      + " GLOBAL IN (SELECT id FROM attendance)")),
          new Fault(
              "cte-in-on",
              Fault.Versions.ALL,
              Fault.Analyzer.NEW,
              Step.IN_ON_SHARDS,
              IN_IS_IN_ON.and(SIDE_READS_CTE),
              CTE_IN_ON,
              Fault.Example.failsWith(
                  60,
                  DAYS
                      + "SELECT a.id FROM student a JOIN score_l b ON a.id = b.id AND a.cls IN "
                      + "(SELECT day FROM w)")),
          new Fault(
              "cte-in-inner-on",
              Fault.Versions.ALL,
              Fault.Analyzer.NEW,
              Step.REPRINT,
              IN_SENT_SUBQUERY.and(ON_READS_CTE),
              CTE_IN_ON,
              Fault.Example.failsWith(
                  60,
                  DAYS
                      + "SELECT id FROM student WHERE id IN (SELECT a.id FROM score_l a JOIN "
                      + "student_l b ON a.id = b.id AND b.cls IN (SELECT day FROM w))")),
          new Fault(
              "grouped-in-array-join",
              Fault.Versions.ALL,
              Fault.Analyzer.NEW,
              Step.IN_ON_SHARDS,
              IN_IS_RESULT_COLUMN.and(SIDE_HAS_ARRAY_JOIN).and(POSITIONS),
              "the shards and the initiator would name an IN that a later clause repeats differently",
              Fault.Example.failsWith(
                  10,
                  "SELECT id IN (SELECT day FROM school.holiday ARRAY JOIN [day, 1] AS e) AS m, "
                      + "count() FROM student GROUP BY ALL")),
          new Fault(
              "inner-in-array-join",
              Fault.Versions.ALL,
              Fault.Analyzer.NEW,
              Step.REPRINT,
              IN_SENT_SUBQUERY.and(RETURNS_IN_OF_ARRAY_JOIN).and(POSITIONS),
              "the shards would take an IN in a column that a later clause names for two different ones",
              Fault.Example.failsWith(
                  179,
                  "SELECT id FROM student WHERE id IN (SELECT countIf(day IN (SELECT day FROM "
                      + "school.holiday h ARRAY JOIN [h.day, 1] AS e)) AS n FROM school.holiday ORDER BY 1)")),
          new Fault(
              "alias-resolved-in-on",
              Fault.Versions.ALL,
              Fault.Analyzer.NEW,
              Step.REORDER,
              QUALIFIES_BY_ALIAS,
              "in ON, the server tries a qualifier as an alias, whose tables may come later",
              Fault.Example.failsWith(
                      47,
                      "SELECT b.id + 1 AS c FROM score c GLOBAL JOIN student a ON a.id = c.id GLOBAL "
                          + "JOIN bus b ON a.id = b.id")
                  .inPlaceOf(
                      "SELECT b.id + 1 AS c FROM student a JOIN bus b ON a.id = b.id, score c WHERE "
                          + "a.id = c.id")),
          new Fault(
              "limit-by-on-two-levels",
              Fault.Versions.ALL,
              Fault.Analyzer.NEW,
              Step.RUN_ON_SHARDS,
              FROM_TWO_LEVELS.and(LIMIT_BY).and(ORDER_BY),
              "over two levels of shards, LIMIT BY loses a sort key that is not a result column",
              Fault.Example.failsWith(
                  10,
                  "SELECT id FROM annex.tier WHERE id GLOBAL IN (SELECT id FROM student) ORDER BY id + 1 LIMIT 1 BY id")),
          new Fault(
              "global-join-from-materialized-view",
              Fault.Versions.ALL,
              Fault.Analyzer.NEW,
              Step.JOIN_GLOBAL,
              FROM_MATERIALIZED_VIEW,
              "the server does not send a GLOBAL table to the shards behind a materialized view",
              Fault.Example.failsWith(
                  60, "SELECT count() FROM annex.mirror a GLOBAL JOIN student b USING (id)")),
          new Fault(
              "global-in-from-materialized-view",
              Fault.Versions.ALL,
              Fault.Analyzer.NEW,
              Step.GLOBAL_IN,
              FROM_MATERIALIZED_VIEW,
              "the server does not send a GLOBAL table to the shards behind a materialized view",
              Fault.Example.failsWith(
                  47,
                  "SELECT count() FROM annex.mirror WHERE id GLOBAL IN (SELECT id FROM student)")),
          new Fault(
              "view-arguments-behind-merge",
              Fault.Versions.ALL,
              Fault.Analyzer.NEW,
              Step.GLOBAL_IN,
              FROM_MERGE_TABLE.and(SIDE_HAS_VIEW_ARGUMENTS),
              "behind a Merge table, the server would write a view without its arguments",
              Fault.Example.failsWith(
                  47,
                  "SELECT count() FROM annex.scores WHERE id GLOBAL IN (SELECT day FROM annex.early(last = 2))")),
          new Fault(
              "view-arguments-after-merge",
              Fault.Versions.ALL,
              Fault.Analyzer.NEW,
              Step.GLOBAL_IN,
              IN_IS_AFTER_MERGE.and(SIDE_HAS_VIEW_ARGUMENTS).and(SIDE_READS_CTE),
              "beside a CTE, the server would write a view without its arguments",
              Fault.Example.failsWith(
                  47,
                  "WITH w AS (SELECT id FROM annex.above(least = 50)) SELECT id FROM student GROUP BY id HAVING id GLOBAL IN (SELECT id FROM w)")),
          new Fault(
              "sorted-in-on-two-levels",
              Fault.Versions.ALL,
              Fault.Analyzer.NEW,
              Step.GLOBAL_IN,
              FROM_TWO_LEVELS.and(ORDER_BY).and(IN_IS_RESULT_COLUMN),
              "the two levels of shards would name a sort key that holds it differently",
              Fault.Example.failsWith(
                  20,
                  "SELECT countIf(id GLOBAL IN (SELECT id FROM student)) AS n FROM annex.tier ORDER BY n")),
          new Fault(
              "pushed-view-arguments",
              Fault.Versions.ALL,
              Fault.Analyzer.NEW,
              Step.PUSH_GLOBAL_IN,
              SIDE_HAS_VIEW_ARGUMENTS,
              "the server would write a view in it without its arguments",
              Fault.Example.failsWith(
                  47,
                  "SELECT count() FROM (SELECT id FROM student) WHERE id GLOBAL IN (SELECT day FROM "
                      + "annex.early(last = 2))")),
          new Fault(
              "merged-dictionary-loses-matches",
              new Fault.Versions(new ServerVersion(26, 7), null),
              Fault.Analyzer.NEW,
              Step.MERGE_JOINED_BLOCKS,
              JOINS_SIFTED_DICTIONARY,
              "a join that puts the shards' blocks together loses matches of a LowCardinality key "
                  + "that an earlier join has used",
              // The initiator's own block must come first.
              Fault.Example.goesWrong(
                  "SELECT k FROM (SELECT DISTINCT a.tag AS k FROM annex.post a JOIN annex.post_l b "
                      + "ON a.tag = b.tag WHERE NOT if(shardNum() > 1, sleep(0.5), 0)) s JOIN annex.post c "
                      + "ON k = c.tag SETTINGS prefer_localhost_replica = 1, join_algorithm = 'hash', "
                      + "max_threads = 1")),
          new Fault(
              "trivial-view-join-get",
              new Fault.Versions(new ServerVersion(26, 8), null),
              Fault.Analyzer.NEW,
              Step.RUN_AT_ALL,
              FROM_SHARDED_VIEW.and(not(JOINS)).and(JOIN_GET_DIFFERS),
              "it is reported to run a query over a plain view on the shards, where joinGet "
                  + "reads each shard's own Join table. Set "
                  + "optimize_trivial_view_pushdown_to_distributed = 0",
              Fault.Example.goesWrong("SELECT joinGet('class_name', 'label', id) FROM passed")));

  private NewAnalyzerFaults() {}
}
