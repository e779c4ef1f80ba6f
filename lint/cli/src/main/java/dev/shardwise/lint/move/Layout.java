package dev.shardwise.lint.move;

import org.jspecify.annotations.Nullable;

/**
 * Where the rows of a Distributed table are to lie.
 *
 * @param key the sharding key as SQL, or null for a whole copy on every node
 */
public record Layout(@Nullable String key) {
  public static final Layout EVERY_NODE = new Layout(null);

  public boolean isCopy() {
    return key == null;
  }

  @Override
  public String toString() {
    return key == null ? "on every node" : key;
  }
}
