package dev.shardwise.rewriter.dialect;

import dev.shardwise.rewriter.catalog.ServerVersion;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Something that is sound on a cluster, and that the server gets wrong there.
 *
 * @param step what a plan must not do while the fault strikes
 * @param effect a clause that can follow "because"
 * @param isSilent whether it gives a wrong result, and no error
 */
public record Fault(
    String id,
    Versions versions,
    Analyzer analyzer,
    Step step,
    Predicate<Situation> strikes,
    String effect,
    boolean isSilent) {

  /**
   * What a plan may do. If a fault strikes, the planner tries the unparser's text, and failing that
   * avoids the step.
   */
  public enum Step {
    /** Otherwise the SELECT is gathered. */
    RUN_ON_SHARDS,
    /**
     * Let the server print the SELECT and read it again, as it does with all that it sends or
     * pushes down. Otherwise the SELECT is gathered, and a subquery that holds it stays on the
     * initiator.
     */
    REPRINT,
    /** Let a filter from outside reach its shards. Otherwise it is gathered, in a view too. */
    TAKE_OUTER_FILTER,
    /** Otherwise the table is broadcast. */
    JOIN_LOCAL_TABLE,
    /** Have each shard run a subquery over its local table. Otherwise that is broadcast. */
    READ_LOCAL_FIRST,
    /** Leave a joined subquery for each shard to run. */
    JOIN_SUBQUERY_ON_SHARDS,
    /** Otherwise the SELECT is gathered. */
    JOIN_GLOBAL,
    /** Otherwise the table is read through a subquery. */
    JOIN_GLOBAL_UNWRAPPED,
    /** Otherwise the table is read through a subquery. */
    JOIN_ON_INITIATOR_UNWRAPPED,
    /** Leave the right side of an IN for each shard to run. Otherwise it is broadcast. */
    IN_ON_SHARDS,
    /** Otherwise the IN stays on the initiator. */
    GLOBAL_IN,
    /** Let the server push an IN with GLOBAL down from the initiator. */
    PUSH_GLOBAL_IN,
    /** The same without GLOBAL. */
    PUSH_PLAIN_IN,
    /** Otherwise the columns of the IN's subquery get labels that differ. */
    SEND_OPERAND_LABELS,
    /** Otherwise the item is taken out of WITH, and written where it is used. */
    KEEP_IN_WITH,
    /** Let the aliases of WITH reach a subquery of ours. Otherwise it defines their names anew. */
    INHERIT_WITH,
    /** Otherwise a condition that may throw is pinned behind its guard. */
    TRUST_ORDER_OF_CONDITIONS,
    /** Otherwise its ON gets a key that is the same in every row. */
    JOIN_WITHOUT_KEY,
    /** Otherwise each equality of WHERE is put inside a function, where it is no join's key. */
    LEAVE_EQUALITIES_BARE,
    /** Keep a condition on the initiator by adding to it. Otherwise a barrier does that. */
    PIN_IN,
    /** Put a subquery around a side, for speed. */
    NARROW,

    /** Otherwise a LIMIT that cuts nothing is added. */
    END_WITH_LIMIT_BY,
    /** Otherwise shards are not skipped. */
    SKIP_SHARDS,
    /** Let a join put small blocks of its input together. Otherwise settings forbid that. */
    MERGE_JOINED_BLOCKS,
    /** There is no way round, so the statement is refused. */
    RUN_AT_ALL;

    /** Whether it takes {@link #REPRINT} for every SELECT of the joined table or IN operand. */
    public boolean sendsSideAsText() {
      return this == JOIN_SUBQUERY_ON_SHARDS
          || this == IN_ON_SHARDS
          || this == PUSH_GLOBAL_IN
          || this == PUSH_PLAIN_IN;
    }
  }

  /** The analyzer that has it. */
  public enum Analyzer {
    OLD,
    NEW,
    BOTH;

    boolean includes(boolean newAnalyzer) {
      return this == BOTH || (this == NEW) == newAnalyzer;
    }
  }

  /**
   * The versions that are taken to have it.
   *
   * @param until the first without it, or null while none is known
   */
  public record Versions(ServerVersion from, @Nullable ServerVersion until) {
    static final Versions ALL = new Versions(new ServerVersion(0, 0), null);

    public boolean include(ServerVersion version) {
      return version.atLeast(from.major(), from.minor())
          && (until == null || !version.atLeast(until.major(), until.minor()));
    }
  }

  static Fault fails(String id, Step step, Predicate<Situation> strikes, String effect) {
    return new Fault(id, Versions.ALL, Analyzer.BOTH, step, strikes, effect, false);
  }

  static Fault givesWrongResult(String id, Step step, Predicate<Situation> strikes, String effect) {
    return new Fault(id, Versions.ALL, Analyzer.BOTH, step, strikes, effect, true);
  }

  Fault since(int major, int minor) {
    return new Fault(
        id,
        new Versions(new ServerVersion(major, minor), versions.until()),
        analyzer,
        step,
        strikes,
        effect,
        isSilent);
  }

  Fault in(Analyzer only) {
    return new Fault(id, versions, only, step, strikes, effect, isSilent);
  }

  @Override
  public String toString() {
    return effect;
  }
}
