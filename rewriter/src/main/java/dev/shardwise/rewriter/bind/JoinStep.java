package dev.shardwise.rewriter.bind;

import dev.shardwise.rewriter.syntax.Join;
import java.util.List;

/**
 * One join, as it is written: the rows so far with one more table.
 *
 * @param conditions the conjuncts of ON
 * @param using the columns that USING matches, as far as they are certain
 */
public record JoinStep(
    Input right, Join written, JoinType type, List<Scalar> conditions, List<Key> using) {
  /** The two columns of one name in USING. */
  public record Key(InputColumn left, InputColumn right) {}

  /** After a USING over two types, the key of either table has their common one. */
  public boolean usingKeepsTypes() {
    return using.size() == written.using().size()
        && using.stream().allMatch(pair -> pair.left().type().equals(pair.right().type()));
  }

  public boolean isGlobal() {
    return written.head().global();
  }
}
