package dev.shardwise.testkit;

import java.lang.management.ManagementFactory;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Values for Flyway's placeholders. Like Flyway, it fills them in strings and comments too. */
final class Placeholders {
  static final Placeholders NONE = new Placeholders(Map.of());

  // Flyway reads $$ as one thing, so $${a} holds no placeholder and $$${a} does.
  private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\$|\\$\\{([^}]*+)(\\})?");
  // The start of the JVM, so that two test classes still describe the same cluster.
  private static final String TIMESTAMP =
      Instant.ofEpochMilli(ManagementFactory.getRuntimeMXBean().getStartTime())
          .atZone(ZoneId.systemDefault())
          .format(DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss"));

  private final Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  private Placeholders(Map<String, String> values) {
    this.values.putAll(values);
  }

  Placeholders with(String name, String value) {
    Placeholders more = new Placeholders(values);
    more.values.put(name, value);
    return more;
  }

  Placeholders withFlywaysOwn(String database, String fileName) {
    Placeholders all =
        new Placeholders(
            Map.of(
                "flyway:defaultSchema", database,
                "flyway:database", database,
                "flyway:user", "default",
                "flyway:timestamp", TIMESTAMP,
                "flyway:filename", fileName,
                "flyway:workingDirectory", System.getProperty("user.dir"),
                "flyway:table", "flyway_schema_history"));
    all.values.putAll(values);
    return all;
  }

  String fill(String path, String text) {
    return PLACEHOLDER
        .matcher(text)
        .replaceAll(found -> Matcher.quoteReplacement(value(found, path, text)));
  }

  private String value(MatchResult found, String path, String text) {
    String name = found.group(1);
    if (name == null) {
      return found.group();
    }
    boolean closed = found.group(2) != null;
    String value = closed ? values.get(name) : null;
    if (value == null) {
      long line = text.substring(0, found.start() + 1).lines().count();
      throw new ClusterException(
          "%s, line %d: %s"
              .formatted(path, line, closed ? noValue(name) : "A placeholder has no closing }."));
    }
    return value;
  }

  private static String noValue(String name) {
    return "The placeholder ${%s} has no value. Give it one with withPlaceholder(\"%s\", ...)."
        .formatted(name, name);
  }
}
