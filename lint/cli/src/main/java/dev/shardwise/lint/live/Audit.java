package dev.shardwise.lint.live;

import dev.shardwise.lint.fix.Planning;
import dev.shardwise.rewriter.Decision;
import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Session;
import dev.shardwise.rewriter.Severity;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.rewriter.text.Tokens;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What the planner finds in the queries that have run.
 *
 * @param rewritten the runs whose text Shardwise wrote, which are not planned again
 * @param ranked the shapes that have a finding, the most pressing first
 */
public record Audit(long queries, int shapes, long rewritten, List<Entry> ranked) {
  private static final Set<Rule> NOT_JUDGED =
      EnumSet.of(Rule.UNPARSED, Rule.UNKNOWN_TABLE, Rule.BAD_HINT);

  /** What a shape does to its users, from worst to least. */
  public enum Harm {
    POSSIBLY_WRONG,
    WASTEFUL,
    ALWAYS_FAILS,
    NOT_CHECKED
  }

  /** How much speaks for wrong rows, from most to least. */
  private enum Evidence {
    WRONG_FORM,
    DOUBT,
    /** A definition returns no rows. Those of the queries over it are judged by themselves. */
    STORED,
    NONE
  }

  /**
   * One shape.
   *
   * @param wastedPartials over all its finished runs, by the planner's costs
   */
  public record Entry(
      LoggedShape logged, Harm harm, long wastedPartials, List<Decision> findings) {}

  public static Audit of(
      List<LoggedShape> shapes, Planning planning, Set<Rule> hidden, Progress progress) {
    List<Entry> entries = new ArrayList<>();
    int done = 0;
    for (LoggedShape shape : shapes) {
      progress.at(done++, shapes.size(), "shapes planned");
      if (shape.isRewrite()) {
        continue;
      }
      List<Decision> findings =
          planning.withoutRecasting().in(shape.session()).plan(shape.sample()).decisions().stream()
              .filter(d -> d.rule().severity() != Severity.NONE && !hidden.contains(d.rule()))
              .filter(d -> !isColocatedByTheServer(d, shape.session()))
              .toList();
      if (!findings.isEmpty()) {
        entries.add(
            new Entry(shape, harm(shape, findings), wastedPartials(shape, findings), findings));
      }
    }
    entries.sort(
        Comparator.comparing(Entry::harm)
            .thenComparing(Audit::weight)
            .thenComparingLong(entry -> -entry.wastedPartials)
            .thenComparingLong(entry -> -entry.logged.bytes())
            .thenComparing(entry -> entry.logged.shape()));
    return new Audit(
        runs(shapes.stream()),
        shapes.size(),
        runs(shapes.stream().filter(LoggedShape::isRewrite)),
        entries);
  }

  private static long runs(Stream<LoggedShape> shapes) {
    return shapes.mapToLong(shape -> shape.finished() + shape.failed()).sum();
  }

  /** A CREATE does not run the query that it stores. */
  private static long wastedPartials(LoggedShape shape, List<Decision> findings) {
    boolean creates = Tokens.of(shape.shape()).is(0, "CREATE");
    return shape.finished()
        * findings.stream()
            .filter(finding -> !creates || finding.rule() != Rule.STORED_DISTRIBUTED_SUBQUERY)
            .mapToLong(Audit::wastedPartials)
            .sum();
  }

  private static long wastedPartials(Decision decision) {
    return Math.max(
        0, decision.before().at(decision.shards()) - decision.after().at(decision.shards()));
  }

  private static Harm harm(LoggedShape shape, List<Decision> findings) {
    if (findings.stream().allMatch(decision -> NOT_JUDGED.contains(decision.rule()))) {
      return Harm.NOT_CHECKED;
    }
    if (shape.finished() == 0) {
      return Harm.ALWAYS_FAILS;
    }
    return evidence(findings, shape.session()) == Evidence.NONE
        ? Harm.WASTEFUL
        : Harm.POSSIBLY_WRONG;
  }

  private static Evidence weight(Entry entry) {
    return entry.harm == Harm.POSSIBLY_WRONG
        ? evidence(entry.findings, entry.logged.session())
        : Evidence.NONE;
  }

  private static Evidence evidence(List<Decision> findings, Session session) {
    return findings.stream()
        .map(finding -> evidence(finding, session))
        .min(Comparator.naturalOrder())
        .orElse(Evidence.NONE);
  }

  /** A rule is about rows unless it is known not to be. */
  private static Evidence evidence(Decision finding, Session session) {
    Rule rule = finding.rule();
    if (rule == Rule.DOUBLE_DISTRIBUTED) {
      // Such a query finishes only when a server setting forces one form on it.
      return isMadeLocal(session) || finding.strategy() == Strategy.GATHER
          ? Evidence.WRONG_FORM
          : Evidence.NONE;
    }
    if (rule.optional() || rule == Rule.HIDDEN_FAN_OUT || NOT_JUDGED.contains(rule)) {
      return Evidence.NONE;
    }
    if (rule == Rule.STORED_DISTRIBUTED_SUBQUERY) {
      return Evidence.STORED;
    }
    return rule.severity() == Severity.ERROR ? Evidence.WRONG_FORM : Evidence.DOUBT;
  }

  /** The server has run it just as Shardwise would. */
  private static boolean isColocatedByTheServer(Decision decision, Session session) {
    return decision.rule() == Rule.DOUBLE_DISTRIBUTED
        && decision.strategy() == Strategy.COLOCATE
        && isMadeLocal(session);
  }

  private static boolean isMadeLocal(Session session) {
    return "local".equals(session.settings().get(QueryLog.PRODUCT_MODE));
  }
}
