package dev.shardwise.lint.command;

import dev.shardwise.lint.report.Words;
import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Severity;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;

@Command(name = "rules", description = "Lists the rules.")
final class RulesCommand implements Runnable {
  private final Console console;

  RulesCommand(Console console) {
    this.console = console;
  }

  @Override
  public void run() {
    List<List<String>> rows =
        new ArrayList<>(List.of(List.of("RULE", "SEVERITY", "ABOUT", "FINDS")));
    for (Rule rule : Rule.values()) {
      if (rule.severity() != Severity.NONE) {
        rows.add(
            List.of(
                rule.id(),
                Words.of(rule.severity()),
                rule.optional() ? "speed" : "results",
                rule.summary()));
      }
    }
    console.out.print(Words.table(rows));
  }
}
