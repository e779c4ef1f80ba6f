package dev.shardwise.rewriter.bind;

import dev.shardwise.rewriter.catalog.Table;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a plan puts in the place of a table of FROM. */
public sealed interface Substitute {
  /** The same rows under another name: a local table, or a copy of a CTE. */
  record Replaced(@Nullable Table local) implements Substitute {}

  /**
   * A subquery over the table, or the definition of a view.
   *
   * @param only the columns that it keeps; empty for all that are needed
   * @param added columns of our own making
   */
  record Wrapped(List<String> only, List<String> added) implements Substitute {
    public static final Wrapped WHOLE = new Wrapped(List.of(), List.of());
  }
}
