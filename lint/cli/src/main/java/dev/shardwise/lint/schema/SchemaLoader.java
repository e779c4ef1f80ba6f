package dev.shardwise.lint.schema;

import dev.shardwise.lint.liquibase.Changelog;
import dev.shardwise.lint.liquibase.FormattedSql;
import dev.shardwise.lint.source.Masks;
import dev.shardwise.lint.source.Placeholders;
import dev.shardwise.lint.source.Sources;
import dev.shardwise.lint.source.SqlScript;
import dev.shardwise.lint.source.Unread;
import dev.shardwise.lint.text.FileFinder;
import dev.shardwise.lint.text.InputException;
import dev.shardwise.lint.text.MappedText;
import dev.shardwise.lint.text.Place;
import dev.shardwise.lint.text.Problems;
import dev.shardwise.lint.text.RawFile;
import dev.shardwise.lint.text.SourceFile;
import dev.shardwise.lint.text.Workspace;
import dev.shardwise.rewriter.catalog.ServerVersion;
import dev.shardwise.rewriter.text.Lexer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads DDL files, migration folders, changelogs and snapshots, each on top of those before it. */
public final class SchemaLoader {
  private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{([^{}]*+)}");
  private static final Pattern ROLLBACK =
      Pattern.compile("(?im)^--\\s*(?:\\+goose\\s+down|migrate:down|\\+migrate\\s+down)\\b");

  private static final Pattern SNAPSHOT = Pattern.compile("\\uFEFF?\\{(?![{%#])");

  private final Workspace workspace;
  private final @Nullable String database;
  private final Map<String, String> macros;
  private final Consumer<String> warnings;
  private final Set<String> missingPlaceholders = new HashSet<>();
  private final List<String> changelogs = new ArrayList<>();
  private final Schema schema = new Schema();

  /** The macros, and what the changelogs so far have defined for those after them. */
  private Map<String, String> properties;

  /**
   * A loader for one schema.
   *
   * @param database what unqualified names belong to; null for a snapshot's, or {@code default}
   * @param macros values for <code>{name}</code> in cluster names and <code>${name}</code> anywhere
   * @param warnings told of each statement that should have been followed, and was not
   */
  public SchemaLoader(
      Workspace workspace,
      @Nullable String database,
      Map<String, String> macros,
      Consumer<String> warnings) {
    this.workspace = workspace;
    this.database = database;
    this.macros = macros;
    this.properties = macros;
    this.warnings = warnings;
  }

  /**
   * Reads the paths in order.
   *
   * @param version null for a snapshot's, or the tested one
   */
  public OfflineCatalog load(List<Path> paths, @Nullable ServerVersion version) {
    for (Path path : paths) {
      if (Files.isDirectory(workspace.resolve(path))) {
        readFolder(path);
      } else if (FileFinder.isStrayPipe(workspace.resolve(path), Changelog.EXTENSIONS)) {
        throw new InputException("--schema " + workspace.name(path) + ": not a regular file");
      } else {
        read(path);
      }
    }
    if (schema.tables.keys(History.NOW).findAny().isEmpty()) {
      throw new InputException(
          "--schema defines no table: it needs CREATE statements or a snapshot");
    }
    schema.version = version == null ? schema.version : version;
    applyChoices();
    return new OfflineCatalog(schema);
  }

  private void applyChoices() {
    schema.database = database == null ? schema.database : database;
    schema.macros.putAll(macros);
  }

  private void readFolder(Path folder) {
    List<Path> files = new SchemaFolder(workspace, macros).files(folder);
    if (files.isEmpty()) {
      throw new InputException(
          "--schema " + workspace.name(folder) + ": no .sql file or changelog is there");
    }
    changelogs.clear();
    files.forEach(this::read);
    // A folder with a file for each table is no history.
    files.stream()
        .filter(
            file ->
                workspace
                    .resolve(folder)
                    .relativize(file)
                    .toString()
                    .chars()
                    .noneMatch(Character::isDigit))
        .forEach(schema.timeline::forget);
    if (!changelogs.equals(changelogs.stream().sorted().toList())) {
      warnings.accept(
          workspace.name(folder)
              + ": its changelogs are read by the numbers in their names, but includeAll runs 10 before 2;"
              + " give --schema the master changelog");
    }
  }

