package dev.shardwise.rewriter.check;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.bind.Scalar;
import dev.shardwise.rewriter.dialect.Setting;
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
    for (Relation.Sharded sharded : context.sharded()) {
      Sharding sharding = skipping.colocation().keys().shardingOf(sharded);
      if (sharding != null && isPinnedAnywhere(sharding) && skipping.isMisplaced(sharding)) {
        return List.of(stopSkipping(sharded, sharding));
      }
    }
    return List.of();
  }

  private Finding stopSkipping(Relation.Sharded misplaced, Sharding sharding) {
    Site site =
        context
            .ownSelects()
            .flatMap(select -> select.inputs().stream())
            .filter(input -> input.relation().reach().sharded().contains(misplaced))
            .map(Site::of)
            .findFirst()
            .orElse(Site.STATEMENT);
    Setting skip = ShardSkipping.SKIP;
    Reason harm = Phrase.SKIPS_MISPLACED_ROWS.of(skip, misplaced.label());
    return context.settings().mayChange(skip)
            && !context.settings().mayBeOn(Setting.FORCE_OPTIMIZE_SKIP_UNUSED_SHARDS)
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
