package dev.shardwise.rewriter.distribute;

import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.ColumnId;
import dev.shardwise.rewriter.bind.Input;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.bind.Scalar;
import dev.shardwise.rewriter.bind.Scalar.Nature;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.relation.Chain;
import dev.shardwise.rewriter.relation.Envelope;
import dev.shardwise.rewriter.relation.Exchange;
import dev.shardwise.rewriter.relation.Node;
import dev.shardwise.rewriter.relation.Pipeline;
import dev.shardwise.rewriter.relation.QueryPlan;
import dev.shardwise.rewriter.relation.Side;
import dev.shardwise.rewriter.relation.Slot;
import dev.shardwise.rewriter.syntax.Join;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Makes a sharded table of a subquery, CTE or view that comes first: {@code cluster(name,
 * view(...))} over the local tables. The server sends that text as it is, so the initiator can
 * supply nothing inside it.
 */
record SubqueryOnShards(OnShards run) {
  /** Each CTE inside is written out where it is read. */
  private static final int MOST_SELECTS = 64;

  Verdict<Side, Reason> first() {
    Input input = run.chain().first();
    Shards.Sight sight = run.shards().sight(input.relation());
    Reason refused = Phrase.NOT_SENT_AS_VIEW.of(input.relation().label());
    if (sight.doubtful() != null || sight.absent() != null || hasTwoArrayJoins()) {
      return Verdict.no(refused);
    }
    return run.localReading()
        .of(run.select(), input)
        .then(
            side ->
                selectsIn(side.rows(), MOST_SELECTS) <= MOST_SELECTS && mayCallCluster(side)
                    ? Verdict.yes(side)
                    : Verdict.no(refused))
        .then(
            side ->
                run.planning()
                    .colocation()
                    .prove(side.distribution(), side.distribution(), Slot::equals)
                    .map(
                        proof ->
                            side.in(
                                Envelope.PLAIN.keeping(columnsRead(input)).onEachShard(proof))));
  }

  /** The server gives the arrays inside view() the same made-up names as those around it. */
  private boolean hasTwoArrayJoins() {
    return run.context().selectsWithArrayJoin() > 1;
  }

  private boolean mayCallCluster(Side side) {
    return side.distribution().isKnown()
        && run.context()
            .catalog()
            .mayCallCluster(side.distribution().keys().get(0).sharding().engine().cluster());
  }

  /** The server would compute every column of a view(). Empty for all. */
  private List<String> columnsRead(Input input) {
    return run.select().stars().isEmpty()
        ? run.select().columnsRead(input).stream().map(ColumnId::name).toList()
        : List.of();
  }

  /** More than {@code most} if there are more, or if one cannot be sent as text. */
  private static int selectsIn(Node node, int most) {
    if (node instanceof Node.Scan scan) {
      return scan.local() != null || scan.table() instanceof Relation.Plain ? 0 : most + 1;
    }
    if (node instanceof Node.ViewScan view) {
      return view.opened() ? selectsIn(view.definition(), most) : most + 1;
    }
    int count = 0;
    for (Pipeline plan : ((QueryPlan) node).branches()) {
      count += standsAlone(plan) ? 1 : most + 1;
      for (Node read : plan.reads()) {
        count += count > most ? 0 : selectsIn(read, most - count);
      }
    }
    return count;
  }

  private static boolean standsAlone(Pipeline plan) {
    BoundSelect select = plan.select();
    Chain chain = plan.chain();
    return chain != null
        && select.subqueries().isEmpty()
        && !select.hasTiedName()
        // Only the initiator resolves a position.
        && select.keys().numbers().isEmpty()
        && hasKeyForEachComma(chain)
        && select.with().stream().allMatch(item -> item.value() == null && item.isUsed())
        && plan.joins().stream()
            .noneMatch(
                join -> join.right().exchange() == Exchange.BROADCAST || join.step().isGlobal())
        && plan.semiJoins().stream().noneMatch(in -> in.isGlobal() || in.in().isExists())
        && Context.relationsOf(select)
            .noneMatch(
                read ->
                    read instanceof Relation.Cte cte
                        && (!cte.definition().isPlain() || cte.definition().isUsedUnseen()))
        && select.scalars().stream().allMatch(SubqueryOnShards::isSameOnAnyNode);
  }

  /** Inside view(), the shards take a comma for a cross product, so it is written as a JOIN. */
  private static boolean hasKeyForEachComma(Chain chain) {
    return IntStream.range(0, chain.steps().size())
        .noneMatch(
            index ->
                chain.steps().get(index).kind() == Join.Kind.CROSS
                    && chain.conditionsForOn(index).isEmpty());
  }

  /** Each shard has a clock, a current database and SQL functions of its own. */
  private static boolean isSameOnAnyNode(Scalar part) {
    return !(part instanceof Scalar.Application)
        && !(part instanceof Scalar.Alias alias && alias.item() != null)
        && !(part instanceof Scalar.Call call
            && (call.nature() == Nature.ROW_BY_ROW || call.nature() == Nature.UNKNOWN));
  }
}
