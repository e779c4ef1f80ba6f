package dev.shardwise.rewriter.distribute;

import dev.shardwise.rewriter.Options;
import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.context.Limits;
import dev.shardwise.rewriter.context.Result;
import dev.shardwise.rewriter.layout.Colocator;
import dev.shardwise.rewriter.layout.Shards;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.ColumnId;
import dev.shardwise.rewriter.rel.Finding;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Partitioning;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Site;
import dev.shardwise.rewriter.rel.Subplan;
import dev.shardwise.rewriter.spelling.EditForm;
import dev.shardwise.rewriter.spelling.Spelling;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Plans the queries of one statement, each once. The first table of a SELECT decides where its INs
 * and JOINs run: on the shards if that table is sharded, and otherwise on the initiator.
 */
public final class ExchangePlanner {
  private record OnEachShard(Subplan query, Set<Relation.Sharded> shards) {}

  private final Context context;
  private final Optimiser optimiser;
  private final Planning planning;
  private final Map<Subplan, Subplan> planned = new HashMap<>();
  private final Map<OnEachShard, Result<Subplan, Reason>> local = new HashMap<>();
  private final Set<Block> inViewFunction = new HashSet<>(0);

  /** The optimiser is given a way to have its own queries planned. */
  public ExchangePlanner(
      Context context,
      Colocator colocator,
      Limits limits,
      Function<UnaryOperator<Subplan>, Optimiser> optimiser) {
    this.context = context;
    this.optimiser = optimiser.apply(this::plan);
    this.planning =
        new Planning(
            context, colocator, new Finals(context, colocator), limits, new FanOuts(), new Parts());
  }

  /** The plan by which the initiator gets the query's rows. */
  public Subplan plan(Subplan query) {
    Subplan plan = planned.get(query);
    if (plan == null) {
      plan =
          query.with(
              Lists.map(query.blocks(), this::best),
              query.form(),
              Subplan.Runner.INITIATOR,
              Partitioning.ONE_NODE);
      plan =
          query.form() == Subplan.Form.WRITTEN && (plan.summary().edits() || !plan.summary().safe())
              ? unparsedIfBetter(query, plan)
              : plan;
      planned.put(query, plan);
    }
    return plan;
  }

  /** What is wrong where each node runs the query as it is written, over its own rows. */
  public StoredQuery.Judgement judge(Subplan stored) {
    return new StoredQuery(planning).judge(stored);
  }

  /** Where the user's spelling stands in the way of a plan, the unparser's may not. */
  private Subplan unparsedIfBetter(Subplan query, Subplan written) {
    List<Finding> before =
        blaming(written).stream()
            .filter(one -> !one.isSafe() || context.options().output() != Options.Output.EDITS)
            .toList();
    Subplan unparsed =
        before.isEmpty() || context.bound().usesOurNames()
            ? null
            : context.bound().normaliser().of(query).map(this::plan).orElse(null);
    if (unparsed == null || (written.summary().safe() && !unparsed.summary().safe())) {
      return written;
    }
    List<Reason> left =
        Lists.map(
            blaming(unparsed), one -> Objects.requireNonNull(Spelling.blamedBy(one.reason())));
    Finding blamed =
        before.stream()
            .filter(
                one ->
                    (!one.isSafe() && unparsed.summary().safe())
                        || !left.contains(Spelling.blamedBy(one.reason())))
            .findFirst()
            .orElse(null);
    if (blamed == null) {
      return written;
    }
    Reason why = Phrase.WRITTEN_ANEW.of(Objects.requireNonNull(Spelling.blamedBy(blamed.reason())));
    List<Block> blocks = new ArrayList<>(unparsed.blocks());
    blocks.set(
        0,
        blocks
            .get(0)
            .noting(
                List.of(
                    Finding.edit(blocks.get(0).site(), Strategy.KEEP, Rule.SERVER_HAZARD, why)
                        .wrongAsWritten(blamed.wrongAsWritten()))));
    return unparsed.with(blocks);
  }

  private static List<Finding> blaming(Subplan plan) {
    return plan.blocks().stream()
        .flatMap(block -> block.findings().stream())
        .filter(finding -> Spelling.blamedBy(finding.reason()) != null)
        .toList();
  }

  private Block best(Block block) {
    Block written = finished(plan(block));
    return block.tables().isEmpty() || context.isCorrelated(block)
        ? written
        : optimiser.choose(written, this::inOrder);
  }

  private Block finished(Block plan) {
    return Workarounds.apply(context, optimiser.improve(plan));
  }

  private Block plan(Block block) {
    if (context.isCorrelated(block)
        && !(inViewFunction.contains(block) && !block.holdsCorrelation())) {
      return new InitiatorPlanner(planning, block)
          .hidingTables()
          .fold(
              plan -> plan,
              why ->
                  unsafe(
                      block,
                      block.source(0).site(),
                      Phrase.CORRELATION_NOT_GATHERED.of(why),
                      false));
    }
    if (block.tables().isEmpty() || !block.source(0).isShardedTable()) {
      return new InitiatorPlanner(planning, block)
          .asWritten()
          .fold(
              plan -> plan,
              why ->
                  unsafe(
                      block,
                      block.site(),
                      Phrase.TABLE_NOT_WRAPPED.of(why),
                      planning.finals().obstacle(block) != null));
    }
    return ShardPlanner.start(planning, block)
        .fold(plan -> plan, obstacle -> gathered(block, obstacle));
  }

