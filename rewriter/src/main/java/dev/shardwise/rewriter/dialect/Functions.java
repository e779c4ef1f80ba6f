package dev.shardwise.rewriter.dialect;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * What is known about the server's functions. The lists name what is safe, so a user-defined or
 * newer function is never taken on trust. {@code FunctionListsIT} holds them against the server.
 */
public final class Functions {
  private static final Set<String> DETERMINISTIC = list("deterministic-functions.txt");
  private static final Set<String> AGGREGATES = list("aggregate-functions.txt");
  private static final List<String> COMBINATORS =
      List.of(
          "if",
          "array",
          "map",
          "simplestate",
          "state",
          "merge",
          "foreach",
          "distinct",
          "ordefault",
          "ornull",
          "resample",
          "argmin",
          "argmax");

  private static final Pattern CLOCK =
      Pattern.compile("now|now64|today|yesterday|curdate|current_?(date|timestamp)");

  /** One value for a whole statement, which does not tell the nodes apart. */
  private static final Pattern OF_SESSION =
      Pattern.compile("(current_?)?(database|user)|version|(server)?timezone|getsetting");

  private static final Set<String> NEVER_CONSTANT = Set.of("materialize", "identity", "ignore");

  private static final Pattern LOOKUP = Pattern.compile("dict(get.*|has|isin)|joinget.*");

  /** Not deterministic, but a row's value does not depend on the rows read with it. */
  private static final Pattern ROW_BY_ROW =
      Pattern.compile(CLOCK.pattern() + "|current_?database|arrayjoin|" + LOOKUP.pattern());

  private static final Pattern OF_A_BAG =
      Pattern.compile("(count|sum|avg|min|max|uniq(exact)?)(distinct|if|ornull|ordefault)*");

  private static final Pattern OF_DATABASE = Pattern.compile("current_?database|dict.*|joinget.*");

  private static final Pattern RANDOM =
      Pattern.compile("rand.*|generate(uuid|ulid|snowflake).*|.*shuffle|arrayrandomsample");

  private Functions() {}

  /** Whether it gives one value for each row, and the same for the same arguments on every node. */
  public static boolean isDeterministic(String name) {
    return DETERMINISTIC.contains(lower(name));
  }

  /** Whether it is no aggregate, and does not care how the rows are split among nodes. */
  public static boolean isRowByRow(String name) {
    return isDeterministic(name) || isRandom(name) || ROW_BY_ROW.matcher(lower(name)).matches();
  }

  /** Whether the analyzer takes it for a constant if its arguments are. */
  public static boolean keepsConstant(String name) {
    return readsClock(name)
        || OF_SESSION.matcher(lower(name)).matches()
        || (isDeterministic(name) && !NEVER_CONSTANT.contains(lower(name)));
  }

  /** Whether it gives the time at which the statement began. */
  public static boolean readsClock(String name) {
    return CLOCK.matcher(lower(name)).matches();
  }

  /** Whether it reads the dictionary or Join table that its first argument names. */
  public static boolean looksUp(String name) {
    return LOOKUP.matcher(lower(name)).matches();
  }

  /** Whether an aggregate is known to give the same value for its rows in any order. */
  public static boolean ignoresOrder(String name) {
    return OF_A_BAG.matcher(lower(name)).matches();
  }

  public static boolean isRandom(String name) {
    return !isDeterministic(name) && RANDOM.matcher(lower(name)).matches();
  }

  /** Whether it means the same in a query that another node runs in another database. */
  public static boolean isSameOnAnyNode(String name) {
    return isAggregate(name) || (isRowByRow(name) && !OF_DATABASE.matcher(lower(name)).matches());
  }

  public static boolean isAggregate(String name) {
    String stem = lower(name);
    while (!AGGREGATES.contains(stem) && !DETERMINISTIC.contains(stem)) {
      String whole = stem;
      String combinator = COMBINATORS.stream().filter(whole::endsWith).findFirst().orElse(null);
      if (combinator == null) {
        return false;
      }
      stem = whole.substring(0, whole.length() - combinator.length());
    }
    return AGGREGATES.contains(stem);
  }

  private static String lower(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  private static Set<String> list(String resource) {
    try (InputStream in = Objects.requireNonNull(Functions.class.getResourceAsStream(resource))) {
      return Arrays.stream(new String(in.readAllBytes(), StandardCharsets.UTF_8).split("\\s+", -1))
          .collect(Collectors.toUnmodifiableSet());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
