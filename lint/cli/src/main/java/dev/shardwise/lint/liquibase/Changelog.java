package dev.shardwise.lint.liquibase;

import dev.shardwise.lint.text.InputException;
import dev.shardwise.lint.text.MappedText;
import dev.shardwise.lint.text.RawFile;
import dev.shardwise.lint.text.Workspace;
import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Follows a master changelog as {@code liquibase update} does on an empty database. */
public final class Changelog {
  public static final List<String> EXTENSIONS = List.of(".sql", ".xml", ".yaml", ".yml", ".json");

  private static final Pattern ROOT =
      Pattern.compile(
          "<(?:\\w++:)?databaseChangeLog\\b|databaseChangeLog[\"']?\\s*+:\\s*+[^{\"\\s]");
  private static final int MAX_DEPTH = 100;

  /** Files that each include the next one twice would be read without bound. */
  private static final int MAX_REPEATS = 10_000;

  private static final Set<String> NO_SCHEMA =
      Set.of(
          "comment rollback preConditions validCheckSum validCheckSums tagDatabase empty output stop insert update delete loadData loadUpdateData"
              .split(" "));

  private final ChangelogFiles files;
  private final PropertyScope macros;
  private final Consumer<String> warnings;
  private final ChangeSets changeSets = new ChangeSets();
  private final Set<Path> open = new HashSet<>();
  private final Set<Path> parts = new HashSet<>();
  private int repeats;

  /** {@code warnings} is told of each entry that could change the schema, and is not read. */
  public Changelog(
      Workspace workspace, Path master, Map<String, String> macros, Consumer<String> warnings) {
    this.files = new ChangelogFiles(workspace, workspace.resolve(master));
    this.macros = new PropertyScope(macros);
    this.warnings = warnings;
  }

  /** Whether it is a changelog in XML, YAML or JSON. */
  public static boolean isStructured(RawFile file) {
    return !file.hasExtension(".sql")
        && EXTENSIONS.stream().anyMatch(file::hasExtension)
        && file.holds(ROOT);
  }

  /** The SQL of each change, in the order in which it runs. Call it once. */
  public List<MappedText> read() {
    read(files.master(), macros, true);
    return changeSets.scripts();
  }

  /** The macros, and the global properties that it has defined so far. */
  public Map<String, String> properties() {
    return macros.global();
  }

  /** The other files that it has named so far, whether they run or not. */
  public Set<Path> parts() {
    return parts;
  }

  /** What does not run is still followed, for its properties and the files that it names. */
  private void read(Path path, PropertyScope outer, boolean runs) {
    open.add(path);
    PropertyScope scope = new PropertyScope(outer);
    for (Entry entry : files.entries(path)) {
      for (Entry one : entry.is("modifyChangeSets") ? entry.children() : List.of(entry)) {
        follow(new Attributes(one, scope), runs);
      }
    }
    open.remove(path);
  }

  private void follow(Attributes attributes, boolean runs) {
    switch (attributes.entry().name()) {
      case "property" -> define(attributes);
      case "changeSet" ->
          changeSet(attributes, runs && attributes.applies() && changeSets.isNew(attributes));
      case "include" -> file(attributes, "file").ifPresent(path -> include(path, attributes, runs));
      case "includeAll" -> includeAll(attributes, runs);
      case "preConditions", "removeChangeSetProperty" -> {}
      default -> passOver(attributes.entry());
    }
  }

  private void include(Path path, Attributes include, boolean runs) {
    if (open.contains(path)) {
      throw include.wrong("leads back to " + files.workspace().name(path) + ", which includes it");
    }
    if (open.size() >= MAX_DEPTH) {
      throw include.wrong("is past the limit of " + MAX_DEPTH + " levels");
    }
    if (!parts.add(path) && ++repeats > MAX_REPEATS) {
      throw include.wrong(
          "is past the limit of " + MAX_REPEATS + " includes of files that were read before");
    }
    read(path, include.scope(), runs && include.applies());
  }

  private void includeAll(Attributes includeAll, boolean runs) {
    for (String javaClass : List.of("filter", "resourceFilter", "resourceComparator")) {
      if (includeAll.text(javaClass).isPresent()) {
        warnings.accept(
            includeAll.entry().place()
                + ": the "
                + javaClass
                + " is not run, so all files are read, by name");
      }
    }
    List<Path> paths = files.all(includeAll);
    if (paths.isEmpty() && includeAll.flag("errorIfMissingOrEmpty", true)) {
      throw includeAll.wrong("finds no changelog in " + includeAll.required("path"));
    }
    paths.forEach(path -> include(path, includeAll, runs));
  }

  private void changeSet(Attributes changeSet, boolean runs) {
    for (Entry entry : changeSet.entry().children()) {
      Attributes change = new Attributes(entry, changeSet.scope());
      if (!runs || !change.applies() || NO_SCHEMA.contains(entry.name())) {
        noteFiles(change);
      } else if (entry.is("sql")) {
        changeSets.add(change.scope().expand(entry.sql(), entry.place()), change, changeSet);
      } else if (entry.is("sqlFile")) {
        Path path = files.file(change, "path").orElseThrow(() -> missing(change, "path"));
        parts.add(path);
        changeSets.add(MappedText.of(files.sql(path, change)), change, changeSet);
      } else {
        passOver(entry);
      }
    }
  }

  /** So that the script of a rollback is not taken for a migration of its folder. */
  private void noteFiles(Attributes change) {
    Entry entry = change.entry();
    for (Entry one : entry.is("rollback") ? entry.children() : List.of(entry)) {
      if (one.is("sqlFile") && one.attribute("path").isPresent()) {
        files.file(new Attributes(one, change.scope()), "path").ifPresent(parts::add);
      }
    }
  }

  private void define(Attributes property) {
    if (!property.applies()) {
      return;
    }
    boolean global = property.flag("global", true);
    PropertyScope scope = property.scope();
    if (property.text("file").isEmpty()) {
      scope.define(property.required("name"), property.text("value").orElse(""), global);
      return;
    }
    Properties values = file(property, "file").map(this::load).orElseGet(Properties::new);
    values
        .stringPropertyNames()
        .forEach(name -> scope.define(name, values.getProperty(name), global));
  }

  private Properties load(Path path) {
    Properties values = new Properties();
    // Liquibase reads these as Latin-1, where a byte order mark is three letters.
    String text = files.workspace().bytes(path).decode(StandardCharsets.ISO_8859_1).text();
    try {
      values.load(new StringReader(text.replaceFirst("^ï»¿", "")));
    } catch (IOException | IllegalArgumentException e) {
      throw new InputException(files.workspace().name(path) + ": " + e.getMessage(), e);
    }
    return values;
  }

  private Optional<Path> file(Attributes attributes, String attribute) {
    Optional<Path> found = files.file(attributes, attribute);
    if (found.isEmpty() && attributes.flag("errorIfMissing", true)) {
      throw missing(attributes, attribute);
    }
    return found;
  }

  private static InputException missing(Attributes attributes, String attribute) {
    return attributes.wrong(
        "names " + attributes.required(attribute) + ", and there is no such file");
  }

  private void passOver(Entry entry) {
    warnings.accept(
        entry.place()
            + ": passed over: "
            + entry.name()
            + " is not read; only sql and sqlFile changes are");
  }
}
