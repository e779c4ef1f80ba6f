package dev.shardwise.rewriter.catalog;

import dev.shardwise.rewriter.syntax.Outline;
import dev.shardwise.rewriter.text.Tokens;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Reads {@code SOURCE(CLICKHOUSE(...))} in the definition of a dictionary. */
final class DictionarySource {
  private static final Pattern OWN_NODE = Pattern.compile("(?i)localhost|127\\.[\\d.]+|::1|");

  private DictionarySource() {}

  /** The tables that each node loads it from; none if the source is not the node itself. */
  static List<TableName> tables(String definition, String ownDatabase) {
    Map<String, String> source = parameters(Tokens.of(definition));
    if (!OWN_NODE.matcher(source.getOrDefault("HOST", "")).matches()) {
      return List.of();
    }
    String database = source.getOrDefault("DB", ownDatabase);
    String table = source.get("TABLE");
    if (table != null) {
      return List.of(new TableName(database, table));
    }
    return Outline.of(source.getOrDefault("QUERY", "")).map(Outline::tables).stream()
        .flatMap(List::stream)
        .map(name -> name.split("\\.", 2))
        .map(name -> new TableName(name.length == 2 ? name[0] : database, name[name.length - 1]))
        .distinct()
        .toList();
  }

  private static Map<String, String> parameters(Tokens tokens) {
    Map<String, String> parameters = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (int at = 0; at < tokens.size(); at = tokens.closer(at) + 1) {
      if (tokens.is(at, "SOURCE") && tokens.is(at + 2, "CLICKHOUSE") && tokens.is(at + 3, "(")) {
        int key = at + 4;
        while (key + 1 < tokens.closer(at + 3)) {
          boolean computed = tokens.is(key + 2, "(");
          if (!computed) {
            parameters.put(tokens.value(key), tokens.value(key + 1));
          }
          key = computed ? tokens.closer(key + 2) + 1 : key + 2;
        }
      }
    }
    return parameters;
  }
}
