package dev.shardwise.lint.check;

import dev.shardwise.lint.fix.Planning;
import dev.shardwise.rewriter.Decision;
import dev.shardwise.rewriter.Plan;
import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Severity;

/** How the statements reach the server. */
public enum Profile {
  /** As they are written, so each mistake must be mended in the source. */
  PLAIN,
  /** Through the Shardwise driver, so only what that cannot mend is a finding. */
  DRIVER;

  /** The driver may give a query another form, which a fix in the source never does. */
  Planning planning(Planning planning) {
    return this == DRIVER ? planning : planning.withoutRecasting();
  }

  boolean mends(Decision decision, Plan plan) {
    return this == DRIVER
        && decision.safe()
        && decision.rule() != Rule.BAD_HINT
        && (plan.rewritten() || decision.rule().severity() == Severity.INFO);
  }

  /** A statement that the driver refuses fails in production, whatever its rule. */
  Severity severity(Decision decision) {
    return this == DRIVER && decision.wrong() ? Severity.ERROR : decision.rule().severity();
  }
}
