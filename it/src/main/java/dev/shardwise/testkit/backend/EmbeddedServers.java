package dev.shardwise.testkit.backend;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Servers as child processes on loopback, with their data in one temporary directory. */
public final class EmbeddedServers implements Servers {
  private final List<EmbeddedServer> servers = new ArrayList<>();
  private final Path directory;

  /** Fetches the engine if need be, and reserves the ports. */
  public EmbeddedServers(int count, Link link) {
    Path library = EngineCache.ofThisUser(EnginePackage.ofThisMachine()).library();
    try {
      directory = Files.createTempDirectory("shardwise-cluster-");
      for (int number = 1; number <= count; number++) {
        servers.add(new EmbeddedServer(library, directory.resolve("node" + number), link));
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot lay out the embedded cluster", e);
    }
  }

  @Override
  public List<? extends Server> all() {
    return servers;
  }

  @Override
  public void close() {
    try {
      servers.forEach(EmbeddedServer::kill);
      for (EmbeddedServer server : servers) {
        server.releasePorts();
      }
      Directories.delete(directory);
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot delete " + directory, e);
    }
  }
}
