package dev.shardwise.rewriter.cost;

import dev.shardwise.rewriter.bind.BoundQuery;
import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.ColumnId;
import dev.shardwise.rewriter.bind.Input;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.distribute.Context;
import dev.shardwise.rewriter.distribute.Shards;
import dev.shardwise.rewriter.relation.Chain;
import dev.shardwise.rewriter.relation.Envelope;
import dev.shardwise.rewriter.relation.Exchange;
import dev.shardwise.rewriter.relation.Node;
import dev.shardwise.rewriter.relation.Operator;
import dev.shardwise.rewriter.relation.Pipeline;
import dev.shardwise.rewriter.relation.Proof;
import dev.shardwise.rewriter.relation.QueryPlan;
import dev.shardwise.rewriter.relation.Side;
import dev.shardwise.rewriter.syntax.Clauses.Feature;
import dev.shardwise.rewriter.syntax.Join;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Prices whole plans. Each node is priced once, and counts as often as it is read. */
public final class Pricing {
  private static final int UNKNOWN_SHARDS = 4;

  /** Reading a row costs this much of looking it up. */
  private static final double READ = 0.1;

  // In round trips: a validation, which runs beside the statement and serves all its tables; what
  // GLOBAL adds to a read; and each shard's analysis of the two subqueries of a cut.
  private static final double VALIDATION = 0.5;
  private static final double TEMPORARY_TABLE = 0.5;
  private static final double LOCAL_CUT = 0.5;

  private final Context context;
  private final Estimates estimates;
  private final Map<QueryPlan, Effort> known = new HashMap<>();

  public Pricing(Context context, Estimates estimates) {
    this.context = context;
    this.estimates = estimates;
  }

  public Effort of(QueryPlan plan) {
    Effort sum = known.get(plan);
    if (sum == null) {
      sum = comparingBranches(plan);
      for (Pipeline branch : plan.branches()) {
        sum = sum.plus(of(branch, plan.runner() == QueryPlan.Runner.EACH_SHARD));
      }
      known.put(plan, sum);
    }
    return sum;
  }

  /** A set operation other than UNION ALL hashes the rows of its branches. */
  private Effort comparingBranches(QueryPlan plan) {
    BoundQuery query = plan.query();
    if (!query.comparesBranches()) {
      return Effort.NONE;
    }
    double rows = query.branches().stream().mapToDouble(estimates::rows).sum();
    return plan.runner() == QueryPlan.Runner.EACH_SHARD
        ? Effort.onEachShard(rows / shards(query.first()), 0)
        : Effort.onInitiator(rows, 0);
  }

  private int shards(BoundSelect select) {
    int count = Shards.of(context, Context.relationsOf(select)).count();
    return count == 0 ? UNKNOWN_SHARDS : count;
  }

  /** Of a SELECT that the initiator starts. */
  public Effort of(Pipeline plan) {
    return of(plan, false);
  }

  /** The rows of a side that are left to travel. */
  public double rows(BoundSelect select, Side side) {
    Envelope envelope = side.envelopeOrPlain();
    return estimates.rows(side.input().relation())
        * estimates.share(select, side.input(), envelope.filters())
        * shareByKeys(select, envelope);
  }

  /**
   * What carried filters and a cut leave. Either leaves keys that the other table has, so the
   * stricter counts.
   */
  private double shareByKeys(BoundSelect select, Envelope envelope) {
    Envelope.KeyCut cut = envelope.cut();
    double carried =
        envelope.carried().stream()
            .mapToDouble(
                one ->
                    estimates.share(
                        select,
                        Objects.requireNonNull(one.filter().references().get(0).column()).input(),
                        List.of(one.filter())))
            .reduce(1, (one, other) -> one * other);
    return cut == null
        ? carried
        : Math.min(carried, estimates.matchedShare(select, cut.keys().get(0)));
  }

  private Effort of(Pipeline plan, boolean nested) {
    Effort sum = Effort.NONE;
    for (QueryPlan scalar : plan.subqueries().values()) {
      sum = sum.plus(of(scalar));
    }
    Chain chain = plan.chain();
    return chain == null ? sum : sum.plus(new Run(plan, chain).effort(nested));
  }

  private Effort of(Node node) {
    return node instanceof QueryPlan plan
        ? of(plan)
        : node instanceof Node.ViewScan view ? of(view.definition()) : Effort.NONE;
  }

  /** Those of a SELECT, and of what each shard runs for it, that are not taken on trust. */
  private static Stream<Proof> proofs(Pipeline plan, Set<QueryPlan> seen) {
    List<Proof> all = new ArrayList<>(plan.proofs());
    for (Node read : plan.reads()) {
      if (read instanceof QueryPlan inner
          && inner.runner() == QueryPlan.Runner.EACH_SHARD
          && seen.add(inner)) {
        inner.branches().forEach(branch -> proofs(branch, seen).forEach(all::add));
      }
    }
    return all.stream().filter(Proof::checked);
  }

  /** One SELECT, where it runs. */
  private final class Run {
    private final Pipeline plan;
    private final Chain chain;
    private final BoundSelect select;
    private final int shards;

    Run(Pipeline plan, Chain chain) {
      this.plan = plan;
      this.chain = chain;
      this.select = plan.select();
      this.shards = shards(select);
    }

