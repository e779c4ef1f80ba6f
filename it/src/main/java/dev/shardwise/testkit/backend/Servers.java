package dev.shardwise.testkit.backend;

import java.util.List;

/** The servers of one cluster. None runs until it is launched, and none outlives this JVM. */
public interface Servers extends AutoCloseable {
  /** One server for each node, in order. */
  List<? extends Server> all();

  /** Ends every server and deletes its data. */
  @Override
  void close();
}
