package dev.shardwise.lint.liquibase;

import dev.shardwise.lint.text.InputException;
import dev.shardwise.lint.text.MappedText;
import dev.shardwise.lint.text.Place;
import dev.shardwise.lint.text.SourceFile;
import dev.shardwise.lint.text.XmlNode;
import dev.shardwise.lint.text.XmlParser;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** An element of an XML changelog. */
record XmlEntry(XmlNode.Element element) implements Entry {

  static List<Entry> read(SourceFile file) {
    Entry root = new XmlEntry(XmlParser.parse(file));
    if (!root.is("databaseChangeLog")) {
      throw new InputException(
          file.name() + ": not a Liquibase changelog: it has no databaseChangeLog");
    }
    return root.children();
  }

  /** Without its namespace's prefix. */
  @Override
  public String name() {
    return element.name().substring(element.name().indexOf(':') + 1);
  }

  @Override
  public Place place() {
    return element.place();
  }

  @Override
  public Optional<String> attribute(String attribute) {
    return Optional.ofNullable(element.attributes().get(attribute));
  }

  @Override
  public List<Entry> children() {
    return content(XmlNode.Element.class).<Entry>map(XmlEntry::new).toList();
  }

  @Override
  public MappedText sql() {
    return MappedText.join(
        content(XmlNode.Characters.class).map(XmlNode.Characters::text).toList());
  }

  private <T> Stream<T> content(Class<T> kind) {
    return element.children().stream().filter(kind::isInstance).map(kind::cast);
  }
}
