package dev.shardwise.lint.report;

import java.io.IOException;
import java.io.Writer;

/** The values of {@code --format}. */
public enum Format {
  TEXT,
  JSON,
  SARIF,
  GITHUB,
  JUNIT;

  public void write(Report report, Writer out, boolean colour) throws IOException {
    switch (this) {
      case TEXT -> new TextReport(out, colour).write(report);
      case JSON -> JsonReport.write(report, out);
      case SARIF -> SarifReport.write(report, out);
      case GITHUB -> GithubReport.write(report, out);
      case JUNIT -> JunitReport.write(report, out);
    }
    out.flush();
  }
}
