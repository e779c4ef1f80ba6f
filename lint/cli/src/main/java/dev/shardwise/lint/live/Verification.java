package dev.shardwise.lint.live;

import dev.shardwise.driver.catalog.LiveCatalog;
import dev.shardwise.lint.fix.Planning;
import dev.shardwise.rewriter.Options;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.text.Quoting;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The checks of some tables.
 *
 * @param joinable groups of tables that can be joined shard by shard, on their key columns
 */
public record Verification(List<TableCheck> tables, List<List<TableCheck>> joinable) {

  public static Verification of(LiveCatalog catalog, List<Table> distributed, Progress progress) {
    List<TableCheck> checks = new ArrayList<>();
    for (Table table : distributed) {
      progress.at(checks.size(), distributed.size(), "tables checked");
      checks.add(TableCheck.of(catalog, table));
    }
    // Only tables that were just found placed are offered, so trust spares a second scan.
    Planning planning =
        new Planning(
                catalog,
                catalog.session(),
                Options.DEFAULTS.withoutRecasting().withColocate(Options.Colocate.TRUST))
            .withoutOptimisations();
    List<List<TableCheck>> groups = new ArrayList<>();
    for (TableCheck check : checks) {
      if (check.verdict() == TableCheck.Status.PLACED) {
        groups.stream()
            .filter(group -> colocates(planning, group.get(0), check))
            .findFirst()
            .ifPresentOrElse(
                group -> group.add(check), () -> groups.add(new ArrayList<>(List.of(check))));
      }
    }
    return new Verification(checks, groups.stream().filter(group -> group.size() > 1).toList());
  }

  public boolean has(TableCheck.Status verdict) {
    return tables.stream().anyMatch(table -> table.verdict() == verdict);
  }

  /** Asks the planner itself, so that this cannot disagree with the driver. */
  private static boolean colocates(Planning planning, TableCheck left, TableCheck right) {
    List<String> leftKey = left.key().columns();
    List<String> rightKey = right.key().columns();
    if (leftKey.isEmpty() || leftKey.size() != rightKey.size()) {
      return false;
    }
    String condition =
        IntStream.range(0, leftKey.size())
            .mapToObj(
                i -> "l." + Quoting.name(leftKey.get(i)) + " = r." + Quoting.name(rightKey.get(i)))
            .collect(Collectors.joining(" AND "));
    String join =
        "SELECT count() FROM %s AS l JOIN %s AS r ON %s"
            .formatted(left.table().name().sql(), right.table().name().sql(), condition);
    return planning.plan(join).decisions().stream()
        .anyMatch(d -> d.strategy() == Strategy.COLOCATE);
  }
}
