package dev.shardwise.lint.liquibase;

import dev.shardwise.lint.text.InputException;
import dev.shardwise.lint.text.MappedText;
import dev.shardwise.lint.text.Place;
import dev.shardwise.lint.text.SourceFile;
import dev.shardwise.lint.text.Workspace;
import java.io.StringReader;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** A key and its value in a YAML changelog, or in a JSON one, which Liquibase reads as YAML too. */
record YamlEntry(SourceFile file, ScalarNode key, Node value) implements Entry {

  static List<Entry> read(SourceFile file) {
    YamlEntry root =
        fields(file, compose(file))
            .filter(field -> field.is("databaseChangeLog"))
            .findFirst()
            .orElseThrow(
                () ->
                    new InputException(
                        file.name() + ": not a Liquibase changelog: it has no databaseChangeLog"));
    // Unlike XML, these formats define all of a file's properties before anything else in it.
    return root.children().stream()
        .sorted(Comparator.comparing(entry -> !entry.is("property")))
        .toList();
  }

  /** Only nodes are made, so no tag can name a class. */
  private static @Nullable Node compose(SourceFile file) {
    LoaderOptions options = new LoaderOptions();
    options.setCodePointLimit(Workspace.MAX_BYTES);
    options.setMergeOnCompose(true);
    String text = file.text().substring(file.firstOffset());
    // In JSON a tab can only be spacing, and YAML takes none for that.
    String yaml = file.hasExtension(".json") ? text.replace('\t', ' ') : text;
    try {
      return new Yaml(options).compose(new StringReader(yaml));
    } catch (MarkedYAMLException e) {
      throw new InputException(
          place(file, e.getProblemMark()) + ": cannot be read: " + e.getProblem(), e);
    } catch (YAMLException e) {
      throw new InputException(file.name() + ": cannot be read: " + e.getMessage(), e);
    }
  }

  /** A list of maps stands for one map, whose keys may repeat. */
  private static Stream<YamlEntry> fields(SourceFile file, @Nullable Node node) {
    return (node instanceof SequenceNode list ? list.getValue().stream() : Stream.ofNullable(node))
        .flatMap(item -> item instanceof MappingNode map ? map.getValue().stream() : Stream.empty())
        .flatMap(
            pair ->
                pair.getKeyNode() instanceof ScalarNode key
                    ? Stream.of(new YamlEntry(file, key, pair.getValueNode()))
                    : Stream.empty());
  }

  private static Place place(SourceFile file, Mark mark) {
    int line = Math.min(mark.getLine() + 1, file.line(file.text().length()));
    return Place.at(file, Math.min(file.lineStart(line) + mark.getColumn(), file.lineEnd(line)));
  }

  @Override
  public String name() {
    return key.getValue();
  }

  @Override
  public Place place() {
    return place(file, key.getStartMark());
  }

  @Override
  public Optional<String> attribute(String attribute) {
    return fields(file, value)
        .filter(field -> field.is(attribute))
        .findFirst()
        .flatMap(YamlEntry::scalar);
  }

  @Override
  public List<Entry> children() {
    return fields(file, value)
        .flatMap(field -> field.is("changes") ? fields(file, field.value) : Stream.of(field))
        .filter(field -> field.is("sql") || !(field.value instanceof ScalarNode))
        .map(Entry.class::cast)
        .toList();
  }

  @Override
  public MappedText sql() {
    return MappedText.added(scalar().or(() -> attribute("sql")).orElse(""), place());
  }

  private Optional<String> scalar() {
    return value instanceof ScalarNode scalar && !scalar.getTag().equals(Tag.NULL)
        ? Optional.of(scalar.getValue())
        : Optional.empty();
  }
}
