package dev.shardwise.rewriter.optimise;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.rewriter.cost.Cost;
import dev.shardwise.rewriter.cost.Prices;
import dev.shardwise.rewriter.distribute.Optimiser;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Finding;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Subplan;
import dev.shardwise.rewriter.rel.Summary;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Plans a SELECT in each order that matters, and takes the cheapest. */
record PlanChoice(Tools tools) {
  private record Priced(Block plan, Cost cost) {}

  Block among(Block written, Function<Optimiser.Order, Optional<Block>> planner) {
    Block block = written.logical();
    if (!block.reads().readsShards() || !tools.mayOptimise(block)) {
      return written;
    }
    JoinOrder orders = new JoinOrder(tools, block);
    boolean large =
        Lists.any(
            block.tablesAndSets(),
            read -> read.reads().readsShards() && tools.sizes().isLarge(read));
    if (ShuffleOrders.isAskedFor(tools.context())) {
      List<Block> shuffled = shuffled(written, List.of(), planner, written);
      if (!shuffled.isEmpty()) {
        // The first moves the fewest sides.
        return cheapest(shuffled.get(0), shuffled.subList(1, large ? shuffled.size() : 1));
      }
    }
    if (tools.sizes().forced()) {
      return planned(orders.promising(), planner, written).findFirst().orElse(written);
    }
    if (!large) {
      // At any size, N partial queries are better than 2N.
      return planned(orders.withSubqueryOnShards(), planner, written)
          .filter(PlanChoice::isColocatedJoin)
          .findFirst()
          .orElse(written);
    }
    List<Block> others = new ArrayList<>(shuffled(written, List.of(), planner, written));
    for (Optimiser.Order order : orders.all()) {
      planned(List.of(order), planner, written)
          .forEach(
              plan -> {
                others.add(plan);
                others.addAll(shuffled(plan, order.findings(), planner, written));
              });
    }
    return cheapest(written, others);
  }

  /** The plans that shuffle what this one broadcasts or gathers. */
  private List<Block> shuffled(
      Block plan,
      List<Finding> ofOrder,
      Function<Optimiser.Order, Optional<Block>> planner,
      Block written) {
    return planned(new ShuffleOrders(tools, plan, ofOrder).all(), planner, written)
        .filter(
            other ->
                Lists.any(
                    other.choices().subList(1, other.choices().size()),
                    choice ->
                        Lists.any(choice.findings(), one -> one.strategy() == Strategy.SHUFFLE)))
        .toList();
  }

  private static Stream<Block> planned(
      List<Optimiser.Order> orders,
      Function<Optimiser.Order, Optional<Block>> planner,
      Block written) {
    return orders.stream()
        .flatMap(order -> planner.apply(order).stream())
        .filter(plan -> doubts(plan) <= doubts(written));
  }

  private static long doubts(Block plan) {
    return Summary.of(plan).safe()
        ? 0
        : Stream.concat(
                Stream.of(plan),
                plan.allSources().stream().flatMap(source -> Subplan.blocksIn(source).stream()))
            .distinct()
            .flatMap(block -> block.findings().stream())
            .filter(Finding::doubtsRows)
            .count();
  }

  private static boolean isColocatedJoin(Block plan) {
    Summary summary = Summary.of(plan);
    return !plan.joins().isEmpty()
        && plan.joins().stream().allMatch(join -> join.choice().isColocated())
        && summary.fanOuts() <= 1
        && !summary.needsInitiator();
  }

  private Block cheapest(Block asWritten, List<Block> others) {
    if (others.isEmpty()) {
      return asWritten;
    }
    Prices prices = tools.costs().prices();
    Priced written = new Priced(asWritten, tools.costs().of(asWritten));
    List<Priced> priced =
        Lists.concat(
            List.of(written), Lists.map(others, plan -> new Priced(plan, tools.costs().of(plan))));
    priced.sort(Comparator.comparingDouble(one -> prices.of(one.cost())));
    Priced best = prices.beats(priced.get(0).cost(), written.cost()) ? priced.get(0) : written;
    priced.remove(best);
    Priced next = priced.get(0);
    return best.plan()
        .noting(
            List.of(
                Finding.note(
                    best.plan().site(),
                    Rule.ESTIMATE,
                    Phrase.ESTIMATES.of(
                        outline(best.plan()),
                        prices.describe(best.cost()),
                        outline(next.plan()),
                        prices.describe(next.cost())))));
  }

  /** Such as "shop.orders, shop.vip broadcast". */
  private static List<String> outline(Block plan) {
    return IntStream.range(0, plan.tables().size())
        .mapToObj(
            at ->
                plan.source(at).label()
                    + switch (plan.access(at)) {
                      case LOCAL -> " colocated";
                      case SHUFFLE -> " shuffled";
                      case BROADCAST -> " broadcast";
                      case GATHER -> " gathered";
                      case IN_PLACE -> plan.runsOnShards() ? "" : " on the initiator";
                    })
        .toList();
  }
}
