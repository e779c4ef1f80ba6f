package dev.shardwise.rewriter.reason;

import java.util.List;
import java.util.stream.Collectors;

/**
 * Everything that the planner says. A phrase that starts with a capital is one or more sentences;
 * any other is a clause that can follow "because". Each {@code %s} stands for a subject.
 */
public enum Phrase {
  // From bind.
  HIDDEN_BY_ALIAS("is also the alias of another table, which the server may read instead"),
  NAME_IS_PARAMETER("has a name that Shardwise cannot see"),
  DEFINED_THROUGH_ITSELF("is defined through itself"),
  NOT_IN_CATALOG("is not in the catalog"),
  UNREADABLE_DEFINITION("has a definition that cannot be read"),
  UNREADABLE_FUNCTION("is a SQL function whose definition Shardwise cannot follow"),
  MEMBERS_NOT_LISTED("is a Merge table whose members cannot be listed"),
  READS_UNKNOWN("reads %s, which %s"),

  // From rel.
  KEY_IS_NO_COLUMN("the sharding key is not a plain column of %s"),
  PLACED_ALIKE_ON_TRUST("%s and %s are placed alike, which is taken on trust"),
  PLACED_ALIKE_AS_CHECKED("%s and %s are placed alike, as a check of their rows showed"),
  KEY_NOT_RETURNED("%s does not return the sharding key as it is"),
  WINDOW_LACKS_KEY(
      "a window function would see only one shard's rows, as it is not partitioned by the sharding key"),
  GROUPS_LACK_KEY("the %s of %s lacks the sharding key"),
  KEY_ON_OPTIONAL_SIDE("a key on the optional side of an outer join may be a default value"),
  RUNS_WITH_SETTING("It runs with %s = %s, because %s."),
  PLACEMENT_UNKNOWN("nothing is known of where its rows lie"),
  UNKNOWN_FUNCTION("a function in %s is not known to treat each row alone"),
  SETTINGS_PER_SHARD("the SETTINGS of %s may limit or change what is read (%s)"),
  SUBTOTALS_PER_SHARD(
      "ROLLUP, CUBE, GROUPING SETS, TOTALS and FILL would add their rows on every shard"),
  LIMIT_PER_SHARD("a LIMIT on each shard is another query"),
  COLUMNS_UNKNOWN("the columns of %s are not known"),
  ITS_SUBQUERY("its subquery"),
  THE_SELECT("the SELECT"),

