package dev.shardwise.lint.live;

import dev.shardwise.lint.fix.Planning;
import dev.shardwise.rewriter.Decision;
import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Session;
import dev.shardwise.rewriter.Severity;
import dev.shardwise.rewriter.Strategy;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * What the planner finds in the queries that have run.
 *
 * @param ranked the shapes that have a finding, the most pressing first
 */
public record Audit(long queries, int shapes, List<Entry> ranked) {
  private static final Set<Rule> ABOUT_ROWS =
      EnumSet.of(
          Rule.UNSAFE_GLOBAL_JOIN,
          Rule.PER_SHARD_JOIN,
          Rule.LOCAL_JOIN_NOT_COLOCATED,
          Rule.NO_SAFE_PLAN,
          Rule.STORED_DISTRIBUTED_SUBQUERY,
          Rule.SERVER_HAZARD);
  private static final Set<Rule> NOT_JUDGED =
      EnumSet.of(Rule.UNPARSED, Rule.UNKNOWN_TABLE, Rule.BAD_HINT);

  /** What a shape does to its users, from worst to least. */
  public enum Harm {
    POSSIBLY_WRONG,
    WASTEFUL,
    ALWAYS_FAILS,
    NOT_CHECKED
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
      List<Decision> findings =
          planning.in(shape.session()).plan(shape.sample()).decisions().stream()
              .filter(d -> d.rule().severity() != Severity.NONE && !hidden.contains(d.rule()))
              .toList();
      if (!findings.isEmpty()) {
        long wasted = findings.stream().mapToLong(Audit::wastedPartials).sum() * shape.finished();
        entries.add(new Entry(shape, harm(shape, findings), wasted, findings));
      }
    }
    entries.sort(
        Comparator.comparing(Entry::harm)
            .thenComparingLong(entry -> -entry.wastedPartials)
            .thenComparingLong(entry -> -entry.logged.bytes())
            .thenComparing(entry -> entry.logged.shape()));
    return new Audit(
        shapes.stream().mapToLong(s -> s.finished() + s.failed()).sum(), shapes.size(), entries);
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
    return findings.stream().anyMatch(decision -> mayGiveWrongRows(decision, shape.session()))
        ? Harm.POSSIBLY_WRONG
        : Harm.WASTEFUL;
  }

  /** A double-distributed query finishes only when a server setting forces one form on it. */
  private static boolean mayGiveWrongRows(Decision decision, Session session) {
    if (decision.rule() != Rule.DOUBLE_DISTRIBUTED) {
      return ABOUT_ROWS.contains(decision.rule());
    }
    return "local".equals(session.settings().get(QueryLog.PRODUCT_MODE))
        ? decision.strategy() != Strategy.COLOCATE
        : decision.strategy() == Strategy.GATHER;
  }
}
