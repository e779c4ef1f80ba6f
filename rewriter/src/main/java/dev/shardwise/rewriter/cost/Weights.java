package dev.shardwise.rewriter.cost;

import dev.shardwise.rewriter.cost.Cost.Of;

/** What each part of a {@link Cost} takes. {@code bin/benchmark fit} measures these. */
public final class Weights {
  /** A plan must gain this many times what it loses to another, as estimates are that far off. */
  public static final double ERROR = 1.3;

  /** In milliseconds, of a cluster that has not been timed. */
  public static final double USUAL_ROUND_TRIP = 4;

  private Weights() {}

  /** In nanoseconds, or where it {@link #waits} in the cluster's own round trips. */
  public static double of(Of what) {
    return switch (what) {
      case ROUND_TRIPS -> 1.5;
      case VALIDATION -> 2.5;
      case PARTIAL_QUERIES -> 15e6;
      case TABLES -> 3e6;
      case BYTES_SENT -> 1.2;
      case READ -> 4;
      case HASHED -> 70;
      case STREAMED -> 4;
      case BYTES_COPIED -> 0.2;
      case HASHED_BY_INITIATOR -> 35;
      case STREAMED_BY_INITIATOR -> 2;
      case BYTES_COPIED_BY_INITIATOR -> 0.1;
      case MEMORY -> 0.3;
    };
  }

  public static boolean waits(Of what) {
    return what == Of.ROUND_TRIPS || what == Of.VALIDATION;
  }
}