  // From distribute.
  COLUMNS_RELABELLED("Its columns get labels that differ, because %s."),
  ALIAS_REACHES_VIEW("the alias %s of WITH would reach into it; give that alias another name"),
  ALIAS_COLUMN_WRITTEN_OUT(
      "the old analyzer writes ALIAS column %s of %s out, in labels and in padded rows, which Shardwise cannot do here; an alias on the result column may help"),
  CONSTANT_WOULD_BE_PADDED(
      "one node gives the constant ALIAS column %s its value in a row without a match, and a subquery around %s would give the default"),
  APPLIED_ON_INITIATOR("The initiator applies it, and reads its right side once."),
  PUSHED_IN_IS_ABSENT(
      "The server pushes this IN down to the shards, but %s. So the initiator reads %s once, and sends it."),
  PUSHED_IN_FANS_OUT(
      "The server pushes this IN down to the shards, and each would ask all the others. So the initiator reads %s once, and sends it."),
  KEPT_ON_INITIATOR(
      "The server would push this IN down to the shards, and %s. So it is kept on the initiator."),
  PUSHED_GLOBAL_CHANGES_LABEL("GLOBAL would change the column's label"),
  CORRELATION_UNPARSED("they cannot parse a correlated subquery as the server writes it"),
  CORRELATION_READS_TWICE(
      "a correlated subquery reads the tables below twice, while GLOBAL serves one read"),
  SET_TABLE_ABSENT("not every shard has the Set table, which cannot be sent"),
  OWN_BUCKET(
      "The right side depends on the shard that runs it, by shardNum(), so it is left as written. Each row must find its matches in that shard's part."),
  RECURSION_UNSEEN("they cannot see the recursive CTE"),
  ONLY_FIRST_JOIN_ON_SHARDS("the old analyzer runs only the first join on the shards"),
  INNER_OBSTACLE("%s inside it cannot run on the shards"),
  SCALAR_ON_EVERY_SHARD("the old analyzer would run its scalar subquery on every shard"),
  ROW_ON_EVERY_SHARD("a SELECT without FROM would give its row on every shard"),
  PREWHERE_NEEDS_MORE("its PREWHERE uses more than the columns of %s"),
  PREWHERE_BEFORE_FINAL(
      "a subquery in its PREWHERE must run on the initiator, and FINAL must come after it"),
  NAMES_WOULD_CHANGE(
      "a name or a label would change with %s; give each table, and each result column, an alias of its own"),
  VIEW_ACCESS_UNKNOWN(
      "it is not known whether this user would get the same rows from it (GRANT SELECT ON system.row_policies may show that)"),
  VIEW_NOT_GRANTED("this user lacks a grant on the view, or on a table that it reads"),
  VIEW_HAS_ROW_POLICY("a row policy would filter the view and its definition differently"),
  VIEW_HAS_OTHER_RIGHTS(
      "the view runs with other rights than this user's (SQL SECURITY INVOKER would allow it)"),
  VIEW_HAS_MODIFIER("a subquery cannot take its FINAL or SAMPLE"),
  FILTER_MISSES_VIEW("additional_table_filters goes by name, and would miss the view"),
  VIEW_PARAMETER_UNSEEN("the value of one of its parameters cannot be copied"),
  VIEW_NOT_OPENED("%s It is not written into the query, because %s."),
  VIEW_NEEDS_CHANGE(
      "The definition of %s needs a change that only its owner can make: %s breaks rule %s."),
  LOCAL_COLUMNS_DIFFER("%s and its local table have different columns (%s)"),
  LOCAL_TABLE_READS_OTHERS("the local table %s reads other tables"),
  LOCAL_TABLE_UNSEEN("the initiator has no local table %s that this user may read"),
  NO_ONE_LOCAL_TABLE("%s has no one local table"),
  KEY_NOT_OF_COLUMNS(
      "the sharding key of %s does not follow from its columns (it is %s; if your loader places the rows, say so in shardwise.placed_alike)"),
  UNREADABLE_KEY("the sharding key of %s cannot be read"),
  NO_SHARDING_KEY(
      "%s has no sharding key (if your loader places its rows, say so in shardwise.placed_alike)"),
  TRANSFER_LIMIT("%s could refuse or cut short what GLOBAL sends"),
  REPEATED_READS_PASS_LIMIT("Every shard reads all of %s, and together they may pass %s."),
  LIMIT_CUTS_IN_SILENCE(
      "The server counts %s otherwise on a cluster, and with %s = 'break' may leave rows out in silence."),
  INITIATOR_PLACES_ROWS(
      "The initiator runs the SELECT, and places its rows by the target's key. The shards cannot each run it alone, because %s."),
  WOULD_INSERT_PER_SHARD("each shard would otherwise run the INSERT alone, and %s"),
  POSITIONS_UNRESOLVED("the shards would take a position in GROUP BY or ORDER BY for a number"),
  NAME_OF_DISTRIBUTED_TABLE("a name in the SELECT holds only for the Distributed table"),
  SUBQUERY_NEEDS_INITIATOR("a subquery or function needs the initiator, or its current database"),
  SETTING_CHANGES_READS("a setting changes how each shard would read its tables"),
  LIMIT_SETTING_PER_SHARD("each shard would apply the settings limit and offset for itself"),
  ONE_REPLICA_GETS_ROWS("only one replica of each shard of %s might get the rows"),
  KEY_NOT_FILLED("the key of %s is not filled from that of %s"),
  ROWS_LIE_BY_KEY("they lie by the key of %s, and %s takes them there"),
  ROWS_GO_ANYWHERE("the SELECT treats each row alone, and %s takes a row on any shard"),
  SOURCE_NOT_DISTRIBUTED("%s is not a Distributed table"),
  TARGET_HAS_NO_KEY(
      "Each shard runs it alone, which may store other rows than one node would, because %s. The initiator cannot place the rows, as the target has no sharding key."),
  EACH_SHARD_STORES("Each shard stores its own rows: %s."),
  TARGET_KEY_UNKNOWN("the target's key is not known"),
  INITIATOR_SEES_OWN_ROWS("The initiator runs this, and sees only its own rows of %s."),
  PRESENCE_UNKNOWN(
      "It is not known which nodes have %s, or whether they hold the same rows, so this is left as it is. GRANT REMOTE ON *.* may show that. If the initiator has all its rows, write GLOBAL."),
  USE_DISTRIBUTED_TABLE("%s Use the Distributed table."),
  DICTIONARY_OF_ONE_SHARD(
      "Each node loads %s from its own local table, and so holds only that shard's rows."),
  LOAD_FROM_DISTRIBUTED_TABLE("%s Load it from the Distributed table."),
  FILL_EVERY_NODE("%s Give every node all of its rows, or read them through a Distributed table."),
  PLACE_THEM_ALIKE(
      "%s Place both tables by the key that they are matched on, or keep a whole copy on every node. For a mutation, you can also read the keys first, and pass them as a list."),
  ROWS_ARE_LOST("%s Matches are lost: %s."),
  OTHER_SHARDS_HAVE_ROWS("other shards have other rows of %s"),
  ONE_FAILED_ITS_CHECK("one table is placed by its key, and the other is not"),
  A_ROW_SHOWS_IT("a row of %s has a match on another shard"),
  EACH_FOLLOWS_ITS_KEY("each table is placed by its own key"),
  EACH_NODE_SEES_OWN_ROWS("Each node runs this subquery over its own rows of %s."),
  OTHER_NODES_LACK_ROWS(
      "Each node reads %s for itself, and not every node has its rows. Fill it on every node."),
  FIRED_BEFORE_SHARDING(
      "a view on a Distributed table sees the rows before they are sent to their shards"),
  LOOKUP_WOULD_MOVE(
      "each shard would answer a look-up in it from its own dictionary or Join table"),
  VERSIONS_LIE_APART("versions of a row of %s lie on several shards: %s"),
  VERSIONS_MERGED(
      "The initiator merges the versions of each row of %s. FINAL would merge them on each shard alone, and they lie on several, because %s."),
  VERSIONS_CANNOT_BE_MERGED(
      "FINAL merges the rows of %s on each shard alone, and versions of a row lie on several, because %s. The engine does not say which wins across shards. Shard it by columns of its ORDER BY and move its rows, or group them in the query."),
  FUNCTION_IN_LABEL(
      "A SQL function must be written out, which would change the label of its column. Give the column an alias."),
  GUARD_REPEATED("A condition that may throw is kept behind the one that guards it, because %s."),
  KEY_ADDED("Its ON gets a key that is the same in every row, because %s."),
  LIMIT_ADDED("It gets a LIMIT that cuts nothing, because %s."),
  EQUALITY_KEPT_LATE("The equalities of WHERE are kept from becoming a join's keys, because %s."),
  NO_WAY_ROUND("No rewrite avoids a fault of the server: %s."),
  GATHERED("The initiator reads both sides and runs it once, because %s."),
  JOIN_FOLLOWS("The initiator runs this join, as it must run %s."),
  INITIATOR_JOINS("The initiator runs this join, because %s."),
  VIEW_JOIN_NOT_COLOCATED("%s has a join that is not colocated"),
  CTE_IS_SHARED("the CTE %s is used in other places too"),
  VIEW_STAYS_CLOSED("the definition of %s cannot be edited"),
  NOT_SENT_AS_VIEW("%s needs the initiator, or this user may not call cluster()"),
  NO_TABLE_PLACES_IT("no Distributed table says how %s is placed"),
  NOT_DISTRIBUTED("%s is not a Distributed table with a local table on each shard"),
  KEY_NOT_AMONG_COLUMNS("the sharding key is not among the columns of %s"),
  VIRTUAL_COLUMN_DIFFERS("a virtual column would differ on the local table"),
  NO_VISIBLE_KEY("%s has no sharding key that Shardwise can see"),
  BRANCHES_NOT_ALIKE("the branches of its set operation are not placed alike"),
  NOT_GATHERED("It cannot run on the shards, because %s. It cannot be gathered, because %s."),
  TABLE_NOT_WRAPPED("A table must be read through a subquery, but %s."),
  CORRELATION_NOT_GATHERED(
      "The server refuses a correlated subquery in a statement with a Distributed table. It cannot be gathered, because %s."),
  CHOOSES_ON_EVERY_SHARD(
      "a shard sees only its own left rows, so the %s JOIN would choose its rows once on every shard"),
  REPEATS_RIGHT_ROWS(
      "a shard sees only its own left rows, so the %s JOIN would return right rows that another shard returns or matches too"),
  CROSS_JOIN_NOT_GLOBAL("a CROSS JOIN cannot be GLOBAL, and WHERE has no plain equality for ON"),
  NOR_COLOCATED("%s. It is not colocated, because %s"),
  COMMENT_ASKS_FOR_BROADCAST("a comment asks for a broadcast"),
  COULD_BE_TRUSTED("%s; shardwise.trust takes its placement on trust"),
  WITH_DETAIL("%s (%s)"),
  NOT_VERIFIED("the placement of %s is not verified"),

