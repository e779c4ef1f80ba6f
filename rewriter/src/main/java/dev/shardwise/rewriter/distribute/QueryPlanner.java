package dev.shardwise.rewriter.distribute;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.rewriter.bind.BoundQuery;
import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.relation.Chain;
import dev.shardwise.rewriter.relation.Distribution;
import dev.shardwise.rewriter.relation.Exchange;
import dev.shardwise.rewriter.relation.Finding;
import dev.shardwise.rewriter.relation.Node;
import dev.shardwise.rewriter.relation.Operator;
import dev.shardwise.rewriter.relation.Pipeline;
import dev.shardwise.rewriter.relation.QueryPlan;
import dev.shardwise.rewriter.relation.Site;
import dev.shardwise.rewriter.relation.Slot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Plans the queries of one statement, each once. The first table of a SELECT decides where its INs
 * and JOINs run: on the shards if that table is sharded, and otherwise on the initiator.
 */
public final class QueryPlanner {
  private record OnEachShard(BoundQuery query, Set<Relation.Sharded> shards) {}

  private final Context context;
  private final Optimiser optimiser;
  private final Planning planning;
  private final Unplanned unplanned = new Unplanned();
  private final Map<BoundQuery, QueryPlan> planned = new HashMap<>();
  private final Map<OnEachShard, Verdict<QueryPlan, Reason>> local = new HashMap<>();
  private final Set<BoundQuery> inViewFunction = new HashSet<>();

  public QueryPlanner(Context context, Colocation colocation, Limits limits, Optimiser optimiser) {
    this.context = context;
    this.optimiser = optimiser;
    this.planning =
        new Planning(
            context,
            colocation,
            new Finals(context, colocation),
            limits,
            new Prices(),
            new Parts());
  }

  /** The plan by which the initiator gets the query's rows. */
  public QueryPlan plan(BoundQuery query) {
    QueryPlan plan = planned.get(query);
    if (plan == null) {
      List<Pipeline> branches = new ArrayList<>(query.branches().size());
      query.branches().forEach(select -> branches.add(best(select)));
      plan = new QueryPlan(query, QueryPlan.Runner.INITIATOR, branches, Distribution.UNKNOWN);
      planned.put(query, plan);
    }
    return plan;
  }

  /** What is wrong where each node runs the query as it is written, over its own rows. */
  public StoredQuery.Judgement judge(BoundQuery stored) {
    return new StoredQuery(planning).judge(stored);
  }

  private Pipeline best(BoundSelect select) {
    Pipeline written = finished(plan(select));
    return select.inputs().isEmpty() || context.isCorrelated(select.text())
        ? written
        : optimiser.choose(written, this::inOrder);
  }

  private Pipeline finished(Pipeline plan) {
    return Cures.apply(context, optimiser.improve(Cures.relabelled(context, plan)));
  }

  private Pipeline plan(BoundSelect select) {
    if (context.isCorrelated(select.text()) && !isHiddenAlready(select)) {
      Phrase refused = Phrase.CORRELATION_NOT_GATHERED;
      return new InitiatorPlanner(planning, select)
          .hidingTables()
          .fold(
              plan -> plan,
              why -> unsafe(select, Site.of(select.inputs().get(0)), refused.of(why), false));
    }
    Chain written = select.inputs().isEmpty() ? null : Chain.of(select);
    if (written == null || !(written.first().relation() instanceof Relation.Sharded)) {
      Phrase refused = Phrase.TABLE_NOT_WRAPPED;
      return new InitiatorPlanner(planning, select)
          .asWritten()
          .fold(
              plan -> plan,
              why ->
                  unsafe(
                      select,
                      Site.of(select, "SELECT"),
                      refused.of(why),
                      planning.finals().obstacle(select) != null));
    }
    return ShardPlanner.start(planning, written)
        .fold(plan -> plan, obstacle -> gathered(select, obstacle));
  }

  private Optional<Pipeline> inOrder(Optimiser.Order order) {
    Finding why = order.finding();
    return ShardPlanner.start(planning, order.chain())
        .result()
        .filter(plan -> !plan.naming().heavy())
        .map(plan -> finished(explained(plan, why)));
  }

