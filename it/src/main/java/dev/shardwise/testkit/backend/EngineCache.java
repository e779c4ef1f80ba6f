package dev.shardwise.testkit.backend;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Fetches the engine once for each user, and keeps it only if its checksum is the pinned one. */
final class EngineCache {
  private static final String LIBRARY = "libchdb.so";
  private static final int PROGRESS_SECONDS = 5;
  private static final int TIMEOUT_SECONDS = 1800;

  private final EnginePackage engine;
  private final Path directory;
  private final String npm;
  private final PrintStream progress;

  EngineCache(EnginePackage engine, Path root, String npm, PrintStream progress) {
    this.engine = engine;
    this.directory = root.toAbsolutePath().resolve(engine.directoryName());
    this.npm = npm;
    this.progress = progress;
  }

  static EngineCache ofThisUser(EnginePackage engine) {
    String caches =
        System.getenv().getOrDefault("XDG_CACHE_HOME", System.getProperty("user.home") + "/.cache");
    Path root = Path.of(KitProperty.CACHE.value().orElse(caches + "/shardwise"));
    return new EngineCache(engine, root, "npm", System.err);
  }

  /** The engine's shared library, fetched now if need be. */
  Path library() {
    Path library = directory.resolve(LIBRARY);
    if (!Files.exists(library)) {
      try {
        fetchUnderLock(library);
      } catch (IOException e) {
        throw new UncheckedIOException(
            "Cannot fetch the ClickHouse engine into " + directory + ": " + e.getMessage(), e);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new IllegalStateException("Interrupted while fetching the ClickHouse engine", e);
      }
    }
    return library;
  }

  private void fetchUnderLock(Path library) throws IOException, InterruptedException {
    Files.createDirectories(directory);
    // A file lock keeps out other JVMs, but throws at a second thread of this one.
    synchronized (EngineCache.class) {
      try (FileChannel lock =
          FileChannel.open(
              directory.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
        if (lock.tryLock() == null) {
          progress.println("Waiting for another process to fetch " + engine.spec());
          lock.lock();
        }
        if (!Files.exists(library)) {
          fetch(library);
        }
      }
    }
  }

  private void fetch(Path library) throws IOException, InterruptedException {
    Path work = directory.resolve("download");
    Directories.delete(work);
    Files.createDirectory(work);
    try {
      progress.println("Fetching ClickHouse, once (" + engine.spec() + "), into " + directory);
      // With --prefix, npm reads no package.json above the cache.
      run(
          work,
          "downloading",
          List.of(npm, "pack", "--prefix=.", "--loglevel=error", engine.spec()));
      Path tarball = work.resolve(engine.directoryName() + ".tgz");
      verify(tarball);
      run(work, "unpacking", List.of("tar", "-xzf", tarball.toString(), "package/" + LIBRARY));
      Files.move(work.resolve("package").resolve(LIBRARY), library, StandardCopyOption.ATOMIC_MOVE);
      progress.println("  done");
    } finally {
      Directories.delete(work);
    }
  }

  private void verify(Path tarball) throws IOException {
    progress.println("  checking " + Files.size(tarball) / 1_000_000 + " MB");
    String actual = sha256(tarball);
    if (!actual.equals(engine.sha256())) {
      throw new IOException(
          "the SHA-256 of %s is %s, but %s is pinned. Nothing was kept."
              .formatted(engine.spec(), actual, engine.sha256()));
    }
  }

  static String sha256(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      MessageDigest digest = MessageDigest.getInstance("SHA-256");
      new DigestInputStream(in, digest).transferTo(OutputStream.nullOutputStream());
      return HexFormat.of().formatHex(digest.digest());
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("Every JDK has SHA-256", e);
    }
  }

  private void run(Path work, String step, List<String> command)
      throws IOException, InterruptedException {
    Path output = work.resolve("output");
    Process process;
    try {
      process =
          new ProcessBuilder(command)
              .directory(work.toFile())
              .redirectErrorStream(true)
              .redirectOutput(output.toFile())
              .start();
    } catch (IOException e) {
      throw new IOException(
          "%s did not start. Install Docker, or else npm (it comes with Node.js) and tar."
              .formatted(command.get(0)),
          e);
    }
    try {
      progress.println("  " + step);
      for (int seconds = PROGRESS_SECONDS;
          !process.waitFor(PROGRESS_SECONDS, TimeUnit.SECONDS);
          seconds += PROGRESS_SECONDS) {
        if (seconds >= TIMEOUT_SECONDS) {
          throw new IOException(step + " took more than " + TIMEOUT_SECONDS + " seconds");
        }
        progress.println("  " + step + ", " + seconds + " s");
      }
      if (process.exitValue() != 0) {
        throw new IOException(String.join(" ", command) + " failed:\n" + Files.readString(output));
      }
    } finally {
      process.destroyForcibly();
    }
  }
}
