package dev.shardwise.testkit.backend;

import java.util.List;
import java.util.Optional;

/** The servers of one cluster. None runs until it is launched, and none outlives this JVM. */
public interface Servers extends AutoCloseable {
  /** One server for each node, in order. */
  List<? extends Server> all();

  /** A server that runs ClickHouse Keeper for the others, if this back end has one. */
  default Optional<? extends Server> keeper() {
    return Optional.empty();
  }

  /** Ends every server and deletes its data. */
  @Override
  void close();
}