  private void read(Path path) {
    applyChoices();
    RawFile raw = workspace.bytes(path);
    if (Changelog.isStructured(raw)
        || Stream.of(".xml", ".yaml", ".yml").anyMatch(raw::hasExtension)) {
      readChangelog(path);
      return;
    }
    boolean json = raw.hasExtension(".json");
    SourceFile file = raw.decode(json ? StandardCharsets.UTF_8 : workspace.encoding());
    if (json || SNAPSHOT.matcher(file.text()).lookingAt()) {
      SnapshotReader.read(file, schema);
    } else if (FormattedSql.hasHeader(file) && Files.isRegularFile(workspace.resolve(path))) {
      readChangelog(path);
    } else {
      Matcher rollback = ROLLBACK.matcher(file.text());
      int end = rollback.find() ? rollback.start() : file.text().length();
      if (Sources.isTemplate(file)) {
        readTemplate(file, end);
      } else {
        apply(MappedText.of(new Place(file, file.firstOffset(), end)), new Ddl(schema));
      }
    }
  }

  /** With the first branch of each choice. */
  private void readTemplate(SourceFile file, int end) {
    Problems problems = new Problems();
    Sources template =
        Sources.of(List.of(file), Placeholders.of(macros, schema.tables::containsKey), problems);
    Stream.concat(
            problems.messages().stream(),
            template.unread().stream().map(unread -> unread.place() + ": " + unread.reason()))
        .findFirst()
        .ifPresent(
            problem -> {
              throw new InputException(problem);
            });
    Ddl ddl = new Ddl(schema);
    template.queries().stream()
        .filter(query -> !query.mayBeIncomplete() && query.place().start() < end)
        .flatMap(query -> query.samples().variants().stream().limit(1))
        .forEach(variant -> run(variant.text(), variant.sql(), ddl));
  }

  private void readChangelog(Path path) {
    changelogs.add(workspace.name(path));
    Ddl ddl = new Ddl(schema);
    Changelog changelog = new Changelog(workspace, path, properties, warnings);
    changelog.read().forEach(script -> apply(script, ddl));
    properties = changelog.properties();
  }

  private void apply(MappedText text, Ddl ddl) {
    SqlScript script = new SqlScript(new SourceFile("", text.text()));
    if (!script.unread().isEmpty()) {
      Unread unread = script.unread().get(0);
      throw new InputException(
          text.place(unread.place().start(), unread.place().end()) + ": " + unread.reason());
    }
    for (Place range : script.statements()) {
      MappedText statement = text.slice(range.start(), range.end());
      run(statement, withPlaceholdersFilled(statement), ddl);
    }
  }

  private void run(MappedText statement, String sql, Ddl ddl) {
    schema.timeline.advance(statement.place(0, statement.length()));
    try {
      ddl.apply(sql);
    } catch (InputException e) {
      Lexer first = new Lexer(statement.text());
      first.next();
      warnings.accept(
          statement.place(first.start(), first.end()) + ": passed over: " + e.getMessage());
    }
  }

  private String withPlaceholdersFilled(MappedText statement) {
    String filled =
        statement
            .substitute(
                PLACEHOLDER,
                match -> {
                  String name = match.group(1);
                  if (!macros.containsKey(name) && missingPlaceholders.add(name)) {
                    warnings.accept(
                        "%s: %s has no value; give --macro %s=VALUE"
                            .formatted(
                                statement.place(match.start(), match.end()).file().name(),
                                match.group(),
                                name));
                  }
                  return macros.get(name);
                })
            .text();
    return new Masks(filled, Placeholders.NONE).sql();
  }
}