  /** Joins that the initiator could have run as they are written change for speed alone. */
  private static Pipeline explained(Pipeline plan, Finding why) {
    boolean sends = plan.sides().stream().anyMatch(side -> side.exchange() == Exchange.BROADCAST);
    Pipeline explained =
        plan.noting(List.of(why.under(sends ? Strategy.BROADCAST : Strategy.COLOCATE)));
    for (int index = 0;
        why.rule() == Rule.COLOCATE_SUBQUERY && index < plan.joins().size();
        index++) {
      Operator.Join join = plan.joins().get(index);
      explained =
          explained.with(
              index,
              join.saying(
                  join.findings().stream()
                      .map(one -> one.effect() == Finding.Effect.EDIT ? one.by(why.rule()) : one)
                      .toList()));
    }
    return explained;
  }

  private Pipeline gathered(BoundSelect select, Obstacle obstacle) {
    Phrase refused = Phrase.NOT_GATHERED;
    return new InitiatorPlanner(planning, select)
        .gathered(obstacle)
        .fold(
            plan -> plan,
            why ->
                unsafe(
                    select,
                    obstacle.site(),
                    refused.of(obstacle.because(), why),
                    obstacle.wrongAsWritten() && !context.server().leavesShardsUnmerged()));
  }

  private Pipeline unsafe(BoundSelect select, Site site, Reason reason, boolean wrong) {
    return unplanned
        .of(select)
        .noting(List.of(Finding.doubt(site, Rule.NO_SAFE_PLAN, reason).wrongAsWritten(wrong)));
  }

  private boolean isHiddenAlready(BoundSelect select) {
    return inViewFunction.contains(select.query()) && !select.holdsCorrelation();
  }

  private Verdict<QueryPlan, Reason> planOnEachShard(BoundQuery query, Shards shards) {
    List<Pipeline> branches = new ArrayList<>(query.branches().size());
    Distribution rows = null;
    for (BoundSelect select : query.branches()) {
      Verdict<Pipeline, Reason> verdict = ShardPlanner.nested(planning, shards, select);
      if (verdict instanceof Verdict.No<Pipeline, Reason> no) {
        return Verdict.no(no.against());
      }
      Pipeline branch = finished(verdict.result().orElseThrow());
      branches.add(branch);
      rows = rows == null ? branch.distribution() : together(rows, branch.distribution());
    }
    return Verdict.yes(
        new QueryPlan(query, QueryPlan.Runner.EACH_SHARD, branches, Objects.requireNonNull(rows)));
  }

  /**
   * Equal rows of two branches meet on one shard if both are placed alike by the same positions.
   */
  private Distribution together(Distribution one, Distribution other) {
    List<Distribution.Key> keys = new ArrayList<>();
    for (Distribution.Key key : one.keys()) {
      other.keys().stream()
          .filter(twin -> twin.slots().stream().allMatch(Slot.Position.class::isInstance))
          .filter(twin -> twin.slots().equals(key.slots()))
          .filter(twin -> planning.colocation().difference(key.sharding(), twin.sharding()) == null)
          .findFirst()
          .map(
              twin ->
                  Stream.concat(key.claims().stream(), twin.claims().stream()).distinct().toList())
          .ifPresent(claims -> keys.add(new Distribution.Key(claims, key.slots())));
    }
    return new Distribution(keys, Phrase.BRANCHES_NOT_ALIKE.of());
  }

  /** What the parts of the planner may ask of it. */
  private final class Parts implements Subplans {
    @Override
    public Node once(Relation relation, Site site) {
      if (relation instanceof Relation.View view) {
        return Views.of(context, view, plan(view.query()), site);
      }
      if (relation instanceof Relation.Subquery subquery && subquery.inViewFunction()) {
        inViewFunction.add(subquery.query());
      }
      BoundQuery query = relation.query();
      if (query != null || !(relation instanceof Relation.Sharded sharded)) {
        return query != null ? plan(query) : Node.Scan.asWritten(relation);
      }
      Table distributed = sharded.distributed();
      Distribution claimed =
          distributed == null
              ? Distribution.none(Phrase.NO_VISIBLE_KEY.of(relation.label()))
              : planning.colocation().keys().of(distributed);
      return new Node.Scan(relation, null, true, claimed);
    }

    @Override
    public QueryPlan once(BoundQuery query) {
      return plan(query);
    }

    /** Remembered, since a subquery nested n deep would otherwise be tried 2^n times. */
    @Override
    public Verdict<QueryPlan, Reason> onEachShard(BoundQuery query, Shards shards) {
      OnEachShard key = new OnEachShard(query, shards.tables());
      Verdict<QueryPlan, Reason> verdict = local.get(key);
      if (verdict == null) {
        verdict = planOnEachShard(query, shards);
        local.put(key, verdict);
      }
      return verdict;
    }

    @Override
    public Node unplanned(Relation relation) {
      return unplanned.of(relation);
    }
  }
}
