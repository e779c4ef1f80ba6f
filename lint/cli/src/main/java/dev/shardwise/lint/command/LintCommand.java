package dev.shardwise.lint.command;

import dev.shardwise.lint.check.Baseline;
import dev.shardwise.lint.check.Finding;
import dev.shardwise.lint.check.Linter;
import dev.shardwise.lint.check.Profile;
import dev.shardwise.lint.fix.UnifiedDiff;
import dev.shardwise.lint.report.Format;
import dev.shardwise.lint.report.Report;
import dev.shardwise.lint.report.Words;
import dev.shardwise.lint.text.InputException;
import dev.shardwise.lint.text.Problems;
import dev.shardwise.lint.text.SourceFile;
import dev.shardwise.lint.text.Workspace;
import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Severity;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "lint",
    description = "Checks SQL files and templates, MyBatis mappers and Java, and can fix them.")
final class LintCommand implements Callable<Integer> {
  enum FailOn {
    ERROR,
    WARNING,
    INFO,
    NEVER
  }

  @Parameters(
      arity = "1..*",
      paramLabel = "PATH",
      description = "Files, folders, or - for standard input.")
  List<Path> paths = new ArrayList<>();

  @Mixin final CatalogOptions catalog = new CatalogOptions();

  @Option(names = "--fix", description = "Write the fixes, and report what is left.")
  boolean fix;

