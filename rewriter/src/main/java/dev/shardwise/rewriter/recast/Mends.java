package dev.shardwise.rewriter.recast;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.layout.LostMatches;
import dev.shardwise.rewriter.layout.Shards;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.Finding;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Subplan;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;

/** Says in the tree what a statement means on one node, where a cluster would read it otherwise. */
public record Mends(Context context) {
  /**
   * One node applies the first table's FINAL to the others, and a cluster only under some plans.
   */
  public Subplan spreadFinal() {
    return !context.server().spreadsFinal()
        ? context.tree()
        : context
            .tree()
            .everywhere(
                subplan ->
                    subplan.map(
                        block ->
                            block.joins().isEmpty()
                                    || !(block.source(0) instanceof Rel.Scan first
                                        && first.isFinal())
                                    || !subplan.reads().readsShards()
                                ? block
                                : block.map(
                                    source ->
                                        source instanceof Rel.Scan scan
                                                && !scan.isFinal()
                                                && mergesRows(scan)
                                            ? scan.withFinal(true)
                                                .noting(
                                                    Finding.edit(
                                                        scan.site(),
                                                        Strategy.KEEP,
                                                        Rule.UNSAFE_SETTING,
                                                        Phrase.FINAL_SPREADS.of(scan.label())))
                                            : source,
                                    UnaryOperator.identity())));
  }

  /** Or may, where the last table is unknown. It does not spread into a view or a Merge table. */
  private boolean mergesRows(Rel.Scan scan) {
    Table table = scan.relation().table();
    Engine engine = table == null ? null : context.holder(table).engine();
    return engine instanceof Engine.Plain plain
        ? plain.mergesRows()
        : engine instanceof Engine.Distributed
            || engine instanceof Engine.Proxy
            || engine instanceof Engine.Opaque;
  }

  /** On one node a local table has all the rows, which here its Distributed table has. */
  public Subplan wholeTables() {
    LostMatches parts = new LostMatches(new Shards(context, context.sharded()));
    return context.sharded().isEmpty()
        ? context.tree()
        : context
            .tree()
            .everywhere(
                subplan ->
                    subplan.map(
                        block -> {
                          // A label would show the other name, and a SQL function is not ours to
                          // change.
                          List<Rel.Source> fixed =
                              block.ins().stream()
                                  .filter(
                                      in -> in.ref().showsInLabel() || !in.ref().isWrittenIn(block))
                                  .map(Expression.Subquery::source)
                                  .toList();
                          return block.mapSources(
                              source ->
                                  source instanceof Rel.Scan scan && Lists.indexOf(fixed, scan) < 0
                                      ? whole(scan, parts)
                                      : source);
                        }));
  }

  private static Rel.Source whole(Rel.Scan scan, LostMatches parts) {
    Table distributed = scan.relation() instanceof Relation.Plain local ? parts.over(local) : null;
    if (distributed == null
        || !scan.ref().isNamed()
        || !distributed.columns().equals(Objects.requireNonNull(scan.relation().table()).columns())
        // A table with no key may stand over copies, which would then all be read.
        || ((Engine.Distributed) distributed.engine()).shardingKey() == null
        || !parts.lacksRows(scan.relation())) {
      return scan;
    }
    return new Rel.Scan(scan.ref(), Relation.Sharded.of(distributed), scan.isFinal())
        .noting(
            Finding.edit(
                scan.ref().nameSite(),
                Strategy.KEEP,
                Rule.LOCAL_JOIN_NOT_COLOCATED,
                Phrase.READ_WHOLE.of(distributed.name(), scan.label())));
  }
}
