package dev.shardwise.rewriter.check;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.rewriter.bind.Input;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Choice;
import dev.shardwise.rewriter.rel.Choice.Option;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.Finding;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Site;
import dev.shardwise.rewriter.rel.Subplan;
import dev.shardwise.rewriter.spelling.EditForm;
import java.util.HashMap;
import java.util.Map;

/**
 * The old analyzer sends subqueries and CTEs as text, to shards that have another current database.
 * So the tables in them must be named with theirs.
 */
final class SentAsText {
  private final Map<Input, Finding> qualified = new HashMap<>();

  private SentAsText() {}

  /** The tables that need their database, each with the finding that asks for it. */
  static Map<Input, Finding> qualified(Context context, Subplan root) {
    SentAsText walk = new SentAsText();
    if (context.server().sendsSubqueriesAsText()) {
      root.allBlocks().stream().filter(Block::isOwnText).forEach(walk::visit);
    }
    return walk.qualified;
  }

  private void visit(Block plan) {
    for (int position = 1; plan.runsOnShards() && position < plan.tables().size(); position++) {
      Rel.Join join = plan.joins().get(position - 1);
      Rel.Source side = plan.source(position);
      boolean onInitiator =
          side instanceof Rel.Derived rows && rows.subplan().runner() == Subplan.Runner.INITIATOR;
      boolean authors = !join.choice().edits() && (onInitiator || join.isGlobalAsWritten());
      if (!authors && !join.choice().findings().isEmpty()) {
        Finding owner = owner(join.site(), join.choice());
        visit(side, owner);
        // The server adds the database to a joined table itself, but reliably only if it has an
        // alias.
        if (plan.access(position) == Block.Access.IN_PLACE
            && EditForm.input(side).source().alias() == null
            && !side.isShardedTable()) {
          note(side, owner);
        }
      }
    }
    for (Expression.Subquery in : plan.ins()) {
      boolean pushed = in.choice().has(Option.PUSHED_DOWN) && !in.isGlobal();
      if ((pushed || (plan.runsOnShards() && !in.ref().isGlobalAsWritten()))
          && !in.choice().findings().isEmpty()
          && in.ref().isWrittenIn(plan)) {
        visit(in.source(), owner(in.site(), in.choice()));
      }
    }
  }

  /** An IN or JOIN that is edited anyway needs no finding of its own for this. */
  private static Finding owner(Site site, Choice choice) {
    Finding first = choice.findings().get(0);
    return first.effect() == Finding.Effect.EDIT
        ? first
        : Finding.edit(site, Strategy.KEEP, Rule.INITIATOR_ONLY_TABLE, Phrase.SENT_AS_TEXT.of());
  }

  private void visit(Rel.Source source, Finding owner) {
    Subplan.blocksIn(source).stream()
        .filter(Block::isOwnText)
        .forEach(block -> block.sources().forEach(table -> note(table, owner)));
  }

  private void note(Rel.Source source, Finding owner) {
    if (source.subject().isBareTable()) {
      qualified.putIfAbsent(EditForm.input(source), owner);
    }
  }
}
