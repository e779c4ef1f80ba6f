package dev.shardwise.rewriter.reason;

import java.util.List;

/**
 * A phrase with the tables, keys, settings and further reasons that it is about. None of them is a
 * literal of the statement.
 */
public record Reason(Phrase phrase, List<Object> subjects) {
  /** Whether it, or a reason inside it, has that phrase. */
  public boolean says(Phrase wanted) {
    return phrase == wanted
        || subjects.stream()
            .anyMatch(subject -> subject instanceof Reason inner && inner.says(wanted));
  }

  /** The words, which are put together only when somebody reads them. */
  @Override
  public String toString() {
    return phrase.with(subjects);
  }
}
