package dev.shardwise.maven;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.shardwise.lint.Main;
import dev.shardwise.lint.Terminal;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.jspecify.annotations.Nullable;

/** Checks a project's SQL files, MyBatis mappers and Java for sharding mistakes. */
@Mojo(name = "lint", defaultPhase = LifecyclePhase.VERIFY, threadSafe = true)
public final class LintMojo extends AbstractMojo {
  /** Files and folders to check. The default is {@code src/main}. */
  @Parameter(property = "shardwise.paths")
  private List<File> paths = List.of();

  /** Globs of files and folders to pass over. */
  @Parameter(property = "shardwise.excludes")
  private List<String> excludes = List.of();

  /** The JDBC URL of a live cluster. The password is read from {@code SHARDWISE_PASSWORD}. */
  @Parameter(property = "shardwise.url")
  private @Nullable String url;

  /** The user, if the URL has none. */
  @Parameter(property = "shardwise.user")
  private @Nullable String user;

  /** In place of a URL: DDL files, migration folders, a Liquibase changelog or a snapshot. */
  @Parameter(property = "shardwise.schema")
  private List<File> schema = List.of();

  /** The database of unqualified table names. */
  @Parameter(property = "shardwise.database")
  private @Nullable String database;

  /** Values for macros and placeholders, in the schema and the statements. */
  @Parameter private Map<String, String> macros = Map.of();

  /** With a schema: the ClickHouse version to plan for. */
  @Parameter(property = "shardwise.serverVersion")
  private @Nullable String serverVersion;

  /** Server settings that the statements run with. */
  @Parameter private Map<String, String> settings = Map.of();

  /** The encoding of the sources and the DDL. XML names its own. */
  @Parameter(property = "shardwise.encoding", defaultValue = "${project.build.sourceEncoding}")
  private @Nullable String encoding;

  /** {@code verify}, {@code trust} or {@code off}. */
  @Parameter(property = "shardwise.colocate")
  private @Nullable String colocate;

  /** Distributed tables whose rows you know to lie where the sharding key says. */
  @Parameter(property = "shardwise.trust")
  private List<String> trust = List.of();

  /** Groups of tables that your own loader places alike, each as {@code db.a.col,db.b.col}. */
  @Parameter(property = "shardwise.placedAlike")
  private List<String> placedAlike = List.of();

  /** Rules to neither report nor fix. */
  @Parameter(property = "shardwise.disable")
  private List<String> disable = List.of();

  /** {@code auto}, {@code on} or {@code off}: GLOBAL IN as the cure for a repeated subquery. */
  @Parameter(property = "shardwise.globalIn")
  private @Nullable String globalIn;

  /** No optimisation is spent on a table with fewer rows. */
  @Parameter(property = "shardwise.smallTableRows")
  private @Nullable String smallTableRows;

  /** A broadcast with more rows gets a warning. */
  @Parameter(property = "shardwise.maxBroadcastRows")
  private @Nullable String maxBroadcastRows;

  /** Writes the fixes, and reports what is left. */
  @Parameter(property = "shardwise.fix")
  private boolean fix;

  /** Logs the fixes as a patch, and writes nothing. */
  @Parameter(property = "shardwise.diff")
  private boolean diff;

  /** {@code text}, {@code json}, {@code sarif}, {@code github} or {@code junit}. */
  @Parameter(property = "shardwise.format")
  private @Nullable String format;

  /** Where to write the report. The log then shows it as text. */
  @Parameter(property = "shardwise.output")
  private @Nullable File output;

  /** {@code error}, {@code warning}, {@code info} or {@code never}. */
  @Parameter(property = "shardwise.failOn")
  private @Nullable String failOn;

  /** {@code plain}, or {@code driver} to report only what the Shardwise driver cannot mend. */
  @Parameter(property = "shardwise.profile")
  private @Nullable String profile;

  /** Only findings that are not in this file are reported. */
  @Parameter(property = "shardwise.baseline")
  private @Nullable File baseline;

  /** Accepts today's findings into this file. */
  @Parameter(property = "shardwise.writeBaseline")
  private @Nullable File writeBaseline;

  /**
   * What file names in reports are relative to. The default is the Git repository that the project
   * is in, or else the top of the build.
   */
  @Parameter(property = "shardwise.root")
  private @Nullable File root;

  /** Skips the check. */
  @Parameter(property = "shardwise.skip")
  private boolean skip;

  @Parameter(defaultValue = "${project.basedir}", readonly = true)
  private File basedir = new File("");

  @Parameter(defaultValue = "${maven.multiModuleProjectDirectory}", readonly = true)
  private @Nullable File topOfBuild;

  @Parameter(defaultValue = "${project.packaging}", readonly = true)
  private String packaging = "";

  @Override
  public void execute() throws MojoExecutionException, MojoFailureException {
    File main = new File(basedir, "src/main");
    if (skip || (paths.isEmpty() && packaging.equals("pom") && !main.exists())) {
      getLog().info(skip ? "Skipped." : "Skipped: a parent project with no src/main.");
      return;
    }
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int exitCode =
        Main.run(
            new Terminal(
                basedir.toPath(), System.getenv(), InputStream.nullInputStream(), out, err, false),
            arguments().endingWith(paths.isEmpty() ? List.of(main) : paths));
    if ("github".equalsIgnoreCase(format) && output == null) {
      // GitHub reads a command only at the start of a line, where the log puts its prefix.
      System.out.writeBytes(out.toByteArray());
      System.out.flush();
    } else {
      Consumer<String> log = exitCode == 0 ? getLog()::info : getLog()::error;
      out.toString(UTF_8).lines().forEach(log);
    }
    if (exitCode > 1) {
      throw new MojoExecutionException(err.toString(UTF_8).strip());
    }
    err.toString(UTF_8).lines().forEach(getLog()::warn);
    if (exitCode == 1) {
      throw new MojoFailureException(
          "Shardwise found sharding mistakes; see above. -Dshardwise.fix writes the fixes that it can.");
    }
  }

  /** In a worktree or a submodule, {@code .git} is a file. */
  private Path defaultRoot() {
    Path module = basedir.toPath().toAbsolutePath().normalize();
    return Stream.iterate(module, Objects::nonNull, Path::getParent)
        .filter(folder -> Files.exists(folder.resolve(".git")))
        .findFirst()
        .or(() -> Optional.ofNullable(topOfBuild).map(File::toPath).filter(module::startsWith))
        .orElse(module);
  }

  private Arguments arguments() {
    return new Arguments("lint")
        .each("--exclude", excludes)
        .option("--url", url)
        .option("--user", user)
        .each("--schema", schema)
        .option("--database", database)
        .pairs("--macro", macros)
        .option("--server-version", serverVersion)
        .pairs("--setting", settings)
        .option("--encoding", encoding)
        .option("--colocate", colocate)
        .each("--trust", trust)
        .each("--placed-alike", placedAlike)
        .each("--disable", disable)
        .option("--global-in", globalIn)
        .option("--small-table-rows", smallTableRows)
        .option("--max-broadcast-rows", maxBroadcastRows)
        .flag("--fix", fix)
        .flag("--diff", diff)
        .option("--format", format)
        .option("--output", output)
        .option("--root", root == null ? defaultRoot() : root)
        .option("--fail-on", failOn)
        .option("--profile", profile)
        .option("--baseline", baseline)
        .option("--write-baseline", writeBaseline);
  }
}
