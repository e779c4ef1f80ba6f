package dev.shardwise.rewriter.dialect;

import static dev.shardwise.rewriter.dialect.Trait.AGGREGATES;
import static dev.shardwise.rewriter.dialect.Trait.ANY_WITH_SHADOWS_COLUMN;
import static dev.shardwise.rewriter.dialect.Trait.ARRAY_JOIN;
import static dev.shardwise.rewriter.dialect.Trait.CROSS_JOIN_AWAITS_WHERE;
import static dev.shardwise.rewriter.dialect.Trait.CTES;
import static dev.shardwise.rewriter.dialect.Trait.FILTERED;
import static dev.shardwise.rewriter.dialect.Trait.FIRST_TABLE_CAPTURES_QUALIFIER;
import static dev.shardwise.rewriter.dialect.Trait.FROM_MATERIALIZED_VIEW;
import static dev.shardwise.rewriter.dialect.Trait.GUARDED_CONDITION;
import static dev.shardwise.rewriter.dialect.Trait.IN_FILTERS_UNSHARDED_SUBQUERY;
import static dev.shardwise.rewriter.dialect.Trait.IN_IS_RESULT_COLUMN;
import static dev.shardwise.rewriter.dialect.Trait.IN_NAMED_BY_POSITION;
import static dev.shardwise.rewriter.dialect.Trait.IN_RETURNS_LOW_CARDINALITY;
import static dev.shardwise.rewriter.dialect.Trait.IN_STANDS_IN_ON;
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
import static dev.shardwise.rewriter.dialect.Trait.SHADOWS_ANY_TABLE;
import static dev.shardwise.rewriter.dialect.Trait.SHADOWS_FIRST_TABLE;
import static dev.shardwise.rewriter.dialect.Trait.SIDE_HAS_ALIAS_COLUMN_READ;
import static dev.shardwise.rewriter.dialect.Trait.SIDE_HAS_MATERIALIZED_COLUMN_READ;
import static dev.shardwise.rewriter.dialect.Trait.SIDE_HAS_NAMESAKE;
import static dev.shardwise.rewriter.dialect.Trait.SIDE_IS_BARE_CTE;
import static dev.shardwise.rewriter.dialect.Trait.SIDE_IS_FILTERED_BY_IN;
import static dev.shardwise.rewriter.dialect.Trait.SIDE_IS_FINAL;
import static dev.shardwise.rewriter.dialect.Trait.SIDE_IS_FUNCTION;
import static dev.shardwise.rewriter.dialect.Trait.SIDE_IS_GATHERED;
import static dev.shardwise.rewriter.dialect.Trait.SIDE_IS_LOCAL;
import static dev.shardwise.rewriter.dialect.Trait.SIDE_IS_NAMED_LIKE_A_CTE;
import static dev.shardwise.rewriter.dialect.Trait.SIDE_IS_SUBQUERY;
import static dev.shardwise.rewriter.dialect.Trait.SIDE_MAY_REPEAT_LABEL;
import static dev.shardwise.rewriter.dialect.Trait.SIDE_READS_CTE;
import static dev.shardwise.rewriter.dialect.Trait.SIDE_READS_OUTER_CTE;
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
  private static final String CTE_BEFORE_ALIAS =
      "(WITH w AS (SELECT day AS n FROM school.holiday), x.n + 1 AS day SELECT n FROM w x)";

  static final List<Fault> ALL =
      List.of(
          new Fault(
              "self-alias-twice",
              Fault.Versions.ALL,
              Fault.Analyzer.OLD,
              Step.RUN_ON_SHARDS,
              REUSES_SELF_ALIAS,
              "the old analyzer would apply an alias twice, where it has the name of a column "
                  + "that it reads",
              Fault.Example.goesWrong("SELECT id + 1 AS id, id AS again FROM student")),
          new Fault(
              "join-from-materialized-view",
              Fault.Versions.ALL,
              Fault.Analyzer.OLD,
              Step.RUN_ON_SHARDS,
              FROM_MATERIALIZED_VIEW.and(JOINS),
              "behind a materialized view, the old analyzer loses the columns of a join in several clauses",
              Fault.Example.failsWith(
                  47,
                  "SELECT count() FROM annex.mirror a ARRAY JOIN [1, 2] AS e GLOBAL JOIN student b ON a.id = b.id")),
          new Fault(
              "with-alias-renamed",
              Fault.Versions.ALL,
              Fault.Analyzer.OLD,
              Step.RUN_ON_SHARDS,
              RENAMES_WITH_ALIAS,
              "the old analyzer loses a column that gives an alias of WITH another name",
              Fault.Example.failsWith(
                  10, "WITH id + 1 AS next SELECT next AS c, next FROM student ORDER BY c")),
          new Fault(
              "with-alias-over-column",
              Fault.Versions.ALL,
              Fault.Analyzer.OLD,
              Step.RUN_ON_SHARDS,
              WITH_SHADOWS_COLUMN,
              "the old analyzer may lose a column of a Distributed table that has the name of "
                  + "an alias of WITH",
              Fault.Example.failsWith(
                  10,
                  "WITH a.id + 21 AS id SELECT id AS c, max(id) AS m FROM student a GROUP BY c")),
          new Fault(
              "in-copied-into-join",
              Fault.Versions.ALL,
              Fault.Analyzer.OLD,
              Step.RUN_ON_SHARDS,
              IN_FILTERS_UNSHARDED_SUBQUERY,
              "the old analyzer would copy an IN of a filter into a joined subquery, and then "
                  + "refuse that",
              Fault.Example.failsWith(
                  288,
                  "SELECT count() FROM student a JOIN (SELECT day FROM school.holiday) b ON a.cls ="
                      + " b.day WHERE day GLOBAL IN (SELECT id FROM score)")),
          new Fault(
              "in-named-by-position",
              Fault.Versions.ALL,
              Fault.Analyzer.OLD,
              Step.RUN_ON_SHARDS,
              IN_NAMED_BY_POSITION,
              "the old analyzer would take an IN in a column that a later clause names by "
                  + "position for two different ones",
              Fault.Example.failsWith(
                  179,
                  "SELECT id, id GLOBAL IN (SELECT id FROM score) AS n FROM student ORDER BY 1, 2")),
          new Fault(
              "low-cardinality-in",
              Fault.Versions.ALL,
              Fault.Analyzer.OLD,
              Step.RUN_ON_SHARDS,
              WHOLE_STATEMENT.and(IN_RETURNS_LOW_CARDINALITY),
              "on the shards, the old analyzer gives an IN on a LowCardinality column another "
                  + "type",
              Fault.Example.goesWrong(
                  "SELECT tag GLOBAL IN (SELECT tag FROM annex.post) AS n FROM annex.tag")),
          new Fault(
              "group-by-all-unread",
              Fault.Versions.ALL,
              Fault.Analyzer.OLD,
              Step.RUN_ON_SHARDS,
              UNREAD_GROUP,
              "in a subquery, the old analyzer drops a key of GROUP BY ALL that nothing reads",
              Fault.Example.failsWith(
                  10, "SELECT id FROM (SELECT id, course FROM score GROUP BY ALL)")),
          new Fault(
              "repeated-label",
              Fault.Versions.ALL,
              Fault.Analyzer.OLD,
              Step.RUN_ON_SHARDS,
              REPEATS_LABEL,
              "the old analyzer mixes up two result columns that have one label",
              Fault.Example.goesWrong("SELECT a.cls, a.id AS cls FROM student a")),
          new Fault(
              "window-and-limit-by",
              Fault.Versions.ALL,
              Fault.Analyzer.OLD,
              Step.RUN_ON_SHARDS,
              JOINS.and(WINDOW).and(LIMIT_BY),
              "in a join, the old analyzer loses columns between a window function and LIMIT BY",
              Fault.Example.failsWith(
                  10,
                  "SELECT a.id, b.id, max(a.id) OVER () AS top FROM student a GLOBAL JOIN archive b"
                      + " ON cls = b.id ORDER BY a.id, b.id LIMIT 2 BY a.id")),
          new Fault(
              "qualifier-captured",
              Fault.Versions.ALL,
              Fault.Analyzer.OLD,
              Step.RUN_ON_SHARDS,
              FIRST_TABLE_CAPTURES_QUALIFIER,
              "the old analyzer would take another table's qualifier for the first table's name",
              Fault.Example.failsWith(
                  403, "SELECT a.id FROM score a GLOBAL JOIN student score ON score.id = a.id")),
          new Fault(
              "alias-column-lost",
              Fault.Versions.ALL,
              Fault.Analyzer.OLD,
              Step.RUN_ON_SHARDS,
              READS_ALIAS_COLUMN_OF_FIRST.and(
                  JOINS.or(ARRAY_JOIN).or(AGGREGATES).or(SHADOWS_FIRST_TABLE)),
              "the shards and the initiator would name an ALIAS column differently",
              Fault.Example.failsWith(
                  10, "SELECT min(due) FROM annex.loan a GLOBAL JOIN student b ON a.id = b.id")),
          new Fault(
              "local-alias-column",
              Fault.Versions.ALL,
              Fault.Analyzer.OLD,
              Step.READ_LOCAL_FIRST,
              READS_ALIAS_COLUMN_OF_FIRST,
              "the server would mix up an ALIAS column of the local table",
              Fault.Example.failsWith(
                  10,
                  "SELECT id FROM locker WHERE id IN (SELECT id FROM annex.loan_l PREWHERE due >= "
                      + "1)")),
          new Fault(
              "local-computed-column",
              Fault.Versions.ALL,
              Fault.Analyzer.OLD,
              Step.JOIN_LOCAL_TABLE,
              SIDE_HAS_ALIAS_COLUMN_READ.or(SIDE_HAS_MATERIALIZED_COLUMN_READ),
              "the old analyzer may lose a MATERIALIZED or ALIAS column of a joined table",
              Fault.Example.failsWith(
                      47,
                      "SELECT *, student.initial FROM score a JOIN school.student_l AS student ON a.id "
                          + "= student.id")
                  .inPlaceOf(
                      "SELECT *, student.initial FROM score a JOIN student ON a.id = student.id")),
          new Fault(
              "local-namesake",
              Fault.Versions.ALL,
              Fault.Analyzer.OLD,
              Step.JOIN_LOCAL_TABLE,
              SIDE_HAS_NAMESAKE,
              "the old analyzer takes the alias of a local table for the first table of the "
                  + "same name",
              Fault.Example.failsWith(
                  352, "SELECT * FROM locker a JOIN school.locker_l AS locker USING (id)")),
          new Fault(
              "cte-not-sent",
              Fault.Versions.ALL,
              Fault.Analyzer.OLD,
              Step.JOIN_SUBQUERY_ON_SHARDS,
              SIDE_READS_OUTER_CTE.or(CTES.and(SIDE_IS_SUBQUERY).and(JOINS_SEVERAL)),
              "here the old analyzer does not send WITH to the shards",
              Fault.Example.failsWith(
                  60,
                  "WITH w AS (SELECT * FROM school.holiday) SELECT a.id FROM student a JOIN w b ON "
                      + "b.day = a.id JOIN locker c ON a.id = c.id")),
          new Fault(
              "in-loses-cte",
              Fault.Versions.ALL,
              Fault.Analyzer.OLD,
              Step.IN_ON_SHARDS,
              SIDE_READS_OUTER_CTE,
              "here the old analyzer does not send WITH to the shards",
              Fault.Example.failsWith(
                  60,
                  "WITH w AS (SELECT day FROM school.holiday) SELECT count() FROM (SELECT id FROM "
                      + "student WHERE id IN (SELECT day FROM w))")),
          new Fault(
              "in-copied-into-local",
              Fault.Versions.ALL,
              Fault.Analyzer.OLD,
              Step.JOIN_SUBQUERY_ON_SHARDS,
              SIDE_IS_LOCAL.and(SIDE_IS_SUBQUERY).and(SIDE_IS_FILTERED_BY_IN),
              "the old analyzer would copy an IN of a filter into a joined subquery, and then "
                  + "refuse that",
              Fault.Example.failsWith(
                  288,
                  "SELECT count() FROM student a JOIN (SELECT id, course FROM school.score_l) b ON "
                      + "a.id = b.id WHERE course GLOBAL IN (SELECT id FROM bus)")),
          new Fault(
              "global-namesake",
              Fault.Versions.ALL,
              Fault.Analyzer.OLD,
              Step.JOIN_GLOBAL,
              SIDE_HAS_NAMESAKE,
              "the old analyzer takes a GLOBAL table for another of the same name",
              Fault.Example.failsWith(
                  47, "SELECT count() FROM locker a GLOBAL JOIN locker ON locker.id = a.floor")),
          new Fault(
              "global-named-like-cte",
              Fault.Versions.ALL,
              Fault.Analyzer.OLD,
              Step.JOIN_GLOBAL,
              SIDE_IS_NAMED_LIKE_A_CTE,
              "the old analyzer has the shards read the CTE of the same name in place of a "
                  + "GLOBAL table",
              Fault.Example.goesWrong(
                  "WITH t AS (SELECT toUInt32(1) AS id, 1 AS days) SELECT sum(t.days) FROM student "
                      + "a GLOBAL JOIN attendance t USING (id)")),
          new Fault(
              "global-computed-column",
              Fault.Versions.ALL,
              Fault.Analyzer.OLD,
              Step.JOIN_GLOBAL,
              SIDE_HAS_ALIAS_COLUMN_READ.or(SIDE_HAS_MATERIALIZED_COLUMN_READ),
              "the old analyzer may lose a MATERIALIZED or ALIAS column of a joined table",
              Fault.Example.failsWith(
                  47,
                  "SELECT *, student.initial FROM meal a GLOBAL JOIN student ON a.id = student.id")),
          new Fault(
              "global-cte-or-function",
              Fault.Versions.ALL,
              Fault.Analyzer.OLD,
              Step.JOIN_GLOBAL_UNWRAPPED,
              SIDE_IS_FUNCTION.or(SIDE_IS_BARE_CTE),
              "the old analyzer has each shard take the name of a CTE for its definition",
              Fault.Example.failsWith(
                  60,
                  "WITH w AS (SELECT id FROM shortlist) SELECT name FROM student s GLOBAL JOIN w ON"
                      + " s.id = w.id")),
          new Fault(
              "right-computed-column",
              Fault.Versions.ALL,
              Fault.Analyzer.OLD,
              Step.JOIN_ON_INITIATOR_UNWRAPPED,
              SIDE_IS_GATHERED
                  .or(not(OUTERMOST))
                  .and(SIDE_HAS_ALIAS_COLUMN_READ.or(SIDE_HAS_MATERIALIZED_COLUMN_READ)),
              "the old analyzer may lose a MATERIALIZED or ALIAS column of a joined table",
              Fault.Example.failsWith(
                      47,
                      "SELECT c.id FROM (SELECT * FROM score) AS c JOIN school.student ON c.id = "
                          + "student.id WHERE student.initial != ''")
                  .inPlaceOf(
                      "SELECT c.id FROM score c JOIN student ON c.id = student.id WHERE student.initial"
                          + " != ''")),
          new Fault(
              "global-in-by-position",
              Fault.Versions.ALL,
              Fault.Analyzer.OLD,
              Step.GLOBAL_IN,
              IN_IS_RESULT_COLUMN.and(POSITIONS),
              "the server would take a GLOBAL IN in a column that a later clause names for two "
                  + "different ones",
              Fault.Example.failsWith(
                  179,
                  "SELECT id, id GLOBAL IN (SELECT id FROM bus) AS n FROM student ORDER BY 1, 2")),
          new Fault(
              "pushed-in-loses-cte",
              Fault.Versions.ALL,
              Fault.Analyzer.OLD,
              Step.PUSH_PLAIN_IN,
              PREDICATES_PUSHED_AS_TEXT.and(SIDE_READS_CTE),
              "here the old analyzer does not send WITH to the shards",
              Fault.Example.failsWith(
                  60,
                  "WITH w AS (SELECT day FROM school.holiday) SELECT count() FROM (SELECT id FROM "
                      + "student) WHERE id IN (SELECT day FROM w)")),
          new Fault(
              "global-repeated-label",
              Fault.Versions.ALL,
              Fault.Analyzer.OLD,
              Step.SEND_OPERAND_LABELS,
              SIDE_MAY_REPEAT_LABEL,
              "the old analyzer refuses a GLOBAL subquery that has two columns with one name",
              Fault.Example.failsWith(
                  44,
                  "SELECT id FROM grade WHERE (course, course) GLOBAL IN (SELECT course, "
                      + "min(course) FROM course GROUP BY course)")),
          new Fault(
              "with-subquery-copied",
              Fault.Versions.ALL,
              Fault.Analyzer.OLD,
              Step.KEEP_IN_WITH,
              ITEM_HOLDS_SUBQUERY,
              "the old analyzer would copy it into the subqueries that the shards run, and then"
                  + " refuse that",
              Fault.Example.failsWith(
                  288,
                  "WITH (SELECT max(id) FROM score) AS top SELECT id FROM student WHERE id IN "
                      + "(SELECT day FROM school.holiday) AND id < top")),
          new Fault(
              "with-unused",
              Fault.Versions.ALL,
              Fault.Analyzer.OLD,
              Step.KEEP_IN_WITH,
              ITEM_IS_UNUSED,
              "the old analyzer does not send the columns that only an unused alias of WITH "
                  + "names",
              Fault.Example.failsWith(
                  47,
                  "WITH b.book + 1 AS unused SELECT a.id FROM student a GLOBAL JOIN annex.loan b ON"
                      + " a.id = b.id")),
          new Fault(
              "equality-moved-to-comma",
              Fault.Versions.ALL,
              Fault.Analyzer.OLD,
              Step.LEAVE_EQUALITIES_BARE,
              CROSS_JOIN_AWAITS_WHERE,
              "once WHERE names no alias, the old analyzer applies it to a comma join, ahead of a "
                  + "join that must come first",
              Fault.Example.goesWrong(
                      "SELECT count() FROM (SELECT * FROM student) a, annex.loan b RIGHT JOIN student c "
                          + "ON a.id = c.id WHERE a.id = b.id AND 1 = 1")
                  .inPlaceOf(
                      "WITH 1 AS one SELECT count() FROM student a, annex.loan b RIGHT JOIN student c "
                          + "ON a.id = c.id WHERE a.id = b.id AND one = 1")),
          new Fault(
              "with-hides-column",
              Fault.Versions.ALL,
              Fault.Analyzer.OLD,
              Step.INHERIT_WITH,
              WITH_SHADOWS_COLUMN,
              "the old analyzer would copy it into each subquery, where it hides a column of "
                  + "the same name",
              Fault.Example.failsWith(
                      352,
                      "WITH a.year + 21 AS id SELECT id FROM (SELECT * FROM archive a) AS a WHERE id >="
                          + " 9")
                  .inPlaceOf("WITH a.year + 21 AS id SELECT id FROM archive a WHERE id >= 9")),
          new Fault(
              "pin-changes-type",
              Fault.Versions.ALL,
              Fault.Analyzer.OLD,
              Step.PIN_IN,
              IN_RETURNS_LOW_CARDINALITY,
              "the old analyzer gives an IN on a LowCardinality column that type too, but not "
                  + "with a condition beside it",
              Fault.Example.goesWrong(
                  "SELECT tag GLOBAL IN (SELECT tag FROM annex.post) AS m FROM annex.tag")),
          new Fault(
              "subquery-beside-in-of-on",
              Fault.Versions.ALL,
              Fault.Analyzer.OLD,
              Step.NARROW,
              IN_STANDS_IN_ON,
              "the old analyzer takes the names in a subquery of ON for columns of the join's "
                  + "sides",
              Fault.Example.failsWith(
                      352,
                      "SELECT a.id FROM student a GLOBAL JOIN student b ON a.id = b.id AND a.id GLOBAL "
                          + "IN (SELECT c.id FROM student c GLOBAL JOIN (SELECT id FROM student WHERE id "
                          + "GLOBAL IN (SELECT cls FROM student)) d ON c.cls = d.id)")
                  .inPlaceOf(
                      "SELECT a.id FROM student a GLOBAL JOIN student b ON a.id = b.id AND a.id GLOBAL "
                          + "IN (SELECT c.id FROM student c GLOBAL JOIN student d ON c.cls = d.id)")),
          new Fault(
              "with-reaches-back-in-view",
              Fault.Versions.ALL,
              Fault.Analyzer.OLD,
              Step.NARROW,
              ANY_WITH_SHADOWS_COLUMN.and(CTES),
              WITH_REACHES_BACK,
              Fault.Example.failsWith(
                      47,
                      "SELECT a.id FROM student a GLOBAL JOIN (SELECT id, course FROM passed) b ON a.id = b.id WHERE b.course GLOBAL IN "
                          + CTE_BEFORE_ALIAS)
                  .inPlaceOf(
                      "SELECT a.id FROM student a JOIN passed b ON a.id = b.id WHERE b.course IN "
                          + CTE_BEFORE_ALIAS)),
          new Fault(
              "with-reaches-back-in-in",
              Fault.Versions.ALL,
              Fault.Analyzer.OLD,
              Step.IN_ON_SHARDS,
              ANY_WITH_SHADOWS_COLUMN.and(SIDE_READS_CTE),
              WITH_REACHES_BACK,
              Fault.Example.failsWith(
                  47,
                  "SELECT id FROM student WHERE cls IN "
                      + CTE_BEFORE_ALIAS
                      + " SETTINGS prefer_localhost_replica = 1")),
          new Fault(
              "with-reaches-back-in-join",
              Fault.Versions.ALL,
              Fault.Analyzer.OLD,
              Step.JOIN_SUBQUERY_ON_SHARDS,
              ANY_WITH_SHADOWS_COLUMN.and(SIDE_READS_CTE),
              WITH_REACHES_BACK,
              Fault.Example.failsWith(
                  47, "SELECT id FROM student JOIN " + CTE_BEFORE_ALIAS + " b ON cls = n")),
          new Fault(
              "narrowed-guard",
              Fault.Versions.ALL,
              Fault.Analyzer.OLD,
              Step.NARROW,
              PREDICATES_PUSHED_AS_TEXT.and(GUARDED_CONDITION),
              "the old analyzer copies the conditions of WHERE into a subquery in reverse",
              Fault.Example.failsWith(
                      153,
                      "SELECT count() FROM bus a GLOBAL JOIN (SELECT * FROM student) b ON a.id = b.id "
                          + "WHERE cls != 0 AND intDiv(500, cls) != 3")
                  .inPlaceOf(
                      "SELECT count() FROM bus a GLOBAL JOIN student b ON a.id = b.id WHERE cls != 0 "
                          + "AND intDiv(500, cls) != 3")),
          new Fault(
              "order-matters",
              Fault.Versions.ALL,
              Fault.Analyzer.OLD,
              Step.REORDER,
              SIDE_IS_FINAL
                  .or(SIDE_HAS_ALIAS_COLUMN_READ)
                  .or(SIDE_HAS_MATERIALIZED_COLUMN_READ)
                  .or(SHADOWS_ANY_TABLE)
                  .or(IN_STANDS_IN_ON),
              "the old analyzer treats FINAL, computed columns and aliases otherwise on the "
                  + "first table than on a later one",
              Fault.Example.goesWrong(
                      "SELECT count() FROM profile b FINAL GLOBAL JOIN student a ON a.id = b.id")
                  .inPlaceOf("SELECT count() FROM student a JOIN profile b FINAL ON a.id = b.id")),
          new Fault(
              "skip-padded-rows",
              Fault.Versions.ALL,
              Fault.Analyzer.OLD,
              Step.SKIP_SHARDS,
              PADS_FIRST_TABLE.and(PINS_KEY),
              "optimize_skip_unused_shards would skip shards that return unmatched right rows",
              Fault.Example.goesWrong(
                  "SELECT count() FROM student s RIGHT JOIN school.locker_l l ON s.id = l.id WHERE "
                      + "s.id = 0 SETTINGS optimize_skip_unused_shards = 1")),
          new Fault(
              "skip-array-join",
              Fault.Versions.ALL,
              Fault.Analyzer.OLD,
              Step.SKIP_SHARDS,
              ARRAY_JOIN.and(FILTERED),
              "optimize_skip_unused_shards makes the old analyzer look for an array's element "
                  + "among the table's columns",
              Fault.Example.failsWith(
                  47,
                  "SELECT id FROM student ARRAY JOIN [id, 1] AS e WHERE e = 1 SETTINGS "
                      + "optimize_skip_unused_shards = 1")));

  private OldAnalyzerFaults() {}
}
