package dev.shardwise.rewriter.scope;

import java.util.List;

/**
 * A query whose names are resolved. There is one for each query in the text, however often used.
 */
public final class BoundQuery {
  private final List<Block> blocks;
  private int uses;
  private boolean recursive;

  BoundQuery(List<Block> blocks) {
    this.blocks = blocks;
  }

  /** Its SELECTs: several under a set operation. */
  public List<Block> blocks() {
    return blocks;
  }

  public Block first() {
    return blocks.get(0);
  }

  /** Whether more than one place reads it, so that an edit for one would change the others. */
  public boolean shared() {
    return uses > 1 || recursive;
  }

  boolean recursive() {
    return recursive;
  }

  void use() {
    uses++;
  }

  void markRecursive() {
    recursive = true;
  }
}
