package dev.shardwise.lint.command;

import dev.shardwise.driver.config.PlannerOptions;
import dev.shardwise.lint.fix.Planning;
import dev.shardwise.lint.text.InputException;
import dev.shardwise.rewriter.Options;
import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.text.Quoting;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The driver's planner options, as flags. A flag overrides the same option in the URL. */
final class PlanOptions {
  @Option(
      names = "--colocate",
      paramLabel = "MODE",
      description = "verify (the default; needs --url), trust or off.")
  Options.@Nullable Colocate colocate;

  @Option(
      names = "--trust",
      paramLabel = "TABLE",
      split = ",",
      description = "Distributed tables whose rows you know to lie where the sharding key says.")
  List<String> trust = new ArrayList<>();

  @Option(
      names = "--placed-alike",
      paramLabel = "DB.TABLE.COLUMN,...",
      description = "Tables that your own loader places alike, each by the named column.")
  List<String> placedAlike = new ArrayList<>();

  @Option(
      names = "--disable",
      paramLabel = "RULE",
      split = ",",
      description = "Rules to neither report nor fix. 'all' stands for the optimisations.")
  List<String> disable = new ArrayList<>();

  @Option(
      names = "--global-in",
      paramLabel = "MODE",
      description = "auto, on or off: GLOBAL IN as the cure for a repeated subquery.")
  Options.@Nullable Toggle globalIn;

  @Option(
      names = "--small-table-rows",
      paramLabel = "N",
      description = "Spend no optimisation on a table with fewer rows.")
  @Nullable String smallTableRows;

  @Option(
      names = "--max-broadcast-rows",
      paramLabel = "N",
      description = "Warn of a broadcast with more rows.")
  @Nullable String maxBroadcastRows;

  Set<Rule> disabled() {
    Set<Rule> rules = EnumSet.noneOf(Rule.class);
    for (String id : disable) {
      if (id.equalsIgnoreCase("all")) {
        rules.addAll(PlannerOptions.parse(Map.of("shardwise.disable", "all")).disabled());
      } else {
        rules.add(
            Rule.withId(id.strip())
                .orElseThrow(
                    () ->
                        new InputException(
                            "--disable " + id + ": no such rule; `shardwise rules` lists them")));
      }
    }
    return rules;
  }

  Planning applyTo(Planning planning) {
    Options given = parse(planning.session().database());
    Stream.concat(
            given.trusted().stream(),
            given.placedAlike().stream().flatMap(g -> g.keySet().stream()))
        .filter(name -> planning.catalog().table(name).isEmpty())
        .findFirst()
        .ifPresent(
            name -> {
              throw new InputException(
                  "--trust or --placed-alike names " + name + ", which is not in the catalog");
            });
    Options base = planning.options();
    return planning
        .with(
            base.withColocate(colocate == null ? base.colocate() : colocate)
                .withTrusted((trust.isEmpty() ? base : given).trusted())
                .withPlacedAlike((placedAlike.isEmpty() ? base : given).placedAlike())
                .withGlobalInForPrimaryKey(
                    globalIn == null ? base.globalInForPrimaryKey() : globalIn)
                .withSmallTableRows((smallTableRows == null ? base : given).smallTableRows())
                .withMaxBroadcastRows((maxBroadcastRows == null ? base : given).maxBroadcastRows()))
        .without(disabled());
  }

  private Options parse(String database) {
    Map<String, String> options = new HashMap<>();
    options.put(
        "shardwise.trust",
        trust.stream()
            .map(name -> name.contains(".") ? name : Quoting.name(database) + "." + name)
            .collect(Collectors.joining(",")));
    options.put("shardwise.placed_alike", String.join(";", placedAlike));
    if (smallTableRows != null) {
      options.put("shardwise.small_table_rows", smallTableRows);
    }
    if (maxBroadcastRows != null) {
      options.put("shardwise.max_broadcast_rows", maxBroadcastRows);
    }
    try {
      return PlannerOptions.parse(options);
    } catch (IllegalArgumentException e) {
      throw new InputException(String.valueOf(e.getMessage()), e);
    }
  }
}
