package dev.shardwise.driver.session;

import java.util.concurrent.atomic.AtomicLongArray;

/** Counts changes to named sessions, which several connections may share. Sessions share slots. */
public final class SessionChanges {
  private static final int SLOTS = 1024;

  private final AtomicLongArray counts = new AtomicLongArray(SLOTS);

  long of(String sessionId) {
    return counts.get(slot(sessionId));
  }

  void add(String sessionId) {
    counts.incrementAndGet(slot(sessionId));
  }

  private static int slot(String sessionId) {
    return Math.floorMod(sessionId.hashCode(), SLOTS);
  }
}
