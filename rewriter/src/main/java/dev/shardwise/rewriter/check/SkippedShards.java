package dev.shardwise.rewriter.check;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.dialect.Setting;
import dev.shardwise.rewriter.layout.Colocator;
import dev.shardwise.rewriter.layout.ShardSkipping;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.Finding;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Sharding;
import dev.shardwise.rewriter.rel.Site;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The user's own filters skip shards wrongly where rows are misplaced. */
record SkippedShards(Context context, ShardSkipping skipping) {
  List<Finding> check() {
    if (!skipping.isOn()) {
      return List.of();
    }
    Colocator colocator = skipping.colocator();
    for (Relation.Sharded sharded : context.sharded()) {
      Sharding sharding = colocator.keys().shardingOf(sharded);
      if (sharding == null
          || !isPinnedAnywhere(sharding)
          || colocator.isTrusted(sharding)
          || colocator.assumeIfValidated(sharding)) {
        continue;
      }
      if (skipping.isMisplaced(sharding)) {
        return List.of(stopSkipping(sharded, sharding));
      }
      // Where it must stay on, the setting is the user's word that no row is misplaced.
      if (context.catalog().provesPlacement() && mayStop()) {
        Reason harm = Phrase.MAY_SKIP_ROWS.of(ShardSkipping.SKIP, sharded.label());
        return List.of(Finding.cure(siteOf(sharded), ShardSkipping.SKIP, "0", harm));
      }
    }
    return List.of();
  }

  private Site siteOf(Relation.Sharded table) {
    return context.blocks().stream()
        .filter(Block::isOwnText)
        .flatMap(block -> block.sources().stream())
        .filter(source -> source.reads().sharded().contains(table))
        .map(Rel.Source::site)
        .reduce((outer, inner) -> inner)
        .orElse(Site.STATEMENT);
  }

  private boolean mayStop() {
    return context.settings().mayChange(ShardSkipping.SKIP)
        && !context.settings().mayBeOn(Setting.FORCE_OPTIMIZE_SKIP_UNUSED_SHARDS);
  }

  private Finding stopSkipping(Relation.Sharded misplaced, Sharding sharding) {
    Site site = siteOf(misplaced);
    Setting skip = ShardSkipping.SKIP;
    Reason harm = Phrase.SKIPS_MISPLACED_ROWS.of(skip, misplaced.label());
    return mayStop()
        ? Finding.cure(site, skip, "0", harm)
        : Finding.doubt(site, Rule.UNSAFE_SETTING, Phrase.SETTING_IS_FIXED.of(skip, "0", harm))
            .wrongAsWritten(isPinnedWhereRead(misplaced, sharding));
  }

  /** Only then is it certain that the server skips shards. */
  private boolean isPinnedWhereRead(Relation.Sharded table, Sharding sharding) {
    return Lists.any(
        context.blocks(),
        block ->
            !block.tables().isEmpty()
                && table.equals(block.source(0).relation())
                && ShardSkipping.pins(block, sharding.columns()));
  }

  /** A filter reaches the key through aliases and through the equalities of joins. */
  private boolean isPinnedAnywhere(Sharding sharding) {
    List<List<String>> alike = new ArrayList<>();
    for (Block block : context.blocks()) {
      block
          .items()
          .forEach(
              item ->
                  alike.add(
                      ShardSkipping.names(List.of(item.column(), item.value()))
                          .filter(name -> !name.isEmpty())
                          .toList()));
      block.parts().stream()
          .filter(part -> part instanceof Expression.Named || part.is("equals"))
          .forEach(
              part ->
                  alike.add(
                      ShardSkipping.names(
                              part instanceof Expression.Named ? List.of(part) : part.operands())
                          .toList()));
    }
    Set<String> names = new HashSet<>(sharding.columns());
    int known = 0;
    while (known < names.size()) {
      known = names.size();
      alike.stream().filter(group -> !Collections.disjoint(group, names)).forEach(names::addAll);
    }
    return skipping.anySelectPins(names);
  }
}