  PENDING_MUTATIONS("apply_mutations_on_fly may show rows of %s with keys that no check has seen"),
  PROOF_COSTS_MORE("validating their new rows would cost more than the broadcast"),
  CHECK_PENDING("the placement of %s is still being checked"),
  EMPTY_TABLE("%s is empty, which proves nothing about where its rows will go"),
  MISPLACED("rows of %s are not where its sharding key says"),
  CLUSTERS_DIFFER(
      "the clusters of %s and %s differ in their shards, order, weights or users (%s and %s)"),
  CLUSTERS_UNSEEN(
      "the clusters of %s and %s cannot be compared without GRANT SELECT ON system.clusters"),
  FLOAT_KEY("equal floating-point keys, such as 0 and -0, may hash differently (%s is %s)"),
  KEY_TYPES_DIFFER(
      "the sharding columns of %s and %s differ in type, so equal values may hash differently (%s is %s, and %s is %s)"),
  NO_SUCH_KEY_COLUMN("%s has no column %s"),
  FUNCTIONS_DIFFER("%s and %s have different sharding expressions (%s and %s)"),
  FILTER_MISSES_LOCAL_TABLE(
      "additional_table_filters goes by name, and would miss the local table"),
  COLOCATION_OFF("colocation is switched off (see shardwise.colocate)"),
  KEYS_NOT_MATCHED("it does not match the sharding keys of %s and %s column by column"),
  REPLICAS_SPLIT_LOCAL_TABLE("%s would have each replica read only a part of the local table"),
  EVERYTHING_IS_GLOBAL(
      "prefer_global_in_and_join makes the server send the initiator's own local table"),
  COULD_COLOCATE("Without GLOBAL, Shardwise would have each shard read its own local table: %s."),
  GLOBAL_SENDS_OWN_ROWS("GLOBAL sends only the initiator's own rows of %s."),
  GLOBAL_AS_WRITTEN("It is GLOBAL as written, which is right here."),
  SENT_FOR_LACK("The initiator sends %s to the shards, because %s."),
  BROADCAST(
      "The initiator reads %s once, and sends it to the shards. It is not colocated, because %s."),
  MATCH_MAY_BE_ELSEWHERE(
      "Each shard reads only its own rows of %s, and a match may be on another shard, because %s."),
  COLOCATED_AS_WRITTEN("It is colocated as written: %s."),
  COLOCATED("Each shard reads its own local table: %s."),
  GLOBAL_MISHANDLED(
      "The server mishandles GLOBAL here, and every shard can read all of %s for itself."),
  RECURSION_WITHOUT_GLOBAL(
      "With GLOBAL the shards see the first step of the recursive CTE for ever; without it they see each step."),
  EVERY_SHARD_READS_IT("Every shard can read all of %s for itself."),
  GLOBAL_FREEZES_RECURSION("GLOBAL would send the first step of the recursive CTE at every step"),
  NO_NESTED_GLOBAL("the old analyzer refuses GLOBAL inside a subquery that the shards run"),
  FILTER_BY_BARE_NAME(
      "additional_table_filters names a table without its database, or by an alias, which the shards would miss"),
  COMMENT_ASKS("a comment asks for it"),
  APPLIED_AFTER_MERGE("it may be applied on the initiator, after the shards' results are merged"),
  LABEL_NAMES_RIGHT_SIDE("the column's label names its right side"),
  APPLIED_AFTER_JOINS("with several joins, the old analyzer applies it on the initiator"),
  NEEDS_ALL_RIGHT_ROWS("it depends on all the rows of its subquery"),
  GLOBAL_CHANGES_LABEL(
      "GLOBAL would change the column's label; with an alias on the column, it would be broadcast. It is not colocated, because %s"),
  SET_CANNOT_BE_SENT("%s, and a Set table cannot be sent"),
  IN_BECOMES_JOIN("rewrite_in_to_join would make a correlated subquery of it"),
  EXISTS_RUNS_ONCE("The initiator runs EXISTS once, before the query."),
  OTHER_LIST_CUT("%s would cut down an IN list that is no filter on the sharding key"),
  GROUPS_LEFT_UNMERGED(
      "%s would leave groups unmerged that are not known to lie on one shard each"),
  JOINS_MERGED_ACROSS_VIEW(
      "the server could mix up the columns of a join inside a view with those of the joins around it"),
  REPLICAS_FILTER_GLOBAL("parallel replicas would apply their custom key to what GLOBAL sends"),
  REPLICAS_SPLIT_RIGHT_SIDE("parallel replicas would each read only a part of the right side"),
  INITIATOR_MAY_HAVE_OWN_ROWS("the initiator may have only its own rows of %s"),
  INITIATOR_HAS_OWN_ROWS("the initiator has only its own rows of %s"),
  RESULT_PER_SHARD("distributed_group_by_no_merge asks for a result from each shard"),
  HIDDEN_IN_VIEW(
      "The server refuses a correlated subquery in a statement with a Distributed table, so the initiator reads this one through view()."),
  READ_THROUGH_SUBQUERY("The initiator reads this table through a subquery, because %s."),
  MOVES_INTO_SUBQUERY("This table is read through a subquery, because %s."),
  FIRST_TABLE_IS_NARROWED("%s is first brought down to its groups or its first rows"),
  WRITTEN_ANEW("It is written anew, with other names inside, because %s."),
  FIRST_TABLE_NOT_SHARDED("its first table is not sharded"),
  NOT_ON_EVERY_SHARD("not every shard has the rows of %s"),
  ARGUMENTS_NOT_SENT("the server would send them a view without its arguments"),
  LOOKUP_LACKS_DATABASE(
      "the shards would look for %s in another database, and a label or a SQL function has its bare name"),
  LOOKUP_KEPT_ON_INITIATOR(
      "The server would push a look-up down to the shards, but %s. So it is kept on the initiator."),
  LOOKUP_QUALIFIED("The name of %s gets its database, since the shards have another current one."),
  LOOKUP_OF_ONE_NODE(
      "The initiator computes this look-up, and each node has other rows of %s. Fill it on every node from the Distributed table, or join that table."),
  ROWS_VARY("each shard could get other rows from it"),

