package dev.shardwise.rewriter.spelling;

import dev.shardwise.rewriter.dialect.Fault;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells what stands against the user's spelling of a SELECT from what stands against its plan. */
public final class Spelling {
  private static final Set<Phrase> OF_NAMES =
      EnumSet.of(
          Phrase.NAMES_WOULD_CHANGE, Phrase.PREWHERE_NEEDS_MORE, Phrase.CONSTANT_WOULD_BE_PADDED);

  private Spelling() {}

  /** The part of that reason which the unparser's text may not have, or null. */
  public static @Nullable Reason blamedBy(Reason reason) {
    for (Object subject : reason.subjects()) {
      Reason blamed =
          subject instanceof Reason inner
              ? blamedBy(inner)
              : subject instanceof Fault ? reason : null;
      if (blamed != null) {
        return blamed;
      }
    }
    return OF_NAMES.contains(reason.phrase()) ? reason : null;
  }
}
