package dev.shardwise.lint.live;

import dev.shardwise.rewriter.QueryMark;
import dev.shardwise.rewriter.Session;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The logged queries that differ only in their literals, and ran in the same kind of session.
 *
 * @param sample one of them. It holds the user's literals, so it is never printed.
 * @param mark the fingerprint in its {@link QueryMark}; empty if it has none
 * @param finished how many returned a result
 * @param failed how many ended in an error
 * @param bytes sent and received over the network by the initiator, in all
 * @param finishedMillis the share of {@code millis} of those that finished
 * @param someIds the query ids of a few that finished, drawn at random
 * @param tables those that it read, as {@code database.table}
 */
public record LoggedShape(
    String sample,
    String shape,
    String mark,
    Session session,
    long finished,
    long failed,
    long bytes,
    long millis,
    long finishedMillis,
    List<String> someIds,
    Set<String> tables) {

  static final int MOST_IDS = 20;

  /** Whether Shardwise wrote the text, with or without a mark. */
  public boolean isRewrite() {
    return !mark.isEmpty() || QueryMark.showsRewrite(sample);
  }

  /** The other's runs under this one's text and session. */
  LoggedShape plus(LoggedShape other) {
    // The ids of the larger group come first, since they are the more typical.
    List<LoggedShape> both =
        finished >= other.finished ? List.of(this, other) : List.of(other, this);
    return new LoggedShape(
        sample,
        shape,
        mark,
        session,
        finished + other.finished,
        failed + other.failed,
        bytes + other.bytes,
        millis + other.millis,
        finishedMillis + other.finishedMillis,
        both.stream().flatMap(one -> one.someIds.stream()).limit(MOST_IDS).toList(),
        Stream.concat(tables.stream(), other.tables.stream()).collect(Collectors.toSet()));
  }
}
