package dev.shardwise.lint.live;

import dev.shardwise.lint.fix.Planning;
import dev.shardwise.rewriter.KeyMatch;
import dev.shardwise.rewriter.Options;
import dev.shardwise.rewriter.Session;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.rewriter.catalog.Catalog;
import dev.shardwise.rewriter.text.Quoting;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Asks the planner itself whether two tables are placed alike, so that no report disagrees with it.
 */
public final class JoinProbe {
  private JoinProbe() {}

  /** By their keys alone, wherever their rows lie. */
  public static boolean keysAgree(Catalog catalog, KeyMatch match) {
    String condition =
        IntStream.range(0, match.leftColumns().size())
            .mapToObj(
                at ->
                    "l.%s = r.%s"
                        .formatted(
                            Quoting.name(match.leftColumns().get(at)),
                            Quoting.name(match.rightColumns().get(at))))
            .collect(Collectors.joining(" AND "));
    String join =
        "SELECT count() FROM %s AS l JOIN %s AS r ON %s"
            .formatted(match.left().sql(), match.right().sql(), condition);
    Options trusting = Options.DEFAULTS.withoutOptimisations().withColocate(Options.Colocate.TRUST);
    return new Planning(catalog, Session.in(match.left().database()), trusting)
        .plan(join).decisions().stream().anyMatch(d -> d.strategy() == Strategy.COLOCATE);
  }
}
