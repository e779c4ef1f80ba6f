package dev.shardwise.driver.lookup;

/** A kind of background work. Each has threads of its own, so that none can starve another. */
public enum Job {
  /** Statements hold back their rows for it. */
  VALIDATE(8, 1),
  /** Short reads of the initiator that plans wait for. */
  CATALOG(8, 2),
  /** Reads of the shards, which may be slow. */
  VERIFY(8, 2),
  /** Reads that plans can do without. */
  ESTIMATE(2, 1),
  /** Waits for a connection of a DataSource. */
  BORROW(4, 4);

  /** For all the catalogs of the JVM. */
  final int threads;

  /** For one subject of one catalog, such as a cluster. */
  final int width;

  Job(int threads, int width) {
    this.threads = threads;
    this.width = width;
  }
}
