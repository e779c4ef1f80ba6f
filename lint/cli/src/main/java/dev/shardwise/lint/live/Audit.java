package dev.shardwise.lint.live;

import dev.shardwise.lint.fix.Planning;
import dev.shardwise.lint.schema.Definition;
import dev.shardwise.rewriter.Decision;
import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Session;
import dev.shardwise.rewriter.Severity;
import dev.shardwise.rewriter.Strategy;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What the planner finds in the queries that have run.
 *
 * @param rewritten the runs whose text Shardwise wrote, which are not planned again
 * @param ranked the shapes that have a finding, the most pressing first once they are {@link
 *     #counted}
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
   * @param traffic that of a finished run, if the logs of all nodes could be read
   */
  public record Entry(
      LoggedShape logged, Harm harm, List<Decision> findings, Optional<Traffic.Run> traffic) {
    /** Those that all its finished runs sent, by the runs that were counted. */
    Optional<Long> partials() {
      return traffic.map(run -> Math.round(run.partials() * logged.finished()));
    }

    /**
     * An estimate: the planner's count, and no larger a share of those sent than it finds wasted.
     */
    long wastedPartials() {
      // A CREATE does not run the query that it stores.
      boolean creates = Definition.mayBeIn(logged.shape());
      double before = 0;
      double wasted = 0;
      for (Decision finding : findings) {
        long written = finding.before().at(finding.shards());
        long needed = finding.after().at(finding.shards());
        if (written > needed && !(creates && finding.rule() == Rule.STORED_DISTRIBUTED_SUBQUERY)) {
          before += written;
          wasted += written - needed;
        }
      }
      double sent = Math.min(before, traffic.map(Traffic.Run::partials).orElse(before));
      return before == 0 ? 0 : Math.round(logged.finished() * sent * wasted / before);
    }
  }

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
        entries.add(new Entry(shape, harm(shape, findings), findings, Optional.empty()));
      }
    }
    return new Audit(
        runs(shapes.stream()),
        shapes.size(),
        runs(shapes.stream().filter(LoggedShape::isRewrite)),
        entries);
  }

  /**
   * With the partial queries that the logs show, and in order. What was not counted does not rank.
   */
  public Audit counted(Traffic traffic) {
    List<Entry> entries =
        ranked.stream()
            .map(one -> new Entry(one.logged, one.harm, one.findings, traffic.mean(one.logged)))
            .toList();

    Comparator<Entry> order =
        Comparator.comparing(Entry::harm)
            .thenComparing(Audit::weight)
            .thenComparingLong(entry -> entry.traffic.isPresent() ? -entry.wastedPartials() : 0)
            .thenComparingLong(entry -> -entry.logged.bytes())
            .thenComparing(entry -> entry.logged.shape());
    return new Audit(queries, shapes, rewritten, entries.stream().sorted(order).toList());
  }

  private static long runs(Stream<LoggedShape> shapes) {
    return shapes.mapToLong(shape -> shape.finished() + shape.failed()).sum();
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
