package dev.shardwise.lint.source;

import dev.shardwise.lint.text.MappedText;
import dev.shardwise.lint.text.Place;
import dev.shardwise.lint.text.RawFile;
import dev.shardwise.lint.text.SourceFile;
import dev.shardwise.lint.text.XmlNode;
import dev.shardwise.lint.text.XmlParser;
import dev.shardwise.rewriter.text.Hints;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads a MyBatis mapper, or the {@code <script>} of an annotation. */
final class MapperReader {
  private static final Set<String> STATEMENTS = Set.of("select", "insert", "update", "delete");
  private static final Pattern MARK =
      Pattern.compile("<(!DOCTYPE\\s+mapper|mapper\\s+namespace)\\b|</mapper>");

  private final Contents contents;
  private final String namespace;

  private MapperReader(Contents contents, String namespace) {
    this.contents = contents;
    this.namespace = namespace;
  }

  static boolean isMapper(RawFile file) {
    return file.holds(MARK);
  }

  static Contents read(SourceFile file) {
    XmlNode.Element mapper = XmlParser.parse(file);
    MapperReader reader = new MapperReader(new Contents(), mapper.attribute("namespace"));
    reader.readMapper(mapper);
    return reader.contents;
  }

  static Template script(MappedText xml, Contents contents) {
    XmlNode.Element script = XmlParser.parse(xml);
    return new MapperReader(contents, "").body(script, script.place());
  }

  private void readMapper(XmlNode.Element mapper) {
    List<XmlNode.Comment> above = new ArrayList<>();
    for (XmlNode child : mapper.children()) {
      if (child instanceof XmlNode.Comment comment) {
        above.add(comment);
      } else if (child instanceof XmlNode.Element element) {
        above.forEach(comment -> directive(comment, element.place()));
        above.clear();
        if (STATEMENTS.contains(element.name())) {
          statement(element);
        } else if (element.name().equals("sql")) {
          contents.fragments.add(
              new Contents.Fragment(
                  namespace + "." + element.attribute("id"),
                  element.place(),
                  body(element, element.place()),
                  true));
        }
      }
    }
  }

  private void statement(XmlNode.Element element) {
    contents.roots.add(
        new Contents.Root(element.place(), body(element, element.place()), Known.EVERYTHING));
  }

  private void directive(XmlNode.Comment comment, Place scope) {
    String asSql = "--" + comment.text();
    String hint = Hints.in(asSql, 0, asSql.length());
    if (hint != null) {
      contents.directives.add(new Directive(comment.place(), scope, hint));
    }
  }

  private Template body(XmlNode.Element parent, Place statement) {
    List<Template> parts = new ArrayList<>();
    for (XmlNode child : parent.children()) {
      if (child instanceof XmlNode.Characters characters) {
        parts.add(new Template.Text(characters.text()));
      } else if (child instanceof XmlNode.Comment comment) {
        directive(comment, statement);
        parts.add(Template.added(" ", comment.place()));
      } else if (child instanceof XmlNode.Element element) {
        Template space = Template.added(" ", element.place());
        parts.add(Template.of(space, dynamic(element, statement), space));
      }
    }
    return new Template.Sequence(parts);
  }

  private Template dynamic(XmlNode.Element element, Place statement) {
    Place place = element.place();
    return switch (element.name()) {
      case "if" -> Template.optional("if " + element.attribute("test"), body(element, statement));
      case "choose" -> choose(element, statement);
      case "where" -> new Template.Trim(Trimming.where(place), body(element, statement));
      case "set" -> new Template.Trim(Trimming.set(place), body(element, statement));
      case "trim" -> new Template.Trim(trimming(element), body(element, statement));
      case "foreach" -> foreach(element, body(element, statement));
      case "include" -> include(element);
      case "bind" -> Template.NOTHING;
      case "selectKey" -> {
        statement(element);
        yield Template.NOTHING;
      }
      default -> {
        contents.unread.add(
            new Unread(place, "<" + element.name() + "> is not an element of MyBatis's SQL."));
        yield Template.unknown(place);
      }
    };
  }

  private Template choose(XmlNode.Element choose, Place statement) {
    List<Template> options = new ArrayList<>();
    choose.elements("when").forEach(when -> options.add(body(when, statement)));
    List<XmlNode.Element> otherwise = choose.elements("otherwise");
    options.add(otherwise.isEmpty() ? Template.NOTHING : body(otherwise.get(0), statement));
    return new Template.Choice("choose " + choose.place(), options);
  }

  private static Trimming trimming(XmlNode.Element trim) {
    Function<String, List<String>> words =
        name -> Stream.of(trim.attribute(name).split("\\|")).filter(w -> !w.isEmpty()).toList();
    return new Trimming(
        trim.place(),
        trim.attribute("prefix"),
        words.apply("prefixOverrides"),
        trim.attribute("suffix"),
        words.apply("suffixOverrides"));
  }

  /**
   * A list is the same to the planner whatever its length; a repeated condition or branch is not.
   */
  private static Template foreach(XmlNode.Element loop, Template item) {
    Function<String, Template> word =
        name -> Template.added(" " + loop.attribute(name) + " ", loop.place());
    Template once = Template.of(word.apply("open"), item, word.apply("close"));
    if (loop.attribute("separator").strip().equals(",")) {
      return once;
    }
    Template twice =
        Template.of(word.apply("open"), item, word.apply("separator"), item, word.apply("close"));
    return new Template.Choice("foreach " + loop.place(), List.of(twice, Template.NOTHING, once));
  }

  private Template include(XmlNode.Element include) {
    Map<String, String> properties = new HashMap<>();
    for (XmlNode.Element property : include.elements("property")) {
      properties.put(property.attribute("name"), property.attribute("value"));
    }
    String id = include.attribute("refid");
    return new Template.Reference(
        include.place(), List.of(namespace + "." + id, id), properties, true);
  }
}
