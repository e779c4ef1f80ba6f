package dev.shardwise.lint.advice;

import dev.shardwise.lint.fix.Planning;
import dev.shardwise.lint.live.LoggedShape;
import dev.shardwise.lint.source.Query;
import dev.shardwise.lint.source.Variant;
import dev.shardwise.rewriter.Session;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalDouble;

/**
 * One shape of statement, and how much it is used.
 *
 * @param sql it may hold the user's literals, so it is never printed
 * @param label its place in the source, or its text without literals
 * @param loggedMillis the mean of its finished runs, if a log has any
 * @param isRewrite whether the text shows that the driver wrote it
 */
public record Use(
    String sql,
    String label,
    Session session,
    long runs,
    OptionalDouble loggedMillis,
    OptionalDouble loggedBytes,
    boolean isRewrite) {
  /**
   * Planning takes time by the length of a text, so the shapes of a log may have so many
   * characters.
   */
  private static final int MOST_CHARACTERS = 500_000;

  /** Those that took the most time, as far as there is room. */
  public static List<Use> ofSlowest(List<LoggedShape> shapes) {
    List<Use> uses = new ArrayList<>();
    int room = MOST_CHARACTERS;
    for (LoggedShape shape :
        shapes.stream().sorted(Comparator.comparingLong(one -> -one.millis())).toList()) {
      if (shape.shape().length() <= room) {
        room -= shape.shape().length();
        uses.add(of(shape));
      }
    }
    return uses;
  }

  private static Use of(LoggedShape shape) {
    return new Use(
        shape.sample(),
        shape.shape(),
        shape.session(),
        shape.finished() + shape.failed(),
        shape.finished() == 0
            ? OptionalDouble.empty()
            : OptionalDouble.of((double) shape.finishedMillis() / shape.finished()),
        shape.finished() == 0
            ? OptionalDouble.empty()
            : OptionalDouble.of((double) shape.bytes() / shape.finished()),
        shape.isRewrite());
  }

  /**
   * The price of all runs under a plan. The log knows what the plan that ran took on this cluster,
   * so the model gives only the change.
   */
  Price total(Price plan, Price ran) {
    double bytes = loggedBytes.orElse(ran.bytes());
    return new Price(
        runs * loggedMillis.orElse(ran.millis()) * plan.millis() / ran.millis(),
        runs
            * (plan.bytes() < ran.bytes()
                ? bytes * plan.bytes() / ran.bytes()
                : bytes + plan.bytes() - ran.bytes()),
        plan.safe());
  }

  /** Each counts as run once, by the first of its texts that is a query. */
  public static List<Use> of(List<Query> queries, Planning planning) {
    return queries.parallelStream()
        .flatMap(
            query -> {
              Planning own = planning.in(query.session(planning.session()));
              List<Variant> variants = query.samples().variants();
              return variants.stream()
                  .filter(
                      variant -> variants.size() == 1 || own.estimate(variant.sql()).isPresent())
                  .limit(1)
                  .map(
                      variant ->
                          new Use(
                              variant.sql(),
                              query.place().toString(),
                              own.session(),
                              1,
                              OptionalDouble.empty(),
                              OptionalDouble.empty(),
                              false));
            })
        .toList();
  }
}
