package dev.shardwise.driver.planning;

import dev.shardwise.driver.lookup.ErrorCodes;
import dev.shardwise.driver.lookup.LookupException;
import dev.shardwise.rewriter.Decision;
import dev.shardwise.rewriter.Plan;
import dev.shardwise.rewriter.Severity;
import dev.shardwise.rewriter.Strategy;
import java.sql.SQLException;
import java.sql.SQLNonTransientException;
import java.sql.SQLWarning;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Decisions in words. Only an {@link #alternative} shows a literal of the user's. */
final class Reports {
  static final String RETRIED = "01S09";
  static final String REWRITTEN = "01S10";
  static final String FINDING = "01S11";
  static final String FAULT = "01S12";

  /** Not 0A000, for which HikariCP would throw the connection away. */
  static final String REFUSED = "42000";

  static final String UNPROVEN =
      "Shardwise: a table or its rows were not as the first plan assumed, so the statement was planned again.";

  private static final int LONGEST_SHAPE = 2_000;

  private Reports() {}

  static @Nullable SQLWarning warnings(Planned planned) {
    List<SQLWarning> warnings = new ArrayList<>();
    if (planned.basis() instanceof Planned.Unplanned fault) {
      warnings.add(
          new SQLWarning(
              "Shardwise sends the statement unchanged. " + describe(fault.cause()),
              FAULT,
              fault.cause()));
    } else if (planned.basis() instanceof Planned.ByPlan byPlan) {
      SQLException rejected = byPlan.rejected() == null ? null : byPlan.rejected().error();
      if (rejected != null) {
        warnings.add(new SQLWarning(retried(rejected), RETRIED, rejected.getErrorCode(), rejected));
      }
      if (byPlan.replaces()) {
        warnings.add(warning(UNPROVEN, RETRIED));
      }
      Positions positions = new Positions(planned.original());
      for (Decision decision : noteworthy(byPlan.cached().plan())) {
        warnings.add(
            warning(
                "Shardwise: " + describe(decision, positions.of(decision), byPlan.applied()),
                rewrites(decision) ? REWRITTEN : FINDING));
      }
    }
    for (int at = warnings.size() - 1; at > 0; at--) {
      warnings.get(at - 1).setNextWarning(warnings.get(at));
    }
    return warnings.isEmpty() ? null : warnings.get(0);
  }

  /** It has no stack trace: none would tell anything, and consoles would print it. */
  static SQLWarning warning(String message, String state) {
    SQLWarning warning = new SQLWarning(message, state);
    warning.setStackTrace(new StackTraceElement[0]);
    return warning;
  }

  /** The decisions that change the text, or that the user should look at. */
  static List<Decision> noteworthy(Plan plan) {
    return plan.decisions().stream().filter(d -> !d.edits().isEmpty() || isFinding(d)).toList();
  }

  /** A strategy may have no edit of its own, where one to a CTE or to the order carries it out. */
  static boolean rewrites(Decision decision) {
    return !decision.edits().isEmpty() || (decision.safe() && decision.strategy() != Strategy.KEEP);
  }

  static boolean isFinding(Decision decision) {
    return !decision.safe() || decision.rule().severity().compareTo(Severity.WARNING) >= 0;
  }

  /** Such as {@code JOIN school.score at 1:30: colocate [double-distributed]. Both ...}. */
  static String describe(Decision decision, String position, boolean applied) {
    return "%s%s: %s%s [%s]. %s"
        .formatted(
            decision.subject(),
            position.isEmpty() ? "" : " at " + position,
            applied || !rewrites(decision) ? "" : "would ",
            name(decision.strategy()),
            decision.rule().id(),
            decision.reason());
  }

  static String name(Strategy strategy) {
    return strategy.name().toLowerCase(Locale.ROOT);
  }

  static String describe(Throwable fault) {
    return fault instanceof LookupException
        ? String.valueOf(fault.getMessage())
        : "Planning failed with " + fault.getClass().getName() + ", which is a bug in Shardwise.";
  }

  static String retried(SQLException rejected) {
    return "Shardwise: the server rejected the first plan with error %d, so the statement was planned again, without optimisations."
        .formatted(ErrorCodes.of(rejected));
  }

  static SQLException refusal(String sql, Plan plan, boolean strict) {
    List<Decision> causes =
        plan.decisions().stream().filter(d -> strict ? !d.safe() : d.wrong()).toList();
    String heading =
        strict
            ? "Shardwise refuses the statement in strict mode."
            : "Shardwise refuses the statement, because its result would be wrong.";
    String override =
        strict ? "" : "\nTo send it all the same, add the comment /* shardwise: off */.";
    return new SQLNonTransientException(
        heading + lines(sql, causes, true) + alternative(plan) + override, REFUSED);
  }

  /** It has the statement's literals, so it goes into an exception and never into the log. */
  static String alternative(Plan plan) {
    return plan.alternative().map(sql -> "\nThis statement works: " + sql).orElse("");
  }

  /** Where the server could not be reached, its own state and code tell pools and callers so. */
  static SQLException refusal(Throwable fault) {
    String message = "Shardwise cannot plan the statement in strict mode. " + describe(fault);
    return fault.getCause() instanceof SQLException cause
        ? new SQLException(message, cause.getSQLState(), cause.getErrorCode(), fault)
        : new SQLException(message, "HY000", fault);
  }

  static String shortened(String shape) {
    return shape.length() > LONGEST_SHAPE ? shape.substring(0, LONGEST_SHAPE) + " ..." : shape;
  }

  /** Each decision on a new, indented line. */
  static String lines(String sql, List<Decision> decisions, boolean applied) {
    Positions positions = new Positions(sql);
    return decisions.stream()
        .map(decision -> "\n  " + describe(decision, positions.of(decision), applied))
        .collect(Collectors.joining());
  }
}
