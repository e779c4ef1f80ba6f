package dev.shardwise.driver.placement;

/**
 * One replica of one shard.
 *
 * @param server its own host name and port
 */
record Node(String server, int shard) {
  /** {@link #server}, as SQL. */
  static final String SERVER = "concat(hostName(), ':', toString(tcpPort()))";
}