  SHUFFLED("Rows that match meet on one shard, as they lie by %s or are pulled there."),

  // From optimise.
  SHARDS_PULL_BUCKETS(
      "Each shard pulls its own bucket of keys from all the others: every row is in one bucket, with all that it matches."),
  FEWER_BUCKETS(
      "Only %s shards have a bucket, which saves partial queries. Two settings keep the others from reading."),
  JOINED_IN_PASSES(
      "Each shard joins its rows in %s passes, and keeps the rest on disk meanwhile: they may not fit into its memory at once."),
  FINISHED_ON_SHARDS(
      "Each shard finishes its own groups and windows: they go by the sharding key of %s, so none has rows on another shard."),
  SORTED_AFTERWARDS("The groups and windows go into a subquery, which the shards may then finish."),
  ONE_SHARD_ASKED(
      "Only one shard is asked: the sharding key of %s has one value, and its rows are on that shard."),
  JOINED_FIRST(
      "%s are joined with one another first, where they lie: inner joins give the same rows in any order."),
  SUBQUERY_CUT("%s computes only the keys that %s has: a row with another key matches nothing."),
  SET_AS_JOIN(
      "The IN becomes a %s JOIN, which keeps the same rows: a join can run in passes, and a set cannot."),
  BROADCAST_TOO_LARGE(
      "About %s rows are sent to every shard, and the limit is %s. Filter them, or shard both tables by the join key."),
  CUT_TO_KEYS(
      "%s is cut down to the keys of %s: a row with another key matches nothing, and the join does not return it."),
  PUSHDOWN_SWITCHED_OFF("%s Without predicate pushdown each runs once."),
  SWITCH_PUSHDOWN_OFF("%s Set %s = 0 for this user, or read the tables directly."),
  NESTED_SUBQUERIES_REPEATED(
      "The old analyzer runs each of these nested subqueries again for every view or subquery in FROM."),
  KEY_SUBQUERY_REPEATED(
      "This server is reported to run the subquery once for the primary key and again for the filter. With GLOBAL it runs once."),
  PUT_IT_FIRST(
      "%s is estimated to keep at least twice the rows of %s, and is sent to every shard. Put it first."),
  LARGEST_GOES_FIRST(
      "%s is estimated to keep the most rows, so it goes first and stays on its shards: inner joins give the same rows in any order."),
  ANOTHER_GOES_FIRST(
      "%s goes first and stays on its shards, and then come the joins that drop most rows: inner joins give the same rows in any order."),
  FILTERED_EARLY(
      "%s is filtered before it is sent: the conditions read only its columns, and a row that fails them cannot change the result."),
  KEYS_SENT_ONCE("Each key is sent once: IN asks only whether a key is there."),
  COLUMNS_PRUNED("%s is sent without %s columns that nothing names."),
  COLUMN_PRUNED("%s is sent without %s column that nothing names."),

