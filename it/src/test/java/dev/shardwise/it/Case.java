package dev.shardwise.it;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One case of a case file:
 *
 * <pre>
 * == name
 * plan: colocate | broadcast | gather | mixed | keep
 * partials: the most partial queries that it may cost
 * why: optional
 * reason: strategy rule-id: a part of the reason (a line for each decision, in order)
 * -- query
 * the SQL that the application sends
 * -- example
 * one rewrite that is right; without this part, the query itself
 * </pre>
 */
public record Case(
    String name,
    String plan,
    int partials,
    String why,
    List<String> reasons,
    String query,
    String example) {
  private static final Pattern FORM =
      Pattern.compile(
          "(?<name>\\S+)\\Rplan: (?<plan>colocate|shuffle|broadcast|gather|mixed|keep)\\R"
              + "partials: (?<partials>\\d+)\\R(?:why: (?<why>.*?)\\R)?"
              + "(?<reasons>(?:reason: [^\\r\\n]*\\R)*)"
              + "-- query\\R(?<query>.*?)(?:\\R-- example\\R(?<example>.*))?",
          Pattern.DOTALL);

  /** The cases in a resource, named from the root of the class path. */
  public static List<Case> read(String resource) {
    return Resources.records(resource).stream().map(Case::parse).toList();
  }

  private static Case parse(String block) {
    Matcher parts = FORM.matcher(block.strip());
    if (!parts.matches()) {
      throw new IllegalArgumentException("Not a case: == " + block);
    }
    String query = parts.group("query").strip();
    return new Case(
        parts.group("name"),
        parts.group("plan"),
        Integer.parseInt(parts.group("partials")),
        parts.group("why") == null ? "" : parts.group("why"),
        parts.group("reasons").lines().map(line -> line.substring("reason: ".length())).toList(),
        query,
        parts.group("example") == null ? query : parts.group("example").strip());
  }

  @Override
  public String toString() {
    return name;
  }
}
