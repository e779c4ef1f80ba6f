package dev.shardwise.rewriter.check;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.dialect.Setting;
import dev.shardwise.rewriter.dialect.Settings;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.rel.Finding;
import dev.shardwise.rewriter.rel.Site;
import dev.shardwise.rewriter.syntax.Target;
import dev.shardwise.rewriter.text.Span;
import java.util.List;

/**
 * By default a Distributed table takes an INSERT's rows, and sends them on after it has returned.
 */
final class CompleteWrites {
  private static final Setting WAITS = Setting.INSERT_DISTRIBUTED_SYNC;

  private CompleteWrites() {}

  /** A value in the statement itself is the author's choice. */
  static List<Finding> check(Context context) {
    Settings settings = context.settings();
    if (!settings.mayBeOff(WAITS) || settings.isWritten(WAITS) || !mayBeSentOn(context)) {
      return List.of();
    }
    Site site = new Site(Span.of(context.statement().parts().get(0).span().to() - 1), "INSERT");
    Reason harm = Phrase.ROWS_ARRIVE_LATER.of();
    return List.of(
        settings.mayChange(WAITS)
            ? Finding.cure(site, WAITS, "1", harm)
            : Finding.doubt(
                site, Rule.UNSAFE_SETTING, Phrase.SETTING_IS_FIXED.of(WAITS, "1", harm)));
  }

  private static boolean mayBeSentOn(Context context) {
    Target target = context.statement().target();
    return target instanceof Target.Named named
        ? context
            .catalog()
            .table(context.nameOf(named))
            .filter(
                table ->
                    !(table.engine() instanceof Engine.Plain
                        || table.engine() instanceof Engine.Lookup))
            .isPresent()
        : target != null && target.isSharded();
  }
}
