package dev.shardwise.rewriter.plan;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.rewriter.edit.Change;
import dev.shardwise.rewriter.scope.Block;
import dev.shardwise.rewriter.scope.BoundQuery;
import dev.shardwise.rewriter.scope.Input;
import dev.shardwise.rewriter.scope.Relation;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The old analyzer sends subqueries and CTEs as text, to shards that have another current database.
 * So the tables in them must be named with theirs.
 */
final class SentAsText {
  private final Set<BoundQuery> seen = new HashSet<>();
  private final List<Change> changes = new ArrayList<>();

  private SentAsText() {}

  /** The changes for a right side that goes to the shards, whole or in its definition. */
  static List<Change> changes(Context context, Relation sent) {
    SentAsText walk = new SentAsText();
    if (!context.server.newAnalyzer()) {
      walk.visit(sent);
    }
    return walk.changes;
  }

  /** The same, for a right side that needs no other change. */
  static List<Choice> choices(Context context, Site site, Relation sent) {
    return choices(site, changes(context, sent));
  }

  /**
   * The server adds the database to a joined table itself, but reliably only if it has an alias.
   */
  static List<Choice> choices(Context context, Site site, Input joined) {
    boolean staysBare = !context.server.newAnalyzer() && joined.source().alias() == null;
    return choices(site, staysBare ? Naming.withDatabase(joined) : List.of());
  }

  private static List<Choice> choices(Site site, List<Change> changes) {
    String reason =
        "The old analyzer sends this as text, and the shards have another current database.";
    return changes.isEmpty()
        ? List.of()
        : List.of(Choice.of(site, Strategy.KEEP, Rule.INITIATOR_ONLY_TABLE, reason, changes));
  }

  private void visit(Relation relation) {
    if (relation instanceof Relation.Derived derived) {
      visit(derived.query());
    }
  }

  private void visit(BoundQuery query) {
    for (Block block : seen.add(query) ? query.blocks() : List.<Block>of()) {
      for (Input input : block.inputs()) {
        changes.addAll(Naming.withDatabase(input));
        visit(input.relation());
      }
      block.memberships().forEach(in -> visit(in.right()));
      block.scalars().forEach(this::visit);
    }
  }
}