  GATHER_TOO_LARGE(
      "About %s rows are brought to the initiator, and the limit is %s. Filter them, or shard both tables by the join key."),
  FILTER_CARRIED(
      "%s gets the filter on the key that it is joined by: a row with another key matches only rows that WHERE drops."),
  SELECTIVE_JOINS_FIRST(
      "The joins that drop most rows come first, each with its own ON: they give the same rows in any order."),
  JOIN_MIRRORED(
      "%s goes first and stays on its shards: a RIGHT JOIN is a LEFT JOIN with its sides swapped."),
  TABLE_BEFORE_SUBQUERY(
      "%s goes first, so that the shards run the joins: inner joins give the same rows in any order."),
  SUBQUERY_ON_SHARDS(
      "Each shard runs %s over its own rows, and goes on with the SELECT around it: shard by shard, it gives the same rows."),
  FIRST_TABLE_STREAMED(
      "It runs with %s = false, so that the shards hash the smaller tables, and not the rows of %s."),
  ESTIMATES("This plan (%s) is estimated at %s. The runner-up (%s) is estimated at %s."),

  // From recast.
  DISTINCT_GOES_BY_LABEL("of two result columns with one label, DISTINCT compares only the first"),
  READ_WHOLE(
      "%s is read in place of %s, of which each shard has only its own rows, so that matches on other shards are lost."),
  DECORRELATED_TO_IN(
      "EXISTS becomes an IN: it asks only whether the subquery has a row with these keys."),
  DECORRELATED_TO_JOIN(
      "The subquery is computed once for each key, and joined: a row without a group gets what it got from no rows."),
  OR_FACTORED(
      "What every branch of the OR asks for is also asked outside it, where it can be a join's key or a table's filter."),
  FILTERED_INSIDE(
      "%s is filtered inside: whether a row or group passes follows from the columns that it is made from."),
  SUBQUERY_MERGED(
      "%s takes the place of the subquery, which only filters it and picks its columns."),
  AGGREGATED_EARLY(
      "%s is aggregated before the join: rows that agree in all that is read of them are joined alike."),
  LIMITED_EARLY(
      "The first rows of %s are picked before the join: a LEFT JOIN keeps each, and they are sorted by its columns alone."),

