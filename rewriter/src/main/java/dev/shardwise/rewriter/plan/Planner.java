package dev.shardwise.rewriter.plan;

import dev.shardwise.rewriter.Cost;
import dev.shardwise.rewriter.Decision;
import dev.shardwise.rewriter.Edit;
import dev.shardwise.rewriter.Options;
import dev.shardwise.rewriter.Plan;
import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Session;
import dev.shardwise.rewriter.SqlText;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.rewriter.catalog.Catalog;
import dev.shardwise.rewriter.syntax.Tokens;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The way into the planner. */
public final class Planner {
  private Planner() {}

  public static Plan untouched(String sql) {
    return new Unchanged(sql, List.of());
  }

  public static Plan tooLong(String sql, int limit) {
    return unparsed(sql, "The statement is longer than " + limit + " characters.");
  }

  public static Plan plan(
      Tokens tokens, Catalog catalog, Session session, Options options, Set<Safeguard> without) {
    return unparsed(tokens.sql(), "The planner reads no statement yet.");
  }

  private static Plan unparsed(String sql, String reason) {
    return new Unchanged(
        sql,
        List.of(
            new Decision(
                0,
                0,
                "statement",
                Strategy.KEEP,
                Rule.UNPARSED,
                reason,
                false,
                Cost.ZERO,
                Cost.ZERO,
                0,
                List.of())));
  }

  private record Unchanged(String sql, List<Decision> decisions) implements Plan {
    @Override
    public List<Edit> edits() {
      return List.of();
    }

    @Override
    public List<Integer> parameters() {
      return List.of();
    }

    @Override
    public Optional<Plan> reuseFor(SqlText sameShape) {
      return Optional.empty();
    }
  }
}
