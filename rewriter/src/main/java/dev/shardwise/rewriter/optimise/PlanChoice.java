package dev.shardwise.rewriter.optimise;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.cost.Cost;
import dev.shardwise.rewriter.distribute.Optimiser;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Finding;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Subplan;
import dev.shardwise.rewriter.rel.Summary;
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
    if (tools.sizes().forced()) {
      return planned(orders.promising(), planner, written).findFirst().orElse(written);
    }
    if (!Lists.any(
        block.tablesAndSets(), read -> read.reads().readsShards() && tools.sizes().isLarge(read))) {
      // At any size, N partial queries are better than 2N.
      return planned(orders.withSubqueryOnShards(), planner, written)
          .filter(PlanChoice::isColocatedJoin)
          .findFirst()
          .orElse(written);
    }
    List<Block> others = planned(orders.all(), planner, written).toList();
    return others.isEmpty() ? written : cheapest(written, others);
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
    Priced written = new Priced(asWritten, tools.costs().of(asWritten));
    List<Priced> priced =
        Lists.concat(
            List.of(written), Lists.map(others, plan -> new Priced(plan, tools.costs().of(plan))));
    priced.sort(Comparator.comparingDouble(one -> one.cost().total()));
    Priced best = priced.get(0).cost().beats(written.cost()) ? priced.get(0) : written;
    priced.remove(best);
    Priced next = priced.get(0);
    return best.plan()
        .noting(
            List.of(
                Finding.note(
                    best.plan().site(),
                    Rule.ESTIMATE,
                    Phrase.ESTIMATES.of(
                        outline(best.plan()), best.cost(), outline(next.plan()), next.cost()))));
  }

  /** Such as "shop.orders, shop.vip broadcast". */
  private static List<String> outline(Block plan) {
    return IntStream.range(0, plan.tables().size())
        .mapToObj(
            at ->
                plan.source(at).label()
                    + switch (plan.access(at)) {
                      case LOCAL -> " colocated";
                      case BROADCAST -> " broadcast";
                      case GATHER -> " gathered";
                      case IN_PLACE -> plan.runsOnShards() ? "" : " on the initiator";
                    })
        .toList();
  }
}
