package dev.shardwise.testkit.backend;

/** ClickHouse's own npm package that holds the whole engine as one shared library. */
record EnginePackage(String name, String version, String sha256) {
  private static final EnginePackage LINUX_X64 =
      new EnginePackage(
          "lib-linux-x64-gnu",
          "26.7.3-stable.1",
          "c0d32b129e988f2b9a9a31c9141aecf5e1e2453f9a079efc4d36ab8e3f92b2ad");

  static EnginePackage of(String system, String architecture) {
    if (!system.equals("Linux") || !architecture.equals("amd64")) {
      throw new IllegalStateException(
          "The embedded back end runs on Linux x64, and this is %s %s. Install and start Docker."
              .formatted(system, architecture));
    }
    return LINUX_X64;
  }

  static EnginePackage ofThisMachine() {
    return of(System.getProperty("os.name"), System.getProperty("os.arch"));
  }

  String spec() {
    return "@chdb/" + name + "@" + version;
  }

  /** Also the name that npm gives the tarball. */
  String directoryName() {
    return "chdb-" + name + "-" + version;
  }
}