  SET_OPERATION_WRAPPED("The set operation is read as a subquery, which the shards can run."),
  ESTIMATES_WITH_RULE(
      "With %s the statement is estimated at %s. The runner-up, without it, is estimated at %s."),
  ESTIMATES_WITHOUT_RULE(
      "The statement is estimated at %s. The runner-up, with %s, is estimated at %s."),

  // From check.

  ROWS_ARRIVE_LATER(
      "the statement would otherwise return before its rows have reached their shards"),
  MAY_SKIP_ROWS("%s skips shards by the sharding key of %s, whose placement cannot be validated"),
  SKIPS_MISPLACED_ROWS("%s would skip shards that hold misplaced rows of %s"),
  SENT_AS_TEXT(
      "The old analyzer sends this as text, and the shards have another current database."),
  KEY_LEFT_OUT(
      "The server would take the sharding key for an alias or a column of the query, so it is left out."),
  LEFT_AS_IT_IS("%s An IN or JOIN that reads it is left as it is."),
  TABLE_UNKNOWN("Table %s %s."),
  SOME_ROWS_MISPLACED("some of its rows are not where its sharding key says"),
  KEY_NOT_IN_ORDER_BY("it is sharded by %s, which its ORDER BY does not determine"),
  VERSIONS_PART(
      "FINAL merges the rows of %s on each shard alone, and the versions of a row may be on several, because %s. Shard it by columns of its ORDER BY, or group its rows in the query."),
  FINAL_SPREADS(
      "%s gets FINAL: with the defaults from before 26.6, one node applies the first table's FINAL to it too, and a cluster may not."),
  TAKEN_OUT_OF_WITH("It is taken out of WITH, and written where it is used, because %s."),
  READ_FOR_EVERY_BLOCK(
      "A materialized view reads this Distributed table again for every inserted block, on every node. It is not rewritten. Use a dictionary, or a local table that is placed alike."),
  EVERY_REPLICA_RUNS_IT(
      "Every replica runs this subquery for itself and at its own time, with or without GLOBAL, so replicas may differ. It is not rewritten. Read the keys first, and pass them as a list."),
  VIEW_NOT_REWRITTEN(
      "A view's definition is not rewritten, and this one breaks rule %s. In a query: %s"),
  REFRESH_NOT_REWRITTEN(
      "The server runs the query of a refreshable view as it is written, and this one breaks rule %s, so each refresh would fail or be wrong. In a query: %s"),
  MUTATES_DISTRIBUTED_TABLE(
      "A Distributed table takes no mutation. Name its local table %s, ON CLUSTER %s."),
  SETTING_IS_FIXED("It needs %s = %s, which this user may not set, because %s."),
  NO_DECORRELATION("the server could not otherwise decorrelate a subquery over view()"),
  IN_WOULD_BE_CORRELATED(
      "the server would make a correlated subquery of an IN, and refuse that on a cluster"),
  LABEL_REFUSED("the shards would refuse a label that has a table's name in it"),
  STAR_TAKES_VIRTUAL_COLUMNS(
      "With asterisk_include_virtual_columns, a star takes other columns from a Distributed table than from a local one."),
  ADDED_STAR_WIDENS("a star that a rewrite adds must take the table's own columns alone"),
  DIRECT_JOIN("A direct join cannot read a sharded table. Add hash to join_algorithm."),
  PROFILE_UNSEEN(
      "The statement takes settings from a profile, which Shardwise cannot see. Set the profile for the user or the session."),

