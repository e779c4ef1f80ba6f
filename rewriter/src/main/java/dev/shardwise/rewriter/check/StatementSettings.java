package dev.shardwise.rewriter.check;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.dialect.Setting;
import dev.shardwise.rewriter.dialect.Settings;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.rel.Finding;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Site;
import dev.shardwise.rewriter.rel.Subplan;
import java.util.ArrayList;
import java.util.List;

/** Settings that go wrong on a cluster wherever in the statement its IN or JOIN stands. */
record StatementSettings(Context context) {
  List<Finding> check(Subplan root) {
    List<Finding> findings = new ArrayList<>(0);
    Settings settings = context.settings();
    boolean joins = Lists.any(context.blocks(), block -> !block.joins().isEmpty());
    if (settings.isWritten(Setting.PROFILE)) {
      findings.add(doubt(Phrase.PROFILE_UNSEEN));
    }
    if (joins && settings.values(Setting.JOIN_ALGORITHM).contains("direct")) {
      findings.add(doubt(Phrase.DIRECT_JOIN));
    }
    if (settings.mayBeOn(Setting.ASTERISK_INCLUDE_VIRTUAL_COLUMNS)) {
      findings.add(
          context.ownSelects().allMatch(select -> select.stars().isEmpty())
              ? set(
                  Site.STATEMENT,
                  Setting.ASTERISK_INCLUDE_VIRTUAL_COLUMNS,
                  "0",
                  Phrase.ADDED_STAR_WIDENS)
              : doubt(Phrase.STAR_TAKES_VIRTUAL_COLUMNS)
                  .wrongAsWritten(
                      context.ownSelects().anyMatch(StatementSettings::hasStarOverShards)));
    }
    if (joins && settings.mayBeOn(Setting.ENFORCE_STRICT_IDENTIFIER_FORMAT)) {
      findings.add(
          set(Site.STATEMENT, Setting.ENFORCE_STRICT_IDENTIFIER_FORMAT, "0", Phrase.LABEL_REFUSED));
    }
    if (context.server().turnsInsIntoJoins()) {
      root.allBlocks().stream()
          .flatMap(block -> block.ins().stream())
          .filter(in -> !in.ref().isExists() && !in.isGlobal())
          .map(in -> in.source().subject().text().own() ? in.site() : Site.STATEMENT)
          .findFirst()
          .map(site -> set(site, Setting.REWRITE_IN_TO_JOIN, "0", Phrase.IN_WOULD_BE_CORRELATED))
          .ifPresent(findings::add);
    }
    return findings;
  }

  /** What must change for a correlated subquery to run over tables that {@code view()} hides. */
  List<Finding> forCorrelation() {
    Phrase harm = Phrase.NO_DECORRELATION;
    boolean hides =
        context.blocks().stream()
            .filter(context::isCorrelated)
            .anyMatch(block -> Lists.any(block.tablesAndSets(), Rel.Source::isShardedTable));
    return !hides
        ? List.of()
        : context.server().neededToDecorrelate().entrySet().stream()
            .map(needed -> set(Site.STATEMENT, needed.getKey(), needed.getValue(), harm))
            .toList();
  }

  private static boolean hasStarOverShards(BoundSelect select) {
    return select.isOutermost()
        && select.stars().stream().anyMatch(star -> star.written().plain())
        && select.inputs().stream().allMatch(input -> input.relation() instanceof Relation.Sharded);
  }

  private Finding set(Site site, Setting setting, String value, Phrase harm) {
    return context.settings().mayChange(setting)
        ? Finding.cure(site, setting, value, harm.of())
        : Finding.doubt(
            site, Rule.UNSAFE_SETTING, Phrase.SETTING_IS_FIXED.of(setting, value, harm.of()));
  }

  private static Finding doubt(Phrase reason) {
    return Finding.doubt(Site.STATEMENT, Rule.UNSAFE_SETTING, reason.of());
  }
}
