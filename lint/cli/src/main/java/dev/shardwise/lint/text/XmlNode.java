package dev.shardwise.lint.text;

import java.util.List;
import java.util.Map;

/** XML whose text knows where it is written. No DTD and no external entity is ever read. */
public sealed interface XmlNode {
  record Characters(MappedText text) implements XmlNode {}

  record Comment(Place place, String text) implements XmlNode {}

  record Element(String name, Map<String, String> attributes, Place place, List<XmlNode> children)
      implements XmlNode {
    public String attribute(String attribute) {
      return attributes.getOrDefault(attribute, "");
    }

    public List<Element> elements(String elementName) {
      return children.stream()
          .filter(child -> child instanceof Element element && element.name.equals(elementName))
          .map(Element.class::cast)
          .toList();
    }
  }
}
