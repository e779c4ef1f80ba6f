package dev.shardwise.lint;

import dev.shardwise.lint.command.Console;
import dev.shardwise.lint.command.RootCommand;
import java.nio.file.Path;
import picocli.CommandLine;

/** Runs the command line, as a process or inside one. */
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    boolean colour = CommandLine.Help.Ansi.AUTO.enabled();
    System.exit(
        run(
            new Terminal(Path.of(""), System.getenv(), System.in, System.out, System.err, colour),
            args));
  }

  /**
   * Runs one command, and closes none of the terminal's streams.
   *
   * @return 0 when clean, 1 for findings, and 2 for a wrong call or unreadable input
   */
  public static int run(Terminal terminal, String... args) {
    return RootCommand.run(
        new Console(
            terminal.directory(),
            terminal.environment(),
            terminal.in(),
            terminal.out(),
            terminal.err(),
            terminal.colour()),
        args);
  }
}
