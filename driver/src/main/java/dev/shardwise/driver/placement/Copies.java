package dev.shardwise.driver.placement;

import dev.shardwise.rewriter.catalog.Presence;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the nodes have of a table that is not Distributed.
 *
 * @param clockColumns those in which copies differ, as each node filled them from its own clock
 * @param witness shows that copies have not changed; null where nothing need, or nothing can
 * @param unvalidated whether they were copies when last compared, and nothing shows that they still
 *     are. The initiator's then counts.
 */
public record Copies(
    Presence presence, Set<String> clockColumns, @Nullable Witness witness, boolean unvalidated) {
  public static Copies of(Presence presence) {
    return new Copies(presence, Set.of(), null, false);
  }

  /** For a table that could not be asked about just now. */
  public static Copies unknownAfter(@Nullable Copies last) {
    return new Copies(
        Presence.UNKNOWN,
        Set.of(),
        null,
        last != null
            && (last.witness != null || last.unvalidated || last.presence == Presence.SOME_NODES));
  }
}
