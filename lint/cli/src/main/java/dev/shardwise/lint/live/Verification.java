package dev.shardwise.lint.live;

import dev.shardwise.driver.catalog.LiveCatalog;
import dev.shardwise.rewriter.KeyMatch;
import dev.shardwise.rewriter.catalog.Table;
import java.util.ArrayList;
import java.util.List;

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
    List<List<TableCheck>> groups = new ArrayList<>();
    for (TableCheck check : checks) {
      if (check.verdict() == TableCheck.Status.PLACED) {
        groups.stream()
            .filter(group -> colocates(catalog, group.get(0), check))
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

  private static boolean colocates(LiveCatalog catalog, TableCheck left, TableCheck right) {
    List<String> leftKey = left.key().columns();
    List<String> rightKey = right.key().columns();
    return !leftKey.isEmpty()
        && leftKey.size() == rightKey.size()
        && JoinProbe.keysAgree(
            catalog, new KeyMatch(left.table().name(), leftKey, right.table().name(), rightKey));
  }
}
