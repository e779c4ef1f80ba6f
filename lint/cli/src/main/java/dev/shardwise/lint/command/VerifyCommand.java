package dev.shardwise.lint.command;

import dev.shardwise.driver.catalog.LiveCatalog;
import dev.shardwise.lint.live.TableCheck;
import dev.shardwise.lint.live.Verification;
import dev.shardwise.lint.live.VerifyReport;
import dev.shardwise.lint.move.Layout;
import dev.shardwise.lint.move.MoveScript;
import dev.shardwise.lint.report.Words;
import dev.shardwise.lint.schema.ShardingKey;
import dev.shardwise.lint.text.InputException;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.Table;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Stream;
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

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description =
          "text (the default), json, or sql for a script that moves the rows of each misplaced table.")
  MoveFormat format = MoveFormat.TEXT;

  @Option(
      names = "--key",
      paramLabel = "SQL",
      description = "With --format sql: move the named tables to this new sharding key.")
  @Nullable String key;

  @Option(
      names = "--on-every-node",
      description = "With --format sql: give every node a whole copy of the named tables.")
  boolean onEveryNode;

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
    Layout wanted = wantedLayout();
    Properties options = new Properties();
    if (publish != null) {
      options.setProperty("shardwise.published", publish);
    }
    try (LiveCatalog catalog = server.open(console, options)) {
      if (wanted != null) {
        console.out.print(script(catalog, chosen(catalog).stream(), table -> wanted));
        return ExitCode.CLEAN;
      }
      Verification verification = Verification.of(catalog, chosen(catalog), console.progress());
      console.out.print(
          switch (format) {
            case TEXT -> VerifyReport.text(verification);
            case JSON -> VerifyReport.json(verification);
            case SQL -> script(catalog, verification);
          });
      if (publish != null) {
        publish(catalog, verification);
      }
      if (verification.has(TableCheck.Status.MISPLACED)) {
        return ExitCode.FINDINGS;
      }
      return verification.has(TableCheck.Status.FAILED) ? ExitCode.CANNOT_RUN : ExitCode.CLEAN;
    }
  }

  /** Null for the key that each table has. */
  private @Nullable Layout wantedLayout() {
    if (key == null && !onEveryNode) {
      return null;
    }
    if (format != MoveFormat.SQL || names.isEmpty() || (key != null && onEveryNode)) {
      throw new InputException(
          "give either --key or --on-every-node, with --format sql and the tables to move");
    }
    if (key == null) {
      return Layout.EVERY_NODE;
    }
    ShardingKey given = new ShardingKey(key.strip());
    if (!given.isOneExpression()) {
      throw new InputException("--key takes one expression on one line, such as cityHash64(id)");
    }
    return new Layout(given.sql());
  }

  private String script(LiveCatalog catalog, Verification verification) throws SQLException {
    for (TableCheck check : verification.tables()) {
      if (check.verdict() == TableCheck.Status.FAILED) {
        throw new InputException(check.table().name() + " could not be checked: " + check.detail());
      }
    }
    return script(
        catalog,
        verification.tables().stream()
            .filter(check -> check.misplaced() > 0)
            .map(TableCheck::table),
        table -> new Layout(((Engine.Distributed) table.engine()).shardingKey()));
  }

  private String script(LiveCatalog catalog, Stream<Table> tables, Function<Table, Layout> layout)
      throws SQLException {
    Map<Table, Layout> layouts = new LinkedHashMap<>();
    tables.forEach(table -> layouts.put(table, layout.apply(table)));
    return MoveScript.of(catalog, layouts, console.progress());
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
