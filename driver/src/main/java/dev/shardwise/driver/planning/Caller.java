package dev.shardwise.driver.planning;

/** The statement that waits for a plan. */
public interface Caller {
  /** For a plan that no execution waits for. */
  Caller NO_EXECUTION =
      new Caller() {
        @Override
        public int timeoutSeconds() {
          return 0;
        }

        @Override
        public boolean isCancelled() {
          return false;
        }
      };

  /** The statement's own time-out, or 0. */
  int timeoutSeconds();

  boolean isCancelled();
}
