package dev.shardwise.testkit;

import java.util.Map;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A node's macros, and how the server fills them in. */
record Macros(Map<String, String> values) {
  private static final Pattern MACRO = Pattern.compile("\\{([^}]*+)\\}");
  private static final int MAX_DEPTH = 10;

  static Macros of(ClusterSpec spec, int node) {
    Map<String, String> values = new TreeMap<>();
    values.put("cluster", spec.name());
    values.put("shard", Integer.toString(spec.shardOf(node)));
    values.put("replica", "node" + node);
    values.putAll(spec.macros());
    return new Macros(values);
  }

  /** With a macro that the server knows by itself. One that is configured outranks it. */
  Macros withBuiltIn(String name, String value) {
    Map<String, String> more = new TreeMap<>(values);
    more.putIfAbsent(name, value);
    return new Macros(more);
  }

  String expand(String text) {
    String expanded = text;
    for (int depth = 0; MACRO.matcher(expanded).find(); depth++) {
      if (depth == MAX_DEPTH) {
        throw new ClusterException("The macros in " + text + " refer to one another without end.");
      }
      expanded = MACRO.matcher(expanded).replaceAll(this::replacement);
    }
    return expanded;
  }

  private String replacement(MatchResult macro) {
    String value = values.get(macro.group(1));
    if (value == null) {
      throw new ClusterException(
          "The nodes have no macro %s. Give the builder macro(\"%s\", ...)."
              .formatted(macro.group(), macro.group(1)));
    }
    return Matcher.quoteReplacement(value);
  }
}
