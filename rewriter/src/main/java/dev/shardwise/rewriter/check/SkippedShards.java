package dev.shardwise.rewriter.check;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.bind.Scalar;
import dev.shardwise.rewriter.dialect.Setting;
import dev.shardwise.rewriter.distribute.Colocation;
import dev.shardwise.rewriter.distribute.Context;
import dev.shardwise.rewriter.distribute.ShardSkipping;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.relation.Finding;
import dev.shardwise.rewriter.relation.Sharding;
import dev.shardwise.rewriter.relation.Site;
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
    Colocation colocation = skipping.colocation();
    for (Relation.Sharded sharded : context.sharded()) {
      Sharding sharding = colocation.keys().shardingOf(sharded);
      if (sharding == null
          || !isPinnedAnywhere(sharding)
          || colocation.isTrusted(sharding)
          || colocation.assumeIfValidated(sharding)) {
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
    return context
        .ownSelects()
        .flatMap(select -> select.inputs().stream())
        .filter(input -> input.relation().reach().sharded().contains(table))
        .map(Site::of)
        .findFirst()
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
    return context.selects().stream()
        .anyMatch(
            select ->
                select.inputs().stream().limit(1).anyMatch(first -> first.relation().equals(table))
                    && ShardSkipping.pins(select, sharding.columns()));
  }

  /** A filter reaches the key through aliases and through the equalities of joins. */
  private boolean isPinnedAnywhere(Sharding sharding) {
    List<List<String>> alike =
        context.selects().stream()
            .flatMap(select -> select.scalars().stream())
            .filter(part -> part instanceof Scalar.Alias || part.is("equals"))
            .map(
                part ->
                    ShardSkipping.names(
                            part instanceof Scalar.Alias ? List.of(part) : part.operands())
                        .toList())
            .toList();
    Set<String> names = new HashSet<>(sharding.columns());
    int known = 0;
    while (known < names.size()) {
      known = names.size();
      alike.stream().filter(group -> !Collections.disjoint(group, names)).forEach(names::addAll);
    }
    return skipping.anySelectPins(names);
  }
}
