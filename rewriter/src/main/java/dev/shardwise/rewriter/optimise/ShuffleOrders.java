package dev.shardwise.rewriter.optimise;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.context.Hint;
import dev.shardwise.rewriter.cost.Prices;
import dev.shardwise.rewriter.distribute.Optimiser;
import dev.shardwise.rewriter.distribute.ShuffleKeys;
import dev.shardwise.rewriter.distribute.Shuffles;
import dev.shardwise.rewriter.layout.Buckets;
import dev.shardwise.rewriter.layout.Shards;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.Finding;
import dev.shardwise.rewriter.rel.JoinKeys;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Sharding;
import dev.shardwise.rewriter.rel.Site;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The shuffles of a SELECT that are worth a price. The right sides follow the first table; or that
 * follows the sharding key of its largest partner; or both go by a hash.
 *
 * <pre>
 * Join(l, Broadcast(r))  becomes  Join(l, Shuffle(r)), Join(Shuffle(l), r) or Join(Shuffle(l), Shuffle(r))
 * </pre>
 */
final class ShuffleOrders {
  /**
   * A right side that is not colocated.
   *
   * @param keys those that it shares with the first table
   * @param rows how many are hashed
   */
  private record Side(Site site, Rel.Source source, List<JoinKeys.Match> keys, double rows) {}

  private final Tools tools;
  private final Context context;
  private final Block plan;
  private final Block block;
  private final List<Finding> findings;
  private final Shuffles shuffles;

  /** {@code plan} has no shuffle, and the findings say why its order is right. */
  ShuffleOrders(Tools tools, Block plan, List<Finding> findings) {
    this.tools = tools;
    this.context = tools.context();
    this.plan = plan;
    this.block = plan.logical();
    this.findings = findings;
    this.shuffles = new Shuffles(context, tools.colocator());
  }

  /** Whether cost has no say. */
  static boolean isAskedFor(Context context) {
    return context.hint() == Hint.SHUFFLE;
  }

  List<Optimiser.Order> all() {
    List<Side> sides = mayShuffle() ? sides() : List.of();
    Side largest =
        sides.stream()
            .filter(side -> !side.keys().isEmpty())
            .max(Comparator.comparingDouble(Side::rows))
            .orElse(null);
    List<Optimiser.Order> all = new ArrayList<>();
    Block asked =
        Shuffles.following(
            block, source -> Lists.any(sides, side -> Lists.same(side.source(), source)));
    if (!sides.isEmpty()
        && !tools.skipping().maySkip()
        && (block.source(0).isShardedTable()
            || new JoinOrder(tools, block).mayRunFirstOnShards())) {
      all.add(order(asked, sides.get(0), 0));
      if (largest != null) {
        followingPartner(asked, largest).forEach(moved -> all.add(order(moved, largest, 0)));
        byHash(asked, largest, sides).ifPresent(all::add);
      }
    }
    return all;
  }

  private boolean mayShuffle() {
    return block.hasInOrJoin()
        && block.source(0).reads().readsShards()
        && context.mayRecast(Rule.SHUFFLE)
        && context.hint() != Hint.BROADCAST
        && !context.bound().usesOurNames();
  }

  private List<Side> sides() {
    List<Side> all = new ArrayList<>();
    for (int position = 1; position < block.tables().size(); position++) {
      Rel.Join join = plan.joins().get(position - 1);
      double rows = tools.cardinality().kept(block, position);
      // Such a join would otherwise bring the left rows to the initiator too.
      double moved =
          join.type().treatsLeftRowsAlone()
              ? rows
              : Math.max(rows, tools.cardinality().kept(block, 0));
      if (!join.choice().isColocated() && isWorthATry(block.source(position), moved)) {
        all.add(
            new Side(
                join.site(),
                block.source(position),
                ofFirstTable(ShuffleKeys.ofJoin(block, position)),
                rows));
      }
    }
    for (Expression.Subquery in : block.ins()) {
      double rows = tools.cardinality().rows(in.source());
      if (!Lists.any(plan.ins(), one -> one.ref().equals(in.ref()) && one.choice().isColocated())
          && isWorthATry(in.source(), rows)) {
        all.add(new Side(in.site(), in.source(), ofFirstTable(ShuffleKeys.ofIn(block, in)), rows));
      }
    }
    return all;
  }

  /** Size alone never forces a shuffle, which would take the place of most other rules. */
  private boolean isWorthATry(Rel.Source side, double rows) {
    return side.reads().readsShards()
        && (isAskedFor(context)
            || (!tools.sizes().forced()
                && (context.options().savesMemory()
                    ? tools.sizes().isLarge(side)
                    : rows >= Prices.ROWS_PER_ROUND_TRIP)));
  }

  private List<JoinKeys.Match> ofFirstTable(List<JoinKeys.Match> keys) {
    return keys.stream().filter(key -> block.joinKeys().tableOf(key.left()) == 0).toList();
  }

  private Stream<Block> followingPartner(Block asked, Side partner) {
    List<JoinKeys.Match> mirrored =
        Lists.map(
            partner.keys(),
            key -> new JoinKeys.Match(/* left= */ key.right(), /* right= */ key.left()));
    return shuffles.claimed(partner.source()).keys().stream()
        .flatMap(
            key ->
                ShuffleKeys.rightOf(key.slots(), mirrored)
                    .flatMap(keys -> shuffles.ofFirstTable(asked, key.sharding(), keys))
                    .stream())
        .limit(1);
  }

  /** By the keys that the most sides share, so that they can all follow. */
  private Optional<Optimiser.Order> byHash(Block asked, Side largest, List<Side> sides) {
    List<Expression> keys =
        Lists.map(largest.keys(), JoinKeys.Match::left).stream().distinct().toList();
    for (Side side : sides) {
      List<Expression> shared =
          keys.stream()
              .filter(key -> Lists.any(side.keys(), own -> Lists.same(own.left(), key)))
              .toList();
      keys = shared.isEmpty() ? keys : shared;
    }
    Table onto = block.source(0).reads().sharded().iterator().next().distributed();
    int shards = Shards.of(context, block.source(0)).count();
    if (onto == null || shards < 2) {
      return Optional.empty();
    }
    int buckets =
        tools.sizes().forced() || context.server().neededToLeaveShardsIdle().isEmpty()
            ? shards
            : tools.costs().buckets(block, largest.source(), largest.rows(), shards);
    Sharding by =
        Buckets.byHash(
            onto, Lists.map(keys, key -> ShuffleKeys.values(block, key).get(0)), buckets);
    return shuffles
        .ofFirstTable(asked, by, keys)
        .map(moved -> order(moved, largest, buckets < shards ? buckets : 0));
  }

  /** {@code fewer} is the number of buckets, if not every shard has one. */
  private Optimiser.Order order(Block asked, Side side, int fewer) {
    List<Finding> all = new ArrayList<>(findings);
    all.add(
        Finding.edit(side.site(), Strategy.SHUFFLE, Rule.SHUFFLE, Phrase.SHARDS_PULL_BUCKETS.of()));
    if (fewer > 0) {
      all.add(
          Finding.setting(
              side.site(),
              Rule.SHUFFLE,
              Phrase.FEWER_BUCKETS.of(fewer),
              context.server().neededToLeaveShardsIdle()));
    }
    return new Optimiser.Order(asked, all);
  }
}
