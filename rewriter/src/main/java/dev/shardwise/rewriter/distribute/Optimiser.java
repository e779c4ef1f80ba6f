package dev.shardwise.rewriter.distribute;

import dev.shardwise.rewriter.relation.Chain;
import dev.shardwise.rewriter.relation.Finding;
import dev.shardwise.rewriter.relation.Pipeline;
import java.util.Optional;
import java.util.function.Function;

/** Makes right plans faster. The planner asks it about each SELECT, from the innermost out. */
public interface Optimiser {
  /** For a text that is never rewritten. */
  Optimiser NONE =
      new Optimiser() {
        @Override
        public Pipeline choose(Pipeline written, Function<Order, Optional<Pipeline>> planner) {
          return written;
        }

        @Override
        public Pipeline improve(Pipeline plan) {
          return plan;
        }
      };

  /**
   * Another way for the shards to run a SELECT.
   *
   * @param finding says why it is right
   */
  record Order(Chain chain, Finding finding) {}

  /**
   * The best plan.
   *
   * @param planner gives the finished plan for an order, if the shards can run it
   */
  Pipeline choose(Pipeline written, Function<Order, Optional<Pipeline>> planner);

  /** A plan that gives the same rows. */
  Pipeline improve(Pipeline plan);
}
