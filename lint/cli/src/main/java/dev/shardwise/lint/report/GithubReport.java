package dev.shardwise.lint.report;

import dev.shardwise.lint.check.Finding;
import dev.shardwise.lint.text.Place;
import dev.shardwise.rewriter.Severity;
import java.io.IOException;
import java.io.Writer;

/** Workflow commands, which GitHub Actions shows as annotations on a pull request. */
final class GithubReport {
  private GithubReport() {}

  static void write(Report report, Writer out) throws IOException {
    for (Finding finding : report.findings()) {
      Place place = finding.place();
      String columns =
          place.line() == place.endLine()
              ? ",col=" + place.column() + ",endColumn=" + place.endColumn()
              : ",col=" + place.column();
      out.write(
          "::%s file=%s,line=%s%s,title=%s::%s\n"
              .formatted(
                  finding.severity() == Severity.INFO ? "notice" : Words.of(finding.severity()),
                  property(place.file().name()),
                  place.line(),
                  columns,
                  finding.rule().id(),
                  data(Words.describe(finding))));
    }
    for (String problem : report.problems()) {
      out.write("::error title=shardwise::" + data(problem) + "\n");
    }
  }

  private static String data(String text) {
    return Words.printable(text).replace("%", "%25").replace("\n", "%0A");
  }

  private static String property(String text) {
    return data(text).replace(":", "%3A").replace(",", "%2C");
  }
}
