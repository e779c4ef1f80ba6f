package dev.shardwise.lint.report;

import dev.shardwise.lint.check.Finding;
import dev.shardwise.rewriter.Severity;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The outcome of a lint run.
 *
 * @param problems files that could not be read or written
 * @param baselined how many findings the baseline hides
 * @param failOn the least severity that fails the run; empty when none does
 * @param version Shardwise's own
 */
public record Report(
    List<Finding> findings,
    List<String> problems,
    int files,
    int baselined,
    Optional<Severity> failOn,
    String version) {

  public boolean fails(Finding finding) {
    return failOn.filter(least -> finding.severity().compareTo(least) >= 0).isPresent();
  }

  /** Such as {@code 2 errors and 1 warning in 14 files}. */
  public String summary() {
    List<String> counts = new ArrayList<>();
    for (Severity severity : List.of(Severity.ERROR, Severity.WARNING, Severity.INFO)) {
      long count = findings.stream().filter(finding -> finding.severity() == severity).count();
      if (count > 0) {
        counts.add(
            Words.count(count, severity == Severity.INFO ? "suggestion" : Words.of(severity)));
      }
    }
    long fixable = findings.stream().filter(finding -> finding.fix().exists()).count();
    return (counts.isEmpty() ? "No findings" : String.join(", ", counts))
        + " in "
        + Words.count(files, "file")
        + (baselined == 0 ? "" : " (" + baselined + " more in the baseline)")
        + (fixable == 0 ? "." : "; --fix mends " + fixable + ".");
  }
}
