package dev.shardwise.lint.command;

import dev.shardwise.driver.catalog.CatalogException;
import dev.shardwise.lint.text.InputException;
import java.sql.SQLException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** Picks the command, and turns what goes wrong into a message and an exit code. */
@Command(
    name = "shardwise",
    description = "Finds and fixes sharding mistakes in ClickHouse SQL.",
    mixinStandardHelpOptions = true,
    versionProvider = Version.class,
    scope = ScopeType.INHERIT,
    sortOptions = false,
    abbreviateSynopsis = true,
    usageHelpWidth = 100,
    footer = "%nExit codes: 0 clean, 1 findings, 2 a wrong call or unreadable input.")
public final class RootCommand {
  private RootCommand() {}

  public static int run(Console console, String... args) {
    try {
      return new CommandLine(new RootCommand())
          .addSubcommand(new LintCommand(console))
          // A statement may start with a comment, which looks like an option.
          .addSubcommand(
              new CommandLine(new ExplainCommand(console))
                  .setUnmatchedOptionsArePositionalParams(true))
          .addSubcommand(new SnapshotCommand(console))
          .addSubcommand(new VerifyCommand(console))
          .addSubcommand(new AuditCommand(console))
          .addSubcommand(new AdviseCommand(console))
          .addSubcommand(new RulesCommand(console))
          .setOut(console.out)
          .setErr(console.err)
          .setCaseInsensitiveEnumValuesAllowed(true)
          .setColorScheme(
              CommandLine.Help.defaultColorScheme(
                  console.colour ? CommandLine.Help.Ansi.ON : CommandLine.Help.Ansi.OFF))
          .setParameterExceptionHandler((e, given) -> wrongCall(console, e, given))
          .setExecutionExceptionHandler((e, command, parsed) -> failed(console, e))
          .execute(args);
    } catch (OutOfMemoryError e) {
      console.tell(
          "out of memory; give Java more with JAVA_OPTS=-Xmx4g, or lint fewer files at once");
      return ExitCode.CANNOT_RUN;
    } finally {
      console.out.flush();
      console.err.flush();
    }
  }

  private static int wrongCall(Console console, ParameterException e, String[] given) {
    if (given.length == 0) {
      e.getCommandLine().usage(console.err, CommandLine.Help.Ansi.OFF);
      return ExitCode.CANNOT_RUN;
    }
    console.tell(String.valueOf(e.getMessage()));
    UnmatchedArgumentException.printSuggestions(e, console.err);
    console.err.println(
        "Try '" + e.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
    return ExitCode.CANNOT_RUN;
  }

  private static int failed(Console console, Exception e) {
    if (e instanceof InputException || e instanceof SQLException || e instanceof CatalogException) {
      console.tell(String.valueOf(e.getMessage()).strip());
    } else {
      console.tell("an internal error; please report it with what follows");
      e.printStackTrace(console.err);
    }
    return ExitCode.CANNOT_RUN;
  }
}
