package dev.shardwise.testkit.backend;

import java.net.InetSocketAddress;
import java.net.URI;

/** One ClickHouse server. Its addresses and its data last through a restart. */
public interface Server {
  /** Where the other servers reach its native port. */
  InetSocketAddress peerAddress();

  /** Where this JVM reaches its HTTP port. */
  URI httpUri();

  /**
   * Starts it, without waiting for it to answer.
   *
   * @param config elements for the server's configuration file
   * @param users the whole of its users file
   */
  void launch(String config, String users);

  /** Whether its process runs. */
  boolean isAlive();

  /** Shuts it down in good order. */
  void stop();

  /** Ends it at once, as a crash would. */
  void kill();

  /** What it has printed. */
  String log();
}
