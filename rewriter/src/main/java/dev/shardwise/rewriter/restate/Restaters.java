package dev.shardwise.rewriter.restate;

import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.ColumnId;
import dev.shardwise.rewriter.bind.Reach;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.dialect.Server;
import dev.shardwise.rewriter.dialect.Setting;
import dev.shardwise.rewriter.distribute.Context;
import dev.shardwise.rewriter.distribute.Limits;
import dev.shardwise.rewriter.distribute.Sizes;
import dev.shardwise.rewriter.syntax.Clauses.Feature;
import dev.shardwise.rewriter.syntax.Tokens;
import dev.shardwise.rewriter.text.OwnNames;
import java.util.List;
import java.util.stream.IntStream;

/** The rules, and the statements that they are tried on. */
public final class Restaters {
  /** How much deeper one rule can nest subqueries. */
  private static final int LEVELS_ADDED = 12;

  private Restaters() {}

  /** A rule stands twice where it opens the way for itself, one level further in. */
  public static List<Restater> inOrder(Server server) {
    return List.of(
        new FactorOr(),
        new Decorrelate(server.aggregatesNothingToNull()),
        new FilterSubquery(),
        new FilterSubquery(),
        new MergeSubquery(),
        new LimitEarly(),
        new AggregateEarly(),
        new SpellPositions(),
        new WrapSetOperation());
  }

  /**
   * A local table, or a function such as {@code shardNum()}, makes the result depend on where a
   * SELECT runs.
   */
  public static boolean mayTry(Context context) {
    Sizes sizes = new Sizes(context);
    return context.sharded().stream().anyMatch(sizes::isLarge)
        && context.text().tokens().depth() + LEVELS_ADDED
            <= context.settings().limit(Setting.MAX_SUBQUERY_DEPTH)
        && new Limits(context).leaveRoom()
        // The server might no longer push a filter down to a table that a rule has moved.
        && !context.server().demandsIndex()
        && !usesOurNames(context.text().tokens())
        && context.selects().stream().allMatch(Restaters::meansTheSameAnywhere);
  }

  private static boolean usesOurNames(Tokens tokens) {
    return IntStream.range(0, tokens.size())
        .anyMatch(at -> tokens.kind(at).isName() && OwnNames.includes(tokens.value(at)));
  }

  private static boolean meansTheSameAnywhere(BoundSelect select) {
    return !select.readsNodeState()
        && !select.query().reach().has(Reach.Fact.RECURSION)
        && !select.has(Feature.RECURSIVE)
        && select.references().stream()
            .noneMatch(name -> name.referent() instanceof ColumnId column && column.isVirtual())
        && Context.relationsOf(select)
            .noneMatch(
                read -> read instanceof Relation.Plain plain && !plain.distributed().isEmpty());
  }
}
