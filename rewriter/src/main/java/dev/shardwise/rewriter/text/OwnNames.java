package dev.shardwise.rewriter.text;

/** The aliases and WITH names that a plan makes up, which one prefix tells from the user's. */
public final class OwnNames {
  public static final String PREFIX = "shardwise_";

  /** A column that is 1 in every row that a subquery of ours returns. */
  public static final String KEPT = PREFIX + "kept";

  private OwnNames() {}

  public static boolean includes(String name) {
    return name.startsWith(PREFIX);
  }
}
