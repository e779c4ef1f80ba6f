package dev.shardwise.rewriter.check;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.dialect.Fault.Step;
import dev.shardwise.rewriter.dialect.Setting;
import dev.shardwise.rewriter.hazard.Hazards;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Finding;
import dev.shardwise.rewriter.rel.Site;
import java.util.List;

/** Keeps joins from putting small blocks together, where the server then loses rows. */
final class MergedBlocks {
  /** Either of them is enough to have blocks merged. */
  private static final List<Setting> SIZES =
      List.of(Setting.MIN_JOINED_BLOCK_SIZE_ROWS, Setting.MIN_JOINED_BLOCK_SIZE_BYTES);

  private MergedBlocks() {}

  static List<Finding> check(Context context) {
    for (Block select : context.blocks()) {
      Reason fault =
          select.joins().isEmpty()
              ? null
              : new Hazards(context, select).of(Step.MERGE_JOINED_BLOCKS);
      if (fault != null) {
        return cure(context, fault);
      }
    }
    return List.of();
  }

  private static List<Finding> cure(Context context, Reason fault) {
    List<Setting> set = SIZES.stream().filter(context.settings()::mayBeOn).toList();
    return set.stream().allMatch(context.settings()::mayChange)
        ? set.stream().map(size -> Finding.cure(Site.STATEMENT, size, "0", fault)).toList()
        : List.of(
            Finding.wrong(
                Site.STATEMENT,
                Rule.UNSAFE_SETTING,
                Phrase.SETTING_IS_FIXED.of(set.get(0), "0", fault)));
  }
}
