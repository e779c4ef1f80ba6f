package dev.shardwise.driver.validation;

import dev.shardwise.driver.placement.ProofSubject;
import dev.shardwise.driver.placement.Target;
import dev.shardwise.driver.placement.Witness;
import dev.shardwise.driver.schema.AccessCheck;
import dev.shardwise.driver.schema.ShuffleCheck;
import dev.shardwise.driver.schema.Subject;
import dev.shardwise.rewriter.catalog.TableName;

/** One thing that an answer of the catalog rested on, and that another client could change. */
public sealed interface Assumption {
  /** The initiator's tables, functions or clusters are as they were read. */
  record Unchanged(Subject subject, long mark) implements Assumption {}

  /** The user has the same rights and rows through the view as through its definition. */
  record SameAccess(AccessCheck check) implements Assumption {}

  /** Each row of the table is on the shard that its key names. */
  record Placed(ProofSubject subject) implements Assumption {}

  /** Each node that pulls a bucket of the table has the initiator's layout of its cluster. */
  record LayoutsAgree(TableName table, ShuffleCheck check) implements Assumption {}

  /** Each node has the same rows of the table. */
  record CopiesAgree(TableName table, Target target, Witness witness) implements Assumption {}
}
