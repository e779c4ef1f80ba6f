package dev.shardwise.testkit;

import org.jspecify.annotations.Nullable;

/** A cluster could not start, or a node refused a statement that the kit sent. */
public final class ClusterException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  ClusterException(String message) {
    super(message);
  }

  ClusterException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
