package dev.shardwise.rewriter.distribute;

import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Finding;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Makes right plans faster. The planner asks it about each SELECT, from the innermost out. */
public interface Optimiser {
  /** For a text that is never rewritten. */
  Optimiser NONE =
      new Optimiser() {
        @Override
        public Block choose(Block written, Function<Order, Optional<Block>> planner) {
          return written;
        }

        @Override
        public Block improve(Block plan) {
          return plan;
        }
      };

  /**
   * Another way for the shards to run a SELECT.
   *
   * @param findings say why it is right
   */
  record Order(Block block, List<Finding> findings) {
    public Order(Block block, Finding finding) {
      this(block, List.of(finding));
    }
  }

  /**
   * The best plan.
   *
   * @param planner gives the finished plan for an order, if the shards can run it
   */
  Block choose(Block written, Function<Order, Optional<Block>> planner);

  /** A plan that gives the same rows. */
  Block improve(Block plan);
}
