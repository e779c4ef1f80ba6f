package dev.shardwise.lint.command;

import dev.shardwise.driver.catalog.LiveCatalog;
import dev.shardwise.lint.live.TableCheck;
import dev.shardwise.lint.live.Verification;
import dev.shardwise.lint.live.VerifyReport;
import dev.shardwise.lint.report.Words;
import dev.shardwise.lint.text.InputException;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.Table;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "verify",
    description = "Checks that the rows of each Distributed table lie where its sharding key says.")
final class VerifyCommand implements Callable<Integer> {
  @Parameters(
      paramLabel = "TABLE",
      description = "Only these tables, each as TABLE or DB.TABLE. The default is all.")
  List<String> names = new ArrayList<>();

  @Mixin final ServerOptions server = new ServerOptions();

  @Option(
      names = "--database",
      paramLabel = "NAME",
      split = ",",
      description = "Only these databases. The default is all.")
  List<String> databases = new ArrayList<>();

  @Option(names = "--format", paramLabel = "FORMAT", description = "text (the default) or json.")
  ListFormat format = ListFormat.TEXT;

  @Option(
      names = "--publish",
      paramLabel = "DB.TABLE",
      description =
          "Go on from the result in this table, and leave the new one there for drivers that name it in shardwise.published.")
  @Nullable String publish;

  private final Console console;

  VerifyCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws SQLException {
    Properties options = new Properties();
    if (publish != null) {
      options.setProperty("shardwise.published", publish);
    }
    try (LiveCatalog catalog = server.open(console, options)) {
      Verification verification = Verification.of(catalog, chosen(catalog), console.progress());
      console.out.print(
          format == ListFormat.JSON
              ? VerifyReport.json(verification)
              : VerifyReport.text(verification));
      if (publish != null) {
        publish(catalog, verification);
      }
      if (verification.has(TableCheck.Status.MISPLACED)) {
        return ExitCode.FINDINGS;
      }
      return verification.has(TableCheck.Status.FAILED) ? ExitCode.CANNOT_RUN : ExitCode.CLEAN;
    }
  }

  private void publish(LiveCatalog catalog, Verification verification) throws SQLException {
    for (TableCheck check : verification.tables()) {
      if (check.verdict() == TableCheck.Status.PLACED
          || check.verdict() == TableCheck.Status.MISPLACED) {
        String outcome =
            catalog
                .publish(check.table())
                .map(why -> " is not published: " + why)
                .orElse(" is published");
        console.err.println(Words.printable(check.table().name() + outcome + "."));
      }
    }
  }

  private List<Table> chosen(LiveCatalog catalog) {
    List<Table> distributed =
        ServerOptions.tables(catalog, databases).stream()
            .filter(table -> table.engine() instanceof Engine.Distributed)
            .toList();
    for (String name : names) {
      if (distributed.stream().noneMatch(table -> isCalled(table, name))) {
        throw new InputException("this user sees no Distributed table " + name);
      }
    }
    if (distributed.isEmpty()) {
      throw new InputException(
          "this user sees no Distributed table, so there is nothing to verify");
    }
    return distributed.stream()
        .filter(table -> names.isEmpty() || names.stream().anyMatch(name -> isCalled(table, name)))
        .sorted(Comparator.comparing(table -> table.name().toString()))
        .toList();
  }

  private static boolean isCalled(Table table, String name) {
    return table.name().toString().equals(name) || table.name().table().equals(name);
  }
}
