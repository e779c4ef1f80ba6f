package dev.shardwise.lint.command;

import dev.shardwise.lint.live.Progress;
import dev.shardwise.lint.report.Words;
import dev.shardwise.lint.text.Workspace;
import java.io.BufferedWriter;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** The streams and surroundings of one run. */
public final class Console {
  final Path directory;
  final Map<String, String> environment;
  final InputStream in;
  final OutputStream bytesOut;
  final PrintWriter out;
  final PrintWriter err;
  final boolean colour;

  public Console(
      Path directory,
      Map<String, String> environment,
      InputStream in,
      OutputStream out,
      OutputStream err,
      boolean colour) {
    this.directory = directory;
    this.environment = environment;
    this.in = in;
    this.bytesOut = out;
    this.out =
        new PrintWriter(new BufferedWriter(new OutputStreamWriter(out, StandardCharsets.UTF_8)));
    this.err = new PrintWriter(new OutputStreamWriter(err, StandardCharsets.UTF_8), true);
    this.colour = colour;
  }

  Workspace workspace() {
    return new Workspace(directory, StandardCharsets.UTF_8);
  }

  /** A line on standard error. */
  void tell(String message) {
    err.println("shardwise: " + Words.printable(message));
  }

  /** Tells how far work has come: only once it has taken a while, and then only now and again. */
  Progress progress() {
    long interval = TimeUnit.SECONDS.toNanos(2);
    AtomicLong last = new AtomicLong(System.nanoTime());
    return (done, total, what) -> {
      long then = last.get();
      if (System.nanoTime() - then >= interval && last.compareAndSet(then, System.nanoTime())) {
        tell(done + " of " + total + " " + what);
      }
    };
  }
}
