package dev.shardwise.lint.fix;

import dev.shardwise.rewriter.Decision;
import dev.shardwise.rewriter.Plan;
import dev.shardwise.rewriter.Severity;
import dev.shardwise.rewriter.Strategy;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What may be written into source in place of the driver's plan, which is for one database and one
 * moment.
 */
public sealed interface SourcePlan {

  /** Why the driver's plan may not be written. */
  enum Cause {
    OPEN_DATABASE(
        " The statement leaves its database open, so the fix reads no local table, which would tie it to this one.",
        " The statement leaves its database open, so there is no fix: none was found that holds in every database. Name the database of each table, or leave the statement to the driver."),
    PLACEMENT(
        " Source outlives that check, so the fix reads no local table. To colocate it, vouch for the tables with --trust.",
        " Source outlives a check of placement, so there is no fix: none was found that holds wherever the rows lie. Vouch for the tables with --trust, or leave the statement to the driver.");

    private final String notColocated;
    private final String noFix;

    Cause(String notColocated, String noFix) {
      this.notColocated = notColocated;
      this.noFix = noFix;
    }
  }

  /** Empty if nothing may be written. */
  Optional<Plan> plan();

  /** Whether it does away with the finding of a decision that has edits in the driver's plan. */
  boolean mends(Decision decision);

  /** What the finding of such a decision has to say about its fix; may be empty. */
  String remark(Decision decision);

  /** The driver's plan rests on no database that the source leaves open, and on no check. */
  record AsPlanned(Plan driversPlan) implements SourcePlan {
    @Override
    public Optional<Plan> plan() {
      return Optional.of(driversPlan);
    }

    @Override
    public boolean mends(Decision decision) {
      return true;
    }

    @Override
    public String remark(Decision decision) {
      return "";
    }
  }

  /** Another plan, or none if no other holds. */
  record Instead(Optional<Plan> plan, Cause cause) implements SourcePlan {
    @Override
    public boolean mends(Decision decision) {
      return plan.filter(other -> mends(other, decision)).isPresent();
    }

    @Override
    public String remark(Decision decision) {
      return !mends(decision)
          ? cause.noFix
          : decision.strategy() == Strategy.COLOCATE && !colocates(decision)
              ? cause.notColocated
              : "";
    }

    private boolean colocates(Decision decision) {
      return plan.stream()
          .flatMap(other -> at(other, decision))
          .anyMatch(one -> one.strategy() == Strategy.COLOCATE);
    }

    private static boolean mends(Plan other, Decision decision) {
      return decision.rule().optional()
          ? at(other, decision)
              .anyMatch(one -> one.rule() == decision.rule() && !one.edits().isEmpty())
          : other.rewritten() && at(other, decision).noneMatch(Instead::isLeftAsItIs);
    }

    private static Stream<Decision> at(Plan other, Decision decision) {
      return other.decisions().stream().filter(one -> one.start() == decision.start());
    }

    private static boolean isLeftAsItIs(Decision decision) {
      return decision.edits().isEmpty()
          && decision.strategy() == Strategy.KEEP
          && !decision.rule().optional()
          && decision.rule().severity() != Severity.NONE;
    }
  }
}
