package dev.shardwise.testkit.backend;

import java.util.regex.Pattern;

/** Writes the XML of ClickHouse's configuration files. */
public final class Xml {
  // No dots: the server reads a dot in a key as a step down the tree.
  private static final Pattern NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_-]*");

  private Xml() {}

  /** An element that holds text. */
  public static String text(String name, Object value) {
    return element(
        name, value.toString().replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;"));
  }

  /** An element that holds other elements. */
  public static String element(String name, String... children) {
    return "<" + name + ">" + String.join("", children) + "</" + name + ">\n";
  }

  /**
   * An element that takes the place of its namesake in an earlier file, and is not merged with it.
   */
  public static String replacing(String name, String... children) {
    return "<" + name + " replace=\"1\">" + String.join("", children) + "</" + name + ">\n";
  }

  /** The name, if it can be the name of an element. */
  public static String requireName(String what, String name) {
    if (!NAME.matcher(name).matches()) {
      throw new IllegalArgumentException(
          "The name of a %s takes letters, digits, '_' and '-', and starts with a letter or '_': '%s'"
              .formatted(what, name));
    }
    return name;
  }
}
