package dev.shardwise.lint.command;

import dev.shardwise.lint.fix.EditMapper;
import dev.shardwise.lint.fix.Planning;
import dev.shardwise.lint.fix.SourcePlan;
import dev.shardwise.lint.fix.SourcePlanner;
import dev.shardwise.lint.report.Words;
import dev.shardwise.lint.source.Placeholders;
import dev.shardwise.lint.source.Query;
import dev.shardwise.lint.source.Sources;
import dev.shardwise.lint.source.Variant;
import dev.shardwise.lint.text.InputException;
import dev.shardwise.lint.text.Place;
import dev.shardwise.lint.text.Problems;
import dev.shardwise.lint.text.SourceFile;
import dev.shardwise.lint.text.Workspace;
import dev.shardwise.rewriter.Decision;
import dev.shardwise.rewriter.Plan;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "explain",
    description = "Prints the plan of a statement, and the text that the driver would send.")
final class ExplainCommand implements Callable<Integer> {
  @Parameters(paramLabel = "SQL", description = "One or more statements, or - for standard input.")
  String sql = "";

  @Mixin final CatalogOptions catalog = new CatalogOptions();

  private final Console console;

  ExplainCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws SQLException {
    Workspace workspace = catalog.workspace(console);
    SourceFile file =
        sql.equals("-") ? workspace.read("SQL", console.in) : new SourceFile("SQL", sql);
    Sources sources =
        Sources.of(List.of(file), Placeholders.of(catalog.macros, table -> true), new Problems());
    if (!sources.unread().isEmpty()) {
      throw new InputException(
          sources.unread().get(0).place() + ": " + sources.unread().get(0).reason());
    }
    if (sources.queries().isEmpty()) {
      throw new InputException("there is no statement to explain");
    }
    return catalog.with(
        console,
        workspace,
        planning -> {
          console.out.print(
              sources.queries().stream()
                  .map(query -> explain(query, planning.withoutRecasting()))
                  .collect(Collectors.joining("\n")));
          return ExitCode.CLEAN;
        });
  }

  private static String explain(Query query, Planning initial) {
    Variant variant = query.samples().variants().get(0);
    Planning planning = initial.in(query.session(initial.session()));
    Plan plan = planning.plan(variant.sql());
    StringBuilder text = new StringBuilder();
    for (Decision decision : plan.decisions()) {
      Place place = variant.place(decision.start(), decision.end());
      text.append(
          "%s:%s %s: %s [%s]%s\n    %s\n"
              .formatted(
                  place.line(),
                  place.column(),
                  variant.masks().unmask(decision.subject()),
                  Words.of(decision.strategy()),
                  decision.rule().id(),
                  decision.safe()
                      ? ""
                      : decision.wrong()
                          ? ", which the driver refuses"
                          : ", which strict mode refuses",
                  variant.masks().unmask(decision.reason())));
      Words.cost(decision).ifPresent(cost -> text.append("    Cost: ").append(cost).append(".\n"));
    }
    text.append(plan.decisions().isEmpty() ? "There is no IN or JOIN to plan.\n" : "");
    String sent = EditMapper.rewritten(variant, plan);
    SourcePlan inSource = new SourcePlanner(query).of(variant, plan, planning);
    String written =
        inSource
            .plan()
            .filter(one -> one.rewritten() || !plan.rewritten())
            .map(one -> EditMapper.rewritten(variant, one))
            .orElse("There is no such rewrite.");
    if (!written.equals(sent) && inSource instanceof SourcePlan.Instead other) {
      text.append(
              other.cause() == SourcePlan.Cause.OPEN_DATABASE
                  ? "\nFor source that runs in any database:\n"
                  : "\nFor source, which cannot check placement:\n")
          .append(written)
          .append('\n');
    }
    plan.alternative()
        .ifPresent(
            other ->
                text.append("\nThis statement works:\n")
                    .append(variant.masks().unmask(other).strip())
                    .append('\n'));
    text.append(plan.rewritten() ? "\nRewritten:\n" : "\nUnchanged:\n");
    return Words.printable(text + sent + "\n");
  }
}
