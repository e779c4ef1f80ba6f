package dev.shardwise.rewriter.plan;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.rewriter.edit.Change;
import dev.shardwise.rewriter.scope.Membership;
import dev.shardwise.rewriter.syntax.Expr;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Settings that go wrong on a cluster wherever in the statement its IN or JOIN stands. */
final class StatementSettings {
  static final String BARE_FILTER =
      "additional_table_filters names a table without its database, or by an alias, which the shards would miss";

  private static final String IN_TO_JOIN =
      "rewrite_in_to_join would make a correlated subquery of an IN, which the server refuses on a cluster";

  private StatementSettings() {}

  static void check(Context context, Outcome outcome) {
    Settings settings = context.server.settings;
    boolean hasProfile = settings.isWritten(Setting.PROFILE);
    if (!context.hasInOrJoin
        || !(hasProfile || context.server.turnsInsIntoJoins())
        || !readsShards(context)) {
      return;
    }
    if (hasProfile) {
      outcome.add(
          Choice.doubt(
              Site.STATEMENT,
              Rule.UNSAFE_SETTING,
              "The statement takes settings from a profile, which Shardwise cannot see. Set the profile for the user or the session."));
    }
    if (context.server.turnsInsIntoJoins()) {
      keepIns(context, outcome);
    }
  }

  /** The harm is a clause that says what the user's value would do. */
  static Choice cure(Site site, Setting setting, int value, String harm, List<Change> changes) {
    String reason = "It runs with " + setting + " = " + value + ", because " + harm + ".";
    return Choice.of(site, Strategy.KEEP, Rule.UNSAFE_SETTING, reason, changes);
  }

  /**
   * The server matches a filter to the text that a shard gets, in which tables have other names.
   */
  static boolean filtersByBareName(Context context) {
    return context.server.filteredNames().stream().anyMatch(name -> !name.contains("."));
  }

  /** Whether only GLOBAL keeps the server from making a join of this IN. */
  static boolean needsGlobal(Context context, Membership in) {
    return in.expr() instanceof Expr.In
        && context.server.turnsInsIntoJoins()
        && !context.server.settings.mayChange(Setting.REWRITE_IN_TO_JOIN);
  }

  private static void keepIns(Context context, Outcome outcome) {
    Map<Site, Strategy> moved = new HashMap<>();
    outcome.choices().stream()
        .filter(choice -> choice.strategy() != Strategy.KEEP && !choice.rule().optional())
        .forEach(choice -> moved.put(choice.site(), choice.strategy()));
    Optional<Site> plain =
        context.blocks.stream()
            .flatMap(block -> block.memberships().stream())
            .filter(in -> in.expr() instanceof Expr.In)
            .filter(
                in ->
                    moved.getOrDefault(
                            Site.of(in), in.global() ? Strategy.BROADCAST : Strategy.KEEP)
                        != Strategy.BROADCAST)
            .map(Site::of)
            .findFirst();
    Setting setting = Setting.REWRITE_IN_TO_JOIN;
    plain.ifPresent(
        site ->
            outcome.add(
                context.server.settings.mayChange(setting)
                    ? cure(site, setting, 0, IN_TO_JOIN, context.changeThroughout(setting, 0))
                    : Choice.doubt(
                        site,
                        Rule.UNSAFE_SETTING,
                        "It may fail, because "
                            + IN_TO_JOIN
                            + ". Switch that setting off for this user.")));
  }

  private static boolean readsShards(Context context) {
    return context.blocks.stream()
        .anyMatch(
            block ->
                block.inputs().stream().anyMatch(input -> context.readsShards(input.relation()))
                    || block.memberships().stream()
                        .anyMatch(in -> context.readsShards(in.right())));
  }
}
