package dev.shardwise.rewriter.cost;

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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Prices whole plans. Each node is priced once, and counts as often as it is read. */
public final class Pricing {
  private static final int UNKNOWN_SHARDS = 4;

  /** Reading a row costs this much of looking it up. */
  private static final double READ = 0.1;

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
      sum = Effort.NONE;
      for (Pipeline branch : plan.branches()) {
        sum = sum.plus(of(branch, plan.runner() == QueryPlan.Runner.EACH_SHARD));
      }
      known.put(plan, sum);
    }
    return sum;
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
        : Math.min(
            carried,
            estimates.keptValues(select, cut.keys().get(0).left())
                / estimates.values(cut.keys().get(0).right()));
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
      int count = Shards.of(context, Context.relationsOf(select)).count();
      this.shards = count == 0 ? UNKNOWN_SHARDS : count;
    }

    Effort effort(boolean nested) {
      Effort sum = read(Objects.requireNonNull(plan.first()), true);
      double rows = estimates.kept(select, chain.first());
      for (int index = 0; index < plan.joins().size(); index++) {
        Side right = plan.joins().get(index).right();
        double hashed =
            estimates.kept(select, right.input()) * shareByKeys(select, right.envelopeOrPlain());
        double joined = estimates.afterJoin(chain, index, rows);
        // The server hashes the smaller side of a join that it runs over whole tables, or over
        // parts of both.
        boolean maySwap = !plan.onShards() || right.exchange() == Exchange.LOCAL;
        sum =
            sum.plus(read(right, false))
                .plus(
                    maySwap
                        ? split(Math.min(hashed, rows), Math.max(hashed, rows))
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
          : own.plus(Effort.trips(1 + proofs()))
              .plus(Effort.sending(sent * estimates.resultBytes(select)))
              .plus(Effort.onInitiator(groups ? sent : 0, sent));
    }

    /** The proof of each table costs about as much as asking the shards. */
    private long proofs() {
      Stream<@Nullable Proof> all =
          Stream.concat(
              Stream.of(plan.sides().get(0).envelopeOrPlain().placed()),
              Stream.concat(
                  plan.joins().stream().map(Operator.Join::proof),
                  plan.semiJoins().stream().map(Operator.SemiJoin::proof)));
      return !context.catalog().provesPlacement()
          ? 0
          : all.filter(proof -> proof != null && proof.checked())
              .flatMap(proof -> Objects.requireNonNull(proof).assumes().stream())
              .distinct()
              .count();
    }

    private Effort read(Side side, boolean first) {
      Input input = side.input();
      double all = estimates.rows(input.relation());
      Effort sum = of(side.rows()).plus(keys(side.envelopeOrPlain().cut()));
      if (plan.onShards() && (first || side.exchange() == Exchange.LOCAL)) {
        return sum.plus(split(0, all * READ));
      }
      // The server takes the filters on the first table to its shards.
      double bytes =
          (first ? estimates.kept(select, input) : rows(select, side))
              * estimates.rowBytes(select, input);
      sum =
          sum.plus(
              input.relation() instanceof Relation.Sharded
                  ? fetch(all, bytes)
                  : whole(0, all * READ));
      return side.exchange() == Exchange.BROADCAST ? sum.plus(Effort.sending(bytes * shards)) : sum;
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
          ? split(values, all * READ + tested)
          : fetch(all, bytes * (1 + shards)).plus(Effort.onEachShard(values, tested / shards));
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
          ? sum.plus(Effort.sending(bytes * shards)).plus(Effort.onEachShard(rows, 0))
          : sum.plus(whole(rows, 0));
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
