package dev.shardwise.lint.liquibase;

import dev.shardwise.lint.text.InputException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The attributes of an entry, with their placeholders filled. */
record Attributes(Entry entry, PropertyScope scope) {
  private static final String DBMS = "clickhouse";

  Optional<String> text(String name) {
    return entry.attribute(name).map(value -> scope.expand(value, entry.place()));
  }

  String required(String name) {
    return text(name).orElseThrow(() -> wrong("has no " + name));
  }

  boolean flag(String name, boolean otherwise) {
    return text(name).map(value -> value.matches("(?i)true|yes|on|1")).orElse(otherwise);
  }

  int number(String name, int otherwise) {
    try {
      return text(name).map(Integer::parseInt).orElse(otherwise);
    } catch (NumberFormatException e) {
      throw wrong("has a " + name + " that is not a number");
    }
  }

  InputException wrong(String what) {
    return new InputException(entry.place() + ": " + entry.name() + " " + what);
  }

  /** Whether an update of ClickHouse that is given no context or label takes it. */
  boolean applies() {
    boolean needsContext =
        text("contextFilter").or(() -> text("context")).orElse("").matches("\"?\\s*@[^\\s,]+\\s*");
    return !flag("ignore", false) && !needsContext && isForClickHouse();
  }

  private boolean isForClickHouse() {
    List<String> dbms =
        Stream.of(text("dbms").orElse("").toLowerCase(Locale.ROOT).split(","))
            .map(String::strip)
            .filter(name -> !name.isEmpty())
            .toList();
    if (dbms.contains("all")) {
      return true;
    }
    return !dbms.contains("none")
        && !dbms.contains("!" + DBMS)
        && (dbms.contains(DBMS) || dbms.stream().allMatch(name -> name.startsWith("!")));
  }
}
