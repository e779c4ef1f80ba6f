package dev.shardwise.lint.fix;

import dev.shardwise.rewriter.Decision;
import dev.shardwise.rewriter.Plan;
import dev.shardwise.rewriter.Severity;
import dev.shardwise.rewriter.Strategy;
import java.util.List;
import java.util.Optional;

/** What may be written into source in place of the driver's plan, which is for one database. */
public sealed interface SourcePlan {
  /** Empty if nothing may be written. */
  Optional<Plan> plan();

  /** Whether it does away with the finding of a decision that has edits in the driver's plan. */
  boolean mends(Decision decision);

  /** What the finding of such a decision has to say about its fix; may be empty. */
  default String remark(Decision decision) {
    String cause = " The statement leaves its database open, so ";
    if (!mends(decision)) {
      return cause
          + "there is no fix: none was found that holds in every database. Name the database of"
          + " each table, or leave the statement to the driver.";
    }
    return this instanceof ForAnyDatabase && decision.strategy() == Strategy.COLOCATE
        ? cause + "the fix reads no local table, which would tie it to this one."
        : "";
  }

  /** The source names its databases, or the plan rests on none. */
  record AsPlanned(Plan driversPlan) implements SourcePlan {
    @Override
    public Optional<Plan> plan() {
      return Optional.of(driversPlan);
    }

    @Override
    public boolean mends(Decision decision) {
      return true;
    }
  }

  /** Another plan, which rests on no fact of one database. */
  record ForAnyDatabase(Plan other) implements SourcePlan {
    @Override
    public Optional<Plan> plan() {
      return Optional.of(other);
    }

    @Override
    public boolean mends(Decision decision) {
      List<Decision> here =
          other.decisions().stream().filter(one -> one.start() == decision.start()).toList();
      return decision.rule().optional()
          ? here.stream().anyMatch(one -> one.rule() == decision.rule() && !one.edits().isEmpty())
          : other.rewritten() && here.stream().noneMatch(ForAnyDatabase::isLeftAsItIs);
    }

    private static boolean isLeftAsItIs(Decision decision) {
      return decision.edits().isEmpty()
          && decision.strategy() == Strategy.KEEP
          && !decision.rule().optional()
          && decision.rule().severity() != Severity.NONE;
    }
  }

  /** No plan holds in every database. */
  record Withheld() implements SourcePlan {
    @Override
    public Optional<Plan> plan() {
      return Optional.empty();
    }

    @Override
    public boolean mends(Decision decision) {
      return false;
    }
  }
}
