package dev.shardwise.rewriter.optimise;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.cost.Effort;
import dev.shardwise.rewriter.distribute.Context;
import dev.shardwise.rewriter.distribute.Optimiser;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.relation.Chain;
import dev.shardwise.rewriter.relation.Distribution;
import dev.shardwise.rewriter.relation.Finding;
import dev.shardwise.rewriter.relation.Pipeline;
import dev.shardwise.rewriter.relation.Plans;
import dev.shardwise.rewriter.relation.QueryPlan;
import dev.shardwise.rewriter.relation.Site;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Plans a SELECT in each order that matters, and takes the cheapest. */
record PlanChoice(Tools tools) {
  private record Priced(Pipeline plan, Effort effort) {}

  Pipeline among(Pipeline written, Function<Optimiser.Order, Optional<Pipeline>> planner) {
    BoundSelect select = written.select();
    if (!select.query().reach().readsShards() || !tools.mayOptimise(select)) {
      return written;
    }
    Chain chain = Objects.requireNonNull(written.chain());
    JoinOrder orders = new JoinOrder(tools, chain);
    if (!select.hasInOrJoin() && orders.all().isEmpty()) {
      return written;
    }
    if (tools.sizes().forced()) {
      return planned(orders.promising(), planner, written).findFirst().orElse(written);
    }
    if (Context.relationsOf(select)
        .noneMatch(read -> read.reach().readsShards() && tools.sizes().isLarge(read))) {
      // At any size, N partial queries are better than 2N.
      return planned(orders.withSubqueryOnShards(), planner, written)
          .filter(PlanChoice::isColocatedJoin)
          .findFirst()
          .orElse(written);
    }
    List<Pipeline> plans = new ArrayList<>(List.of(written));
    planned(orders.all(), planner, written).forEach(plans::add);
    return plans.size() == 1 ? written : cheapest(plans);
  }

  private static Stream<Pipeline> planned(
      List<Optimiser.Order> orders,
      Function<Optimiser.Order, Optional<Pipeline>> planner,
      Pipeline written) {
    return orders.stream()
        .flatMap(order -> planner.apply(order).stream())
        .filter(plan -> doubts(plan) <= doubts(written));
  }

  private static long doubts(Pipeline plan) {
    return plan.summary().safe()
        ? 0
        : Plans.findings(
                new QueryPlan(
                    plan.select().query(),
                    QueryPlan.Runner.INITIATOR,
                    List.of(plan),
                    Distribution.UNKNOWN))
            .stream()
            .filter(Finding::doubtsRows)
            .count();
  }

  private static boolean isColocatedJoin(Pipeline plan) {
    return !plan.joins().isEmpty()
        && plan.joins().stream().allMatch(join -> join.proof() != null)
        && plan.summary().fanOuts() <= 1
        && !plan.summary().needsInitiator();
  }

  /** The first plan is that of the written order. */
  private Pipeline cheapest(List<Pipeline> plans) {
    List<Priced> priced =
        new ArrayList<>(
            plans.stream().map(plan -> new Priced(plan, tools.pricing().of(plan))).toList());
    Priced written = priced.get(0);
    priced.sort(Comparator.comparingDouble(one -> one.effort().cost()));
    Priced best =
        priced.remove(
            priced.get(0).effort().beats(written.effort())
                ? 0
                : IntStream.range(0, priced.size())
                    .filter(at -> priced.get(at).equals(written))
                    .findFirst()
                    .orElseThrow());
    Priced next = priced.get(0);
    Reason estimates =
        Phrase.ESTIMATES.of(
            outline(best.plan()), best.effort(), outline(next.plan()), next.effort());
    return best.plan()
        .noting(
            List.of(
                Finding.note(Site.of(best.plan().select(), "SELECT"), Rule.ESTIMATE, estimates)));
  }

  /** Such as "shop.orders, shop.vip broadcast". */
  private static List<String> outline(Pipeline plan) {
    return plan.sides().stream()
        .map(
            side ->
                side.input().relation().label()
                    + switch (side.exchange()) {
                      case LOCAL -> " colocated";
                      case BROADCAST -> " broadcast";
                      case GATHER -> " gathered";
                      case NONE -> plan.onShards() ? "" : " on the initiator";
                    })
        .toList();
  }
}
