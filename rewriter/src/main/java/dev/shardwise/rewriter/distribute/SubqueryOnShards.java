package dev.shardwise.rewriter.distribute;

import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.bind.Scalar.Nature;
import dev.shardwise.rewriter.context.Result;
import dev.shardwise.rewriter.layout.Shards;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Choice;
import dev.shardwise.rewriter.rel.Choice.Option;
import dev.shardwise.rewriter.rel.Colocation;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Partitioning;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Wrappers;
import dev.shardwise.rewriter.spelling.EditForm;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Makes a sharded table of a subquery, CTE, view or shuffled table that comes first: {@code
 * cluster(name, view(...))} over the local tables. The server sends that text as it is, so the
 * initiator can supply nothing inside it.
 */
record SubqueryOnShards(OnShards run) {
  /** Each CTE inside is written out where it is read. */
  private static final int MOST_SELECTS = 64;

  /** If the shards would misread the user's text, they get the unparser's. */
  Result<Rel, Reason> first() {
    Block block = run.block();

    Result<Rel, Reason> written = first(block);
    return written.value().isPresent()
            || !(block.source(0) instanceof Rel.Derived derived)
            || derived.subplan().isUnparsed()
        ? written
        : run.context()
            .bound()
            .normaliser()
            .of(derived.subplan())
            .map(freed -> first(block.withTable(0, derived.with(freed))))
            .orElse(written);
  }

  private Result<Rel, Reason> first(Block block) {
    Rel.Source source = block.source(0);
    Shards.Visibility visibility = run.shards().visibility(source);
    Reason refused = Phrase.NOT_SENT_AS_VIEW.of(source.label());
    if (visibility.doubtful() != null || visibility.absent() != null || hasTwoArrayJoins()) {
      return Result.no(refused);
    }
    return run.localReading()
        .of(block, 0)
        .then(
            local -> {
              Partitioning rows = Partitioning.of(local);
              return selectsIn(Rel.sourceOf(local), MOST_SELECTS) > MOST_SELECTS
                      || !rows.hasKey()
                      || !run.context()
                          .catalog()
                          .mayCallCluster(rows.keys().get(0).sharding().engine().cluster())
                  ? Result.no(refused)
                  : run.planning()
                      .colocator()
                      .prove(rows, rows, Expression::equals)
                      .map(colocation -> inCluster(local, colocation));
            });
  }

  /** The server would compute every column of a view(). */
  private Rel inCluster(Rel local, Colocation colocation) {
    if (local instanceof Rel.Project bucket) {
      return bucket.with(new Choice(false, bucket.choice().options(), colocation, List.of()));
    }
    boolean star = new EditForm(run.context(), run.block()).hasStar() || local.outputs().isEmpty();
    return Wrappers.star(local)
        .with(new Choice(false, star ? Set.of(Option.STAR) : Set.of(), colocation, List.of()));
  }

  /** The server gives the arrays inside view() the same made-up names as those around it. */
  private boolean hasTwoArrayJoins() {
    return run.context().selectsWithArrayJoin() > 1;
  }

  /** More than {@code most} if there are more, or if one cannot be sent as text. */
  private int selectsIn(Rel.Source source, int most) {
    if (!(source instanceof Rel.Derived derived)) {
      return (((Rel.Scan) source).local() != null && !((Rel.Scan) source).isLocalByMode())
              || source.relation() instanceof Relation.Plain
          ? 0
          : most + 1;
    }
    int count = derived.isClosedView() ? most + 1 : 0;
    for (Block plan : derived.subplan().blocks()) {
      count += standsAlone(plan) ? 1 : most + 1;
      for (Rel.Source read : plan.tablesAndSets()) {
        count += count > most ? 0 : selectsIn(read, most - count);
      }
    }
    return count;
  }

  /** Each shard has a clock and a current database of its own. */
  private boolean standsAlone(Block plan) {
    EditForm form = new EditForm(run.context(), plan);
    return !plan.tables().isEmpty()
        && form.standsAloneInView()
        && !plan.calls(Nature.ROW_BY_ROW)
        && !plan.calls(Nature.UNKNOWN)
        && !Lists.any(plan.subqueries(), one -> one.isGlobal() || one.operands().isEmpty())
        && !Lists.any(plan.joins(), join -> join.choice().global())
        // There the shards take a comma for a cross product, so it is written as a JOIN.
        && IntStream.range(0, plan.joins().size())
            .allMatch(
                index ->
                    !plan.joins().get(index).type().isCross()
                        || hasKeys(plan.joinKeys().conditionsForOn(index), form));
  }

  private static boolean hasKeys(List<Expression> conditions, EditForm form) {
    return !conditions.isEmpty() && conditions.stream().allMatch(form::mayMoveToOn);
  }
}
