package dev.shardwise.driver.config;

/** What the driver does with a plan. */
public enum Mode {
  /** Sends the rewritten text. */
  REWRITE,
  /** Sends the text unchanged, and reports the plan. */
  WARN,
  /** Rewrites, and throws rather than send what it cannot show to be right. */
  STRICT,
  /** Hands out the vendor's own connection. */
  OFF
}
