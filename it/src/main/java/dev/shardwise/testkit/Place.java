package dev.shardwise.testkit;

/** Where a statement stands, for a message. */
record Place(String script, int line) {
  ClusterException refusal(String why) {
    return new ClusterException(this + ": " + why);
  }

  /** Does a part of the statement's work, and says where if that fails. */
  void on(Node node, Runnable work) {
    try {
      work.run();
    } catch (ClusterException e) {
      throw new ClusterException(this + ", on " + node + ": " + e.getMessage(), e);
    }
  }

  @Override
  public String toString() {
    return script + ", line " + line;
  }
}
