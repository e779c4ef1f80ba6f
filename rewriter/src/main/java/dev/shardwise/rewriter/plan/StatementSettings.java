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

  private StatementSettings() {}

  static void check(Context context, Outcome outcome) {
    if (!context.hasInOrJoin || context.relations().noneMatch(context::readsShards)) {
      return;
    }
    Settings settings = context.server.settings;
    boolean joins = context.blocks.stream().anyMatch(block -> block.inputs().size() > 1);
    if (settings.isWritten(Setting.PROFILE)) {
      outcome.add(
          doubt(
              "The statement takes settings from a profile, which Shardwise cannot see. Set the profile for the user or the session."));
    }
    if (joins && settings.values(Setting.JOIN_ALGORITHM).contains("direct")) {
      outcome.add(doubt("A direct join cannot read a sharded table. Add hash to join_algorithm."));
    }
    if (settings.mayBeOn(Setting.ASTERISK_INCLUDE_VIRTUAL_COLUMNS)) {
      outcome.add(
          context.blocks.stream().allMatch(block -> block.names().stars().isEmpty())
              ? switchOff(
                  context,
                  Site.STATEMENT,
                  Setting.ASTERISK_INCLUDE_VIRTUAL_COLUMNS,
                  "a star that a rewrite adds must take the table's own columns alone")
              : doubt(
                  "With asterisk_include_virtual_columns, a star takes other columns from a Distributed table than from a local one."));
    }
    if (joins && settings.mayBeOn(Setting.ENFORCE_STRICT_IDENTIFIER_FORMAT)) {
      outcome.add(
          switchOff(
              context,
              Site.STATEMENT,
              Setting.ENFORCE_STRICT_IDENTIFIER_FORMAT,
              "the shards would refuse a label that has a table's name in it"));
    }
    if (context.server.turnsInsIntoJoins()) {
      keepIns(context, outcome);
    }
    outcome.addAll(new Limits(context).silentCuts());
  }

  /** What must change for an IN to be kept on the initiator by {@link InSpelling#PIN}. */
  static List<Choice> allowPin(Context context, Site site) {
    return context.server.cachesOnlyDeterministicQueries()
        ? List.of(
            switchOff(
                context,
                site,
                Setting.USE_QUERY_CACHE,
                "the cache refuses the rand() that keeps an IN on the initiator"))
        : List.of();
  }

  static Choice keepGuards(Context context, Site site) {
    return switchOff(
        context,
        site,
        Setting.ENABLE_OPTIMIZE_PREDICATE_EXPRESSION,
        "the old analyzer would run a condition that may throw before the one that guards it");
  }

  /** What must change for a correlated subquery to run over tables that {@code view()} hides. */
  static List<Choice> allowDecorrelation(Context context, Site site) {
    String harm = "the server could not otherwise decorrelate a subquery over view()";
    return context.server.neededToDecorrelate().entrySet().stream()
        .map(needed -> set(context, site, needed.getKey(), needed.getValue(), harm))
        .toList();
  }

  private static Choice switchOff(Context context, Site site, Setting setting, String harm) {
    return set(context, site, setting, "0", harm);
  }

  private static Choice set(
      Context context, Site site, Setting setting, String value, String harm) {
    return context.server.settings.mayChange(setting)
        ? cure(site, setting, value, harm, context.changeThroughout(setting, value))
        : Choice.doubt(
            site,
            Rule.UNSAFE_SETTING,
            "It needs "
                + setting
                + " = "
                + value
                + ", which this user may not set, because "
                + harm
                + ".");
  }

  private static Choice doubt(String reason) {
    return Choice.doubt(Site.STATEMENT, Rule.UNSAFE_SETTING, reason);
  }

  /** The harm is a clause that says what the user's value would do. */
  static Choice cure(Site site, Setting setting, String value, String harm, List<Change> changes) {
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
    String harm =
        "the server would make a correlated subquery of an IN, and refuse that on a cluster";
    plain.ifPresent(
        site -> outcome.add(switchOff(context, site, Setting.REWRITE_IN_TO_JOIN, harm)));
  }
}