  private Optional<Block> inOrder(Optimiser.Order order) {
    return ShardPlanner.start(planning, order.block())
        .value()
        .filter(plan -> !new EditForm(context, plan).isHeavy())
        .map(plan -> finished(explained(plan, order)));
  }

  /** Joins that the initiator could have run as they are written change for speed alone. */
  private static Block explained(Block plan, Optimiser.Order order) {
    boolean sends =
        IntStream.range(0, plan.tables().size())
            .anyMatch(at -> plan.access(at) == Block.Access.BROADCAST);
    Strategy strategy =
        !plan.shuffled().isEmpty()
            ? Strategy.SHUFFLE
            : sends ? Strategy.BROADCAST : Strategy.COLOCATE;
    Block explained = plan.noting(Lists.map(order.findings(), one -> one.under(strategy)));
    Finding why = order.findings().get(0);
    return why.rule() != Rule.COLOCATE_SUBQUERY
            && (why.rule() != Rule.SHUFFLE || plan.source(0).isShardedTable())
        ? explained
        : explained.withJoins(
            plan.tables().get(0),
            Lists.map(
                plan.joins(),
                join ->
                    join.with(
                        join.choice()
                            .saying(
                                Lists.map(
                                    join.choice().findings(),
                                    one ->
                                        one.effect() == Finding.Effect.EDIT
                                            ? one.by(why.rule())
                                            : one)))));
  }

  private Block gathered(Block block, Obstacle obstacle) {
    return new InitiatorPlanner(planning, block)
        .gathered(obstacle)
        .fold(
            plan -> plan,
            why ->
                unsafe(
                    block,
                    obstacle.site(),
                    Phrase.NOT_GATHERED.of(obstacle.because(), why),
                    obstacle.wrongAsWritten() && !context.server().leavesShardsUnmerged()));
  }

  private static Block unsafe(Block block, Site site, Reason reason, boolean wrong) {
    return block.noting(
        List.of(Finding.doubt(site, Rule.NO_SAFE_PLAN, reason).wrongAsWritten(wrong)));
  }

  private Result<Subplan, Reason> planOnEachShard(Subplan query, Shards shards) {
    List<Block> blocks = new ArrayList<>(query.blocks().size());
    Partitioning rows = Partitioning.UNKNOWN;
    for (Block block : query.blocks()) {
      Result<Block, Reason> nested = ShardPlanner.nested(planning, shards, block);
      if (nested instanceof Result.No<Block, Reason> no) {
        return Result.no(no.reason());
      }
      Block plan = finished(nested.value().orElseThrow());
      Partitioning own = Partitioning.of(plan.root());
      rows =
          blocks.isEmpty()
              ? own
              : together(
                  rows,
                  own.map(
                      column -> columnAt(query, block.root().outputs().indexOf(column)),
                      own::lost));
      blocks.add(plan);
    }
    return Result.yes(query.with(blocks, query.form(), Subplan.Runner.EACH_SHARD, rows));
  }

  private static @Nullable ColumnId columnAt(Subplan query, int position) {
    return position < query.outputs().size() ? query.outputs().get(position) : null;
  }

  /**
   * Equal rows of two branches meet on one shard if both are placed alike by the same result
   * columns.
   */
  private Partitioning together(Partitioning one, Partitioning other) {
    List<Partitioning.Key> keys = new ArrayList<>();
    for (Partitioning.Key key : one.keys()) {
      other.keys().stream()
          .filter(
              twin ->
                  twin.slots().stream().allMatch(ColumnId.class::isInstance)
                      && twin.slots().equals(key.slots()))
          .filter(twin -> planning.colocator().difference(key.sharding(), twin.sharding()) == null)
          .findFirst()
          .map(
              twin ->
                  Stream.concat(key.claims().stream(), twin.claims().stream()).distinct().toList())
          .ifPresent(claims -> keys.add(new Partitioning.Key(claims, key.slots())));
    }
    return new Partitioning(Partitioning.Kind.SHARDED, keys, Phrase.BRANCHES_NOT_ALIKE.of());
  }

  /** What the parts of the planner may ask of it. */
  private final class Parts implements Subplans {
    @Override
    public Rel.Source once(Rel.Source source) {
      if (source instanceof Rel.Derived derived) {
        if (derived.form() == Rel.Derived.Form.VIEW_FUNCTION) {
          inViewFunction.addAll(derived.subplan().blocks());
        }
        Rel.Derived plan = derived.with(plan(derived.subplan()));
        return derived.isView() ? Views.of(context, plan) : plan;
      }
      Rel.Scan scan = (Rel.Scan) source;
      if (!(scan.relation() instanceof Relation.Sharded sharded)) {
        return scan;
      }
      Table distributed = sharded.distributed();
      return scan.reading(
          null,
          distributed == null
              ? Partitioning.any(Phrase.NO_VISIBLE_KEY.of(scan.label()))
              : planning.colocator().keys().of(distributed, scan.ref()));
    }

    /** Remembered, since a subquery nested n deep would otherwise be tried 2^n times. */
    @Override
    public Result<Subplan, Reason> onEachShard(Subplan query, Shards shards) {
      OnEachShard key = new OnEachShard(query, shards.tables());
      Result<Subplan, Reason> result = local.get(key);
      if (result == null) {
        result = planOnEachShard(query, shards);
        local.put(key, result);
      }
      return result;
    }
  }
}
