package dev.shardwise.it.planner;

import dev.shardwise.it.Resources;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One record of a file under {@code scenarios/}: steps, on new tables and through a new driver. See
 * {@code docs/testing.md} for the form.
 *
 * @param parameters for the URL
 */
record Scenario(String name, List<String> parameters, List<Step> steps) {
  private static final Pattern HEAD =
      Pattern.compile(
          "(?<action>check in order|check|run on each node|run|unsafe|refused|fails|every node|node \\d|initiator|one-node copy|everywhere|placed by)"
              + "(?: (?<test>with|without|sending|saying))?(?: (?<subject>[^,]+))?(?:, (?<remark>unchanged|unless read-only|in doubt))?");

  /** The test, its subject and the remark are empty where the step has none. */
  record Step(String action, String test, String subject, String remark, String sql) {}

  static List<Scenario> read(String file) {
    return Resources.records("scenarios/" + file).stream().map(Scenario::parse).toList();
  }

  private static Scenario parse(String record) {
    String[] parts = record.split("(?m)^-- ", -1);
    List<String> head = parts[0].lines().toList();
    List<String> parameters = new ArrayList<>();
    for (String line : head.subList(1, head.size())) {
      String[] field = line.split(": ", 2);
      if (field[0].equals("settings")) {
        Stream.of(field[1].split(" "))
            .forEach(each -> parameters.add("clickhouse_setting_" + each));
      } else {
        parameters.add(field[1]);
      }
    }
    return new Scenario(
        head.get(0), parameters, Stream.of(parts).skip(1).map(Scenario::step).toList());
  }

  private static Step step(String text) {
    String[] halves = text.split("\\R", 2);
    Matcher head = HEAD.matcher(halves[0]);
    if (!head.matches()) {
      throw new IllegalArgumentException("Not a step: -- " + halves[0]);
    }
    UnaryOperator<String> part = group -> Objects.requireNonNullElse(head.group(group), "");
    return new Step(
        part.apply("action"),
        part.apply("test"),
        part.apply("subject"),
        part.apply("remark"),
        halves[1].strip());
  }

  boolean mentions(String table) {
    Pattern word = Pattern.compile("\\b" + table + "(_l)?\\b");
    return steps.stream().anyMatch(step -> word.matcher(step.sql()).find());
  }

  @Override
  public String toString() {
    return name;
  }
}
