package dev.shardwise.rewriter;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** Why a decision was made. The ids are stable, and each has a page in {@code docs/rules}. */
public enum Rule {
  RIGHT_AS_WRITTEN(Severity.NONE, false, "Nothing needs to change"),
  SWITCHED_OFF(Severity.NONE, false, "A comment switches Shardwise off for the statement"),

  DOUBLE_DISTRIBUTED(Severity.ERROR, false, "An IN or JOIN has a Distributed table on both sides"),
  HIDDEN_FAN_OUT(Severity.WARNING, false, "A view or subquery hides a fan-out from every shard"),
  UNSAFE_GLOBAL_JOIN(Severity.ERROR, false, "A GLOBAL join or IN returns wrong rows"),
  PER_SHARD_JOIN(Severity.ERROR, false, "A join that must run once runs on every shard"),
  INITIATOR_ONLY_TABLE(Severity.ERROR, false, "The shards are sent a table name that they lack"),
  CORRELATED_SUBQUERY(Severity.ERROR, false, "A correlated subquery meets a Distributed table"),
  NO_SAFE_PLAN(Severity.ERROR, false, "No rewrite can be shown to be right"),
  LOCAL_JOIN_NOT_COLOCATED(
      Severity.WARNING, false, "A local table is read where its rows may be on other shards"),
  STORED_DISTRIBUTED_SUBQUERY(
      Severity.WARNING, false, "A mutation or view definition reads a Distributed table"),
  SERVER_HAZARD(Severity.WARNING, false, "The server mishandles the statement on a cluster"),
  UNKNOWN_TABLE(Severity.WARNING, false, "A table is not in the catalog"),
  UNPARSED(Severity.WARNING, false, "The statement could not be read"),
  BAD_HINT(Severity.WARNING, false, "A shardwise comment cannot be followed"),

  GLOBAL_COULD_COLOCATE(Severity.INFO, true, "A GLOBAL could read the local table instead"),
  REPEATED_SUBQUERY(Severity.WARNING, true, "The server runs an IN subquery several times"),
  LARGE_BROADCAST(Severity.WARNING, true, "A very large right side is sent to every shard"),
  LARGE_RIGHT_TABLE(Severity.WARNING, true, "The large table is on the right of an inner join"),
  FILTER_EARLY(Severity.INFO, true, "A side is sent before WHERE filters it"),
  PRUNE_COLUMNS(Severity.INFO, true, "A side is sent with columns that nothing reads"),
  CUT_TO_LEFT_KEYS(Severity.INFO, true, "A large right side is read whole for a few left keys"),
  DISTINCT_IN(Severity.INFO, true, "A broadcast IN sends the same key many times"),
  PER_SHARD_INSERT(Severity.WARNING, false, "An INSERT ... SELECT runs on each shard alone"),
  UNSAFE_SETTING(Severity.WARNING, false, "A setting makes the shards get the statement wrong"),
  LOCAL_DICTIONARY(Severity.WARNING, false, "A joined dictionary holds only one shard's rows"),
  FINAL_ACROSS_SHARDS(Severity.WARNING, false, "FINAL cannot merge versions on different shards"),
  LARGE_GATHER(Severity.WARNING, true, "A very large table is brought to the initiator"),
  ESTIMATE(Severity.NONE, false, "What the plan is expected to cost, and the next best plan"),
  JOIN_ORDER(Severity.INFO, true, "The joins that drop most rows come late"),
  MIRROR_RIGHT_JOIN(Severity.INFO, true, "A RIGHT JOIN keeps the rows of the large table"),
  COLOCATE_SUBQUERY(
      Severity.INFO, true, "A subquery brings to the initiator what the shards could finish"),
  CARRY_FILTER(Severity.INFO, true, "A filter on a join key is applied to one side only"),
  FILTER_SUBQUERY(Severity.INFO, true, "A CTE or subquery computes rows that its reader drops"),
  MERGE_SUBQUERY(Severity.INFO, true, "A subquery only hides a large table"),
  FACTOR_OR(Severity.INFO, true, "A join key or a filter stands inside each branch of an OR"),
  DECORRELATE(Severity.INFO, true, "A correlated subquery could be an IN or a JOIN"),
  AGGREGATE_EARLY(Severity.INFO, true, "Rows are joined one by one, only to be added up"),
  LIMIT_EARLY(Severity.INFO, true, "Every row is joined, though only the first few are returned"),
  STREAM_FIRST_TABLE(Severity.INFO, true, "The shards may put the largest table into a hash table"),
  DISTRIBUTED_MUTATION(Severity.ERROR, false, "A mutation names a Distributed table"),
  SHUFFLE(Severity.INFO, true, "Two large tables meet off their sharding keys"),
  JOIN_IN_PASSES(Severity.INFO, true, "A shard's share of a join is larger than its memory"),
  FINISH_ON_SHARDS(
      Severity.INFO, true, "The initiator merges groups or windows that each lie on one shard"),
  ONE_SHARD(Severity.INFO, true, "Every shard is asked for a key that only one can have"),
  BUSHY_JOIN(Severity.INFO, true, "Tables that are placed alike travel one by one"),
  CUT_SUBQUERY(Severity.INFO, true, "A subquery computes keys that its reader does not have"),
  SPLIT_VERSIONS(
      Severity.WARNING, false, "A sharding key sends versions of a row to different shards"),
  SHARED_KEEPER_PATH(Severity.WARNING, false, "Every shard of a Distributed table holds every row");

  private final Severity severity;
  private final boolean optional;
  private final String summary;

  Rule(Severity severity, boolean optional, String summary) {
    this.severity = severity;
    this.optional = optional;
    this.summary = summary;
  }

  public static Optional<Rule> withId(String id) {
    return Arrays.stream(values()).filter(rule -> rule.id().equalsIgnoreCase(id)).findFirst();
  }

  /** Such as {@code double-distributed}. */
  public String id() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  public Severity severity() {
    return severity;
  }

  /** Whether the rule is about speed alone, and so can be switched off. */
  public boolean optional() {
    return optional;
  }

  /** The problem, in one line. */
  public String summary() {
    return summary;
  }
}
