package dev.shardwise.lint.live;

import dev.shardwise.rewriter.Session;

/**
 * The logged queries that differ only in their literals, and ran in the same kind of session.
 *
 * @param sample one of them. It holds the user's literals, so it is never printed.
 * @param finished how many returned a result
 * @param failed how many ended in an error
 * @param bytes sent and received over the network by the initiator, in all
 */
public record LoggedShape(
    String sample,
    String shape,
    Session session,
    long finished,
    long failed,
    long bytes,
    long millis) {

  LoggedShape plus(LoggedShape other) {
    return new LoggedShape(
        sample,
        shape,
        session,
        finished + other.finished,
        failed + other.failed,
        bytes + other.bytes,
        millis + other.millis);
  }
}