    Effort effort(boolean nested) {
      Effort sum = read(Objects.requireNonNull(plan.first()), true);
      double rows = estimates.kept(select, chain.first());
      for (int index = 0; index < plan.joins().size(); index++) {
        Side right = plan.joins().get(index).right();
        double hashed =
            estimates.kept(select, right.input()) * shareByKeys(select, right.envelopeOrPlain());
        double joined = estimates.afterJoin(chain, index, rows);
        sum =
            sum.plus(read(right, false))
                .plus(
                    right.exchange() == Exchange.LOCAL
                        ? split(hashed, rows)
                        : whole(hashed, 0).plus(split(0, rows)))
                .plus(split(0, (multiplies(index) ? rows * hashed : joined) / 2));
        rows = joined;
      }
      for (Operator.SemiJoin in : plan.semiJoins()) {
        sum = sum.plus(read(in)).plus(split(0, rows));
      }
      return sum.plus(finish(nested));
    }

    /** Before a GLOBAL join, the shards find no key in WHERE for a comma. */
    private boolean multiplies(int index) {
      return plan.onShards()
          && chain.steps().get(index).kind() == Join.Kind.CROSS
          && plan.joins().get(index).right().exchange() != Exchange.BROADCAST
          && plan.joins().stream()
              .skip(index + 1L)
              .anyMatch(later -> later.right().exchange() == Exchange.BROADCAST);
    }

    private Effort finish(boolean nested) {
      double rows = estimates.joined(select);
      boolean groups = select.aggregates() || select.has(Feature.DISTINCT);
      if (!plan.onShards()) {
        return groups ? whole(estimates.groups(select, rows), rows) : Effort.NONE;
      }
      double partial = estimates.groups(select, rows / shards);
      Effort own =
          groups
              ? Effort.onEachShard(
                  nested ? estimates.groups(select, rows) / shards : partial, rows / shards)
              : Effort.NONE;
      double sent = shards * (groups ? partial : estimates.limited(select, partial));
      return nested
          ? own
          : own.plus(Effort.trips(1 + (isValidated() ? VALIDATION : 0)))
              .plus(Effort.sending(sent * estimates.resultBytes(select)))
              .plus(Effort.onInitiator(groups ? sent : 0, sent));
    }

    private boolean isValidated() {
      return context.catalog().provesPlacement()
          && proofs(plan, new HashSet<>()).findAny().isPresent();
    }

    private Effort read(Side side, boolean first) {
      Input input = side.input();
      double all = estimates.rows(input.relation());
      Effort sum = of(side.rows()).plus(keys(side.envelopeOrPlain().cut()));
      if (plan.onShards() && (first || side.exchange() == Exchange.LOCAL)) {
        // The initiator analyses a view() once more, for its columns.
        return sum.plus(split(0, all * READ))
            .plus(Effort.trips(side.envelopeOrPlain().placed() == null ? 0 : 1));
      }
      // The server takes the filters on the first table to its shards.
      double rows = first ? estimates.kept(select, input) : rows(select, side);
      double bytes = rows * estimates.rowBytes(select, input);
      sum =
          sum.plus(
              input.relation() instanceof Relation.Sharded
                  ? fetch(all, bytes).plus(Effort.onInitiator(0, rows))
                  : whole(0, all * READ));
      return side.exchange() == Exchange.BROADCAST ? sum.plus(broadcast(bytes)) : sum;
    }

    private Effort keys(Envelope.@Nullable KeyCut cut) {
      if (cut == null) {
        return Effort.NONE;
      }
      ColumnId key = cut.keys().get(0).left();
      double all = estimates.rows(key.input().relation());
      double values = estimates.keptValues(select, key);
      double bytes =
          estimates.bytes(key) * (cut.distinct() ? values : estimates.kept(select, key.input()));
      double tested = estimates.kept(select, cut.keys().get(0).right().input());
      return cut.local() != null
          ? split(values, all * READ + tested).plus(Effort.trips(LOCAL_CUT))
          : fetch(all, bytes)
              .plus(broadcast(bytes))
              .plus(
                  Effort.onEachShard(
                      values + estimates.kept(select, key.input()) / shards, tested / shards));
    }

    private Effort read(Operator.SemiJoin in) {
      Relation right = in.in().right();
      double rows = estimates.rows(right);
      double bytes = rows * Long.BYTES * Math.max(1, in.in().left().size());
      Effort sum = of(in.right());
      if (in.proof() != null) {
        return sum.plus(split(rows, 0));
      }
      sum = right instanceof Relation.Sharded ? sum.plus(fetch(rows, bytes)) : sum;
      return in.isGlobal()
          ? sum.plus(broadcast(bytes)).plus(Effort.onEachShard(rows, 0))
          : sum.plus(whole(rows, 0));
    }

    private Effort broadcast(double bytes) {
      return Effort.trips(TEMPORARY_TABLE).plus(Effort.sending(bytes * shards));
    }

    private Effort fetch(double rowsRead, double bytes) {
      return Effort.trips(1)
          .plus(Effort.onEachShard(0, rowsRead * READ / shards))
          .plus(Effort.sending(bytes));
    }

    /** Work on rows that are shared out among whoever runs the SELECT. */
    private Effort split(double hashed, double streamed) {
      return plan.onShards()
          ? Effort.onEachShard(hashed / shards, streamed / shards)
          : Effort.onInitiator(hashed, streamed);
    }

    /** Work that each of them does in full. */
    private Effort whole(double hashed, double streamed) {
      return plan.onShards()
          ? Effort.onEachShard(hashed, streamed)
          : Effort.onInitiator(hashed, streamed);
    }
  }
}