  LOCAL_BY_MODE(
      "It runs with %s = 'local', so that each shard reads its own part of %s: the initiator has no local table to name."),
  MODE_REACHES_DOUBT(
      "the initiator lacks the local table, and the setting that would stand in for it would reach the whole statement"),
  DATABASES_DIFFER("%s and %s may lie in other default databases"),

  // From emit.
  INSIDE_DEFINITION("The definition of %s is planned as part of the query. For %s in it: %s"),

  // From planner.
  HINT_USAGE(
      "A shardwise comment is ignored: it must say one of off, colocate, shuffle, broadcast or gather."),
  VALIDATION_COSTS_MORE("a validation of placement would take longer than sending these few rows"),
  ESTIMATES_OF_GLOBAL(
      "This plan is estimated at %s. The best other is estimated at %s, which is no gain beyond the error."),
  SWITCHED_OFF("A comment switches Shardwise off."),
  SERVER_FAULT("%s");

  private final String words;

  Phrase(String words) {
    this.words = words;
  }

  public Reason of(Object... subjects) {
    return new Reason(this, List.of(subjects));
  }

  String with(List<Object> subjects) {
    StringBuilder text = new StringBuilder(words.length() + 32 * subjects.size());
    int from = 0;
    for (Object subject : subjects) {
      int slot = words.indexOf("%s", from);
      text.append(words, from, slot).append(spell(subject));
      from = slot + 2;
    }
    return text.append(words, from, words.length()).toString();
  }

  private static String spell(Object subject) {
    return subject instanceof List<?> list
        ? list.stream().map(String::valueOf).collect(Collectors.joining(", "))
        : subject.toString();
  }
}
