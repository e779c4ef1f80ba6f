package dev.shardwise.rewriter.optimise;

import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Site;

/** One table of a planned SELECT, which a {@link SideRule} may narrow. */
record JoinSide(Tools tools, Block plan, int position) {
  Block logical() {
    return plan.logical();
  }

  Rel.Source source() {
    return logical().source(position);
  }

  Rel table() {
    return plan.tables().get(position);
  }

  Block with(Rel table) {
    return plan.withTable(position, table);
  }

  Site site() {
    return position == 0 ? source().site() : plan.joins().get(position - 1).site();
  }

  Block.Access access() {
    return plan.access(position);
  }

  /** Where nothing travels, the server filters and prunes a side itself. */
  boolean travels() {
    return access() != Block.Access.IN_PLACE && access() != Block.Access.LOCAL;
  }
}
