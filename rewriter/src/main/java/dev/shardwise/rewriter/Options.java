package dev.shardwise.rewriter;

import dev.shardwise.rewriter.catalog.TableName;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The user's choices for the planner. Start from {@link #DEFAULTS}.
 *
 * @param trusted Distributed tables whose placement is taken on trust
 * @param placedAlike groups of Distributed tables that the user's own loader places alike, each by
 *     the named column
 * @param globalInForPrimaryKey the cure of {@link Rule#REPEATED_SUBQUERY} for old servers
 * @param disabled rules that are switched off; each must be {@link Rule#optional}
 * @param smallTableRows no optimisation is spent on a table with fewer rows. With 0, every
 *     optimisation is applied wherever it is right, whatever the sizes.
 * @param maxBroadcastRows a broadcast estimated above this gets {@link Rule#LARGE_BROADCAST}, and a
 *     gather {@link Rule#LARGE_GATHER}
 * @param savesMemory whether the plan with the least memory is wanted, as another has run out of it
 */
public record Options(
    Colocate colocate,
    Set<TableName> trusted,
    List<Map<TableName, String>> placedAlike,
    Toggle globalInForPrimaryKey,
    Set<Rule> disabled,
    long smallTableRows,
    long maxBroadcastRows,
    Output output,
    boolean savesMemory) {

  public static final Options DEFAULTS =
      new Options(
          Colocate.VERIFY,
          Set.of(),
          List.of(),
          Toggle.AUTO,
          Set.of(),
          50_000,
          100_000_000,
          Output.CHEAPEST,
          false);

  /** When rows count as placed by their sharding key. */
  public enum Colocate {
    VERIFY,
    TRUST,
    OFF
  }

  /** How a plan is written. */
  public enum Output {
    /** As edits to the user's text, unless that gives no right plan. */
    EDITS,
    /** As edits, or with a SELECT written anew where that is cheaper. */
    CHEAPEST,
    /** With every SELECT written anew that can be, which serves to test that. */
    UNPARSED
  }

  /** A behaviour that is chosen by the server's version unless it is forced. */
  public enum Toggle {
    AUTO,
    ON,
    OFF
  }

  public Options {
    trusted = Set.copyOf(trusted);
    placedAlike = placedAlike.stream().<Map<TableName, String>>map(Map::copyOf).toList();
    disabled = Set.copyOf(disabled);
    for (Rule rule : disabled) {
      if (!rule.optional()) {
        throw new IllegalArgumentException(
            "rule " + rule.id() + " keeps results right, and cannot be switched off");
      }
    }
  }

  public Options withColocate(Colocate value) {
    return new Options(
        value,
        trusted,
        placedAlike,
        globalInForPrimaryKey,
        disabled,
        smallTableRows,
        maxBroadcastRows,
        output,
        savesMemory);
  }

  public Options withTrusted(Set<TableName> value) {
    return new Options(
        colocate,
        value,
        placedAlike,
        globalInForPrimaryKey,
        disabled,
        smallTableRows,
        maxBroadcastRows,
        output,
        savesMemory);
  }

  public Options withPlacedAlike(List<Map<TableName, String>> value) {
    return new Options(
        colocate,
        trusted,
        value,
        globalInForPrimaryKey,
        disabled,
        smallTableRows,
        maxBroadcastRows,
        output,
        savesMemory);
  }

  public Options withGlobalInForPrimaryKey(Toggle value) {
    return new Options(
        colocate,
        trusted,
        placedAlike,
        value,
        disabled,
        smallTableRows,
        maxBroadcastRows,
        output,
        savesMemory);
  }

  public Options withDisabled(Set<Rule> value) {
    return new Options(
        colocate,
        trusted,
        placedAlike,
        globalInForPrimaryKey,
        value,
        smallTableRows,
        maxBroadcastRows,
        output,
        savesMemory);
  }

  /** With every rule off that is about speed alone, but the limits on size, which guard. */
  public Options withoutOptimisations() {
    Set<Rule> all = new HashSet<>(disabled);
    Arrays.stream(Rule.values())
        .filter(
            rule -> rule.optional() && rule != Rule.LARGE_BROADCAST && rule != Rule.LARGE_GATHER)
        .forEach(all::add);
    return withDisabled(all).withOutput(Output.EDITS);
  }

  /** With no optimisation but those that only take rows and columns from what is sent. */
  public Options withOnlyFilters() {
    Set<Rule> all = new HashSet<>(withoutOptimisations().disabled());
    all.removeIf(
        rule ->
            !disabled.contains(rule)
                && Set.of(
                        Rule.FILTER_EARLY, Rule.CARRY_FILTER, Rule.PRUNE_COLUMNS, Rule.DISTINCT_IN)
                    .contains(rule));
    return withDisabled(all);
  }

  /**
   * For a tool that writes plans into source files. The rules that are left out pay at today's
   * sizes only, and recast a query so far that its author would not know it again.
   */
  public Options withoutRecasting() {
    Set<Rule> all = new HashSet<>(disabled);
    all.addAll(
        List.of(
            Rule.JOIN_ORDER,
            Rule.MIRROR_RIGHT_JOIN,
            Rule.COLOCATE_SUBQUERY,
            Rule.CARRY_FILTER,
            Rule.FILTER_SUBQUERY,
            Rule.MERGE_SUBQUERY,
            Rule.FACTOR_OR,
            Rule.DECORRELATE,
            Rule.AGGREGATE_EARLY,
            Rule.LIMIT_EARLY,
            Rule.STREAM_FIRST_TABLE,
            Rule.SHUFFLE,
            Rule.JOIN_IN_PASSES,
            Rule.FINISH_ON_SHARDS,
            Rule.ONE_SHARD,
            Rule.BUSHY_JOIN,
            Rule.CUT_SUBQUERY));
    return withDisabled(all).withOutput(Output.EDITS);
  }

  public Options withOutput(Output value) {
    return new Options(
        colocate,
        trusted,
        placedAlike,
        globalInForPrimaryKey,
        disabled,
        smallTableRows,
        maxBroadcastRows,
        value,
        savesMemory);
  }

  public Options withSmallTableRows(long value) {
    return new Options(
        colocate,
        trusted,
        placedAlike,
        globalInForPrimaryKey,
        disabled,
        value,
        maxBroadcastRows,
        output,
        savesMemory);
  }

  public Options withMaxBroadcastRows(long value) {
    return new Options(
        colocate,
        trusted,
        placedAlike,
        globalInForPrimaryKey,
        disabled,
        smallTableRows,
        value,
        output,
        savesMemory);
  }

  public Options savingMemory() {
    return new Options(
        colocate,
        trusted,
        placedAlike,
        globalInForPrimaryKey,
        disabled,
        smallTableRows,
        maxBroadcastRows,
        output,
        true);
  }
}
