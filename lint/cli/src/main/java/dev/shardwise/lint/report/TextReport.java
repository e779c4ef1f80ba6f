package dev.shardwise.lint.report;

import dev.shardwise.lint.check.Finding;
import dev.shardwise.lint.fix.Fix;
import dev.shardwise.lint.text.SourceFile;
import java.io.IOException;
import java.io.Writer;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Findings as a compiler shows errors. */
final class TextReport {
  private static final String BOLD = "1";
  private static final String RED = "1;31";
  private static final String GREEN = "32";
  private static final String YELLOW = "1;33";
  private static final String BLUE = "1;34";
  private static final int MAX_SUGGESTION = 2000;

  private final Writer out;
  private final boolean colour;
  private final Set<Object> shownFixes = new HashSet<>();

  TextReport(Writer out, boolean colour) {
    this.out = out;
    this.colour = colour;
  }

  void write(Report report) throws IOException {
    for (Finding finding : report.findings()) {
      write(finding);
    }
    out.write(paint(BOLD, report.summary()) + "\n");
  }

  private void write(Finding finding) throws IOException {
    String tint =
        switch (finding.severity()) {
          case ERROR -> RED;
          case WARNING -> YELLOW;
          case INFO, NONE -> BLUE;
        };
    String label = Words.of(finding.severity()) + "[" + finding.rule().id() + "]";
    out.write(paint(BOLD, Words.printable(finding.place() + ":")) + " " + paint(tint, label + ":"));
    out.write(" " + finding.rule().summary() + "\n");
    Excerpt excerpt = Excerpt.of(finding.place());
    row(finding.place().line(), '|', excerpt.line());
    row("", '|', paint(tint, excerpt.carets()));
    row("", '=', Words.printable(finding.message()));
    Optional<String> cost = Words.cost(finding.decision());
    if (cost.isPresent()) {
      row("", '=', "cost: " + cost.get());
    }
    writeFix(finding);
    out.write("\n");
  }

  private void writeFix(Finding finding) throws IOException {
    Fix fix = finding.fix();
    if (fix.exists() && !shownFixes.add(fix)) {
      row("", '=', "fix: part of the statement's fix above");
    } else if (fix.exists()) {
      SourceFile file = fix.replacements().get(0).place().file();
      row("", '=', "fix" + (file == finding.place().file() ? ":" : ", in " + file.name() + ":"));
      for (Map.Entry<Integer, String> lines : Excerpt.fixedLines(fix.replacements()).entrySet()) {
        rows(lines.getKey(), lines.getValue());
      }
    } else if (finding.suggestion().isPresent()) {
      String sql = finding.suggestion().get();
      if (!shownFixes.add(List.of(finding.place().file(), sql))) {
        row("", '=', "fix by hand: part of the statement's rewrite above");
        return;
      }
      row("", '=', "fix by hand, since --fix cannot safely write it here:");
      rows(
          "",
          Words.printable(
              sql.length() > MAX_SUGGESTION ? sql.substring(0, MAX_SUGGESTION) + "…" : sql));
    }
  }

  private void rows(Object firstNumber, String text) throws IOException {
    Object number = firstNumber;
    for (String line : text.lines().filter(line -> !line.isBlank()).toList()) {
      row(number, '+', paint(GREEN, line));
      number = "";
    }
  }

  private void row(Object number, char mark, String text) throws IOException {
    String gutter = number + " " + mark;
    out.write(
        " ".repeat(Math.max(0, 7 - gutter.length())) + paint(BLUE, gutter) + " " + text + "\n");
  }

  private String paint(String code, String text) {
    return colour ? "\u001b[" + code + "m" + text + "\u001b[0m" : text;
  }
}