  @Option(names = "--diff", description = "Print the fixes as a patch, and write nothing.")
  boolean diff;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "text (the default), json, sarif, github or junit.")
  Format format = Format.TEXT;

  @Option(
      names = "--output",
      paramLabel = "FILE",
      description = "Write the report there, and print it as text too.")
  @Nullable Path output;

  @Option(
      names = "--fail-on",
      paramLabel = "SEVERITY",
      description = "error (the default), warning, info or never.")
  FailOn failOn = FailOn.ERROR;

  @Option(
      names = "--profile",
      paramLabel = "PROFILE",
      description = "plain (the default), or driver: report only what the driver cannot mend.")
  Profile profile = Profile.PLAIN;

  @Option(
      names = "--baseline",
      paramLabel = "FILE",
      description = "Report only the findings that are not in this file.")
  @Nullable Path baseline;

  @Option(
      names = "--write-baseline",
      paramLabel = "FILE",
      description = "Accept today's findings into this file.")
  @Nullable Path writeBaseline;

  @Option(
      names = "--exclude",
      paramLabel = "GLOB",
      description = "Files or folders to pass over. May be repeated.")
  List<String> excludes = new ArrayList<>();

  @Option(
      names = "--stdin-name",
      paramLabel = "NAME",
      description = "The file name of standard input, whose ending says what it is.")
  String stdinName = "<stdin>";

  @Option(
      names = "--root",
      paramLabel = "FOLDER",
      description =
          "Name files relative to this, such as the repository. The default is the working directory.")
  Path root = Path.of("");

  private final Console console;
  private final Problems problems = new Problems();

  LintCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws SQLException {
    if (diff && (fix || writeBaseline != null)) {
      throw new InputException(
          "--diff writes nothing, so it cannot go with --fix or --write-baseline");
    }
    if (profile == Profile.DRIVER && (fix || diff)) {
      throw new InputException(
          "--profile driver leaves the rewrites to the driver, so it has no fixes; leave it out to write them into the source");
    }
    if (diff && format != Format.TEXT && output == null) {
      throw new InputException("--diff takes standard output, so --format needs --output FILE");
    }
    Workspace workspace = catalog.workspace(console).withRoot(root);
    if (!Files.isDirectory(workspace.root())) {
      throw new InputException("--root " + root + ": no such folder");
    }
    UnaryOperator<List<Finding>> newOnly =
        baseline == null || writeBaseline != null
            ? UnaryOperator.identity()
            : new Baseline(workspace, baseline).readFilter();
    return catalog.with(
        console,
        workspace,
        planning ->
            lint(
                new Linter(planning, profile, catalog.plan.disabled(), catalog.macros),
                workspace,
                newOnly));
  }

  private int lint(Linter linter, Workspace workspace, UnaryOperator<List<Finding>> newOnly) {
    List<SourceFile> files = read(workspace);
    List<Finding> all = findings(linter, files, workspace);
    List<Finding> fresh = newOnly.apply(all);
    if (!linter.hasReadStatement() && fresh.stream().anyMatch(one -> one.rule() == Rule.UNPARSED)) {
      problems.add(new InputException("no statement could be read, so nothing was checked"));
    }
    List<Finding> shown = writeBaseline == null ? fresh : accept(all, workspace, writeBaseline);
    Report report =
        new Report(
            shown,
            problems.messages(),
            files.size(),
            all.size() - shown.size(),
            failOn == FailOn.NEVER
                ? Optional.empty()
                : Optional.of(Severity.valueOf(failOn.name())),
            Version.number());
    print(report, workspace);
    report.problems().forEach(console::tell);
    if (!report.problems().isEmpty()) {
      return ExitCode.CANNOT_RUN;
    }
    return shown.stream().anyMatch(report::fails) ? ExitCode.FINDINGS : ExitCode.CLEAN;
  }

  private boolean readsStandardInput() {
    return paths.contains(Inputs.STANDARD_INPUT);
  }

  private List<SourceFile> read(Workspace workspace) {
    List<Path> named = paths.stream().filter(path -> !path.equals(Inputs.STANDARD_INPUT)).toList();
    List<SourceFile> files = new ArrayList<>();
    if (readsStandardInput()) {
      files.add(workspace.read(stdinName, console.in));
    }
    if (!named.isEmpty()) {
      files.addAll(Inputs.read(named, excludes, workspace, problems));
    }
    return files;
  }

  private List<Finding> findings(Linter linter, List<SourceFile> files, Workspace workspace) {
    if (!fix && !diff) {
      return linter.check(files, problems);
    }
    Linter.Fixed fixed = linter.fix(files, problems);
    if (diff) {
      fixed.texts().forEach((file, text) -> printBytes(UnifiedDiff.of(file, text)));
      return fixed.before();
    }
    Map<SourceFile, String> written = new HashMap<>();
    fixed
        .texts()
        .forEach(
            (file, text) -> {
              try {
                if (file.path() != null) {
                  workspace.rewrite(file, text);
                }
                written.put(file, text);
              } catch (InputException e) {
                problems.add(e);
              }
            });
    if (readsStandardInput()) {
      SourceFile input = files.get(0);
      printBytes(input.encode(written.getOrDefault(input, input.text())));
    }
    long mended =
        fixed.before().stream()
            .filter(
                f ->
                    f.fix().exists()
                        && written.containsKey(f.fix().replacements().get(0).place().file()))
            .count();
    console.tell(
        "fixed " + Words.count(mended, "finding") + " in " + Words.count(written.size(), "file"));
    return written.size() == fixed.texts().size()
        ? fixed.after()
        : linter.check(Linter.withTexts(files, written), problems);
  }

  private List<Finding> accept(List<Finding> findings, Workspace workspace, Path file) {
    if (!problems.messages().isEmpty()) {
      console.tell("the baseline is not written, since some input could not be read");
      return findings;
    }
    new Baseline(workspace, file).write(findings);
    console.tell(
        "wrote " + Words.count(findings.size(), "finding") + " to " + workspace.name(file));
    return List.of();
  }

  private void printBytes(byte[] bytes) {
    try {
      console.bytesOut.write(bytes);
      console.bytesOut.flush();
    } catch (IOException e) {
      throw InputException.of("standard output", e);
    }
  }

  private void print(Report report, Workspace workspace) {
    try {
      if (output != null) {
        StringWriter text = new StringWriter();
        format.write(report, text, false);
        workspace.write(output, text.toString());
      }
      Format printed = output == null ? format : Format.TEXT;
      if (diff) {
        console.tell(report.summary());
      } else if (fix && readsStandardInput()) {
        printed.write(report, console.err, false);
      } else if (report.files() > 0 || printed != Format.TEXT) {
        printed.write(report, console.out, console.colour);
      }
    } catch (IOException e) {
      throw InputException.of("the report", e);
    }
  }
}
