package dev.shardwise.driver.validation;

import dev.shardwise.driver.lookup.Row;
import dev.shardwise.driver.placement.Survey;
import dev.shardwise.rewriter.Assumptions;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.text.Quoting;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Holds one plan against the findings of the rounds that it shared. */
final class Judge {
  private Judge() {}

  /** The planner asks about more tables than its plan rests on. */
  static boolean needs(Assumptions plan, Assumption noted) {
    if (noted instanceof Assumption.Placed placed) {
      TableName table = placed.subject().table();
      return plan.placed().contains(table)
          || plan.partitions().stream().anyMatch(read -> read.table().equals(table));
    }
    if (noted instanceof Assumption.LayoutsAgree layouts) {
      return plan.shuffled().contains(layouts.table());
    }
    return !(noted instanceof Assumption.CopiesAgree copies)
        || plan.copies().contains(copies.table());
  }

  static Report of(Assumptions plan, List<Assumption> needed, Findings findings) {
    boolean definitionsHold = true;
    Set<TableName> changed = new HashSet<>();
    Set<TableName> unfit = new HashSet<>();
    List<Report.PartitionTest> tests = new ArrayList<>();
    for (Assumption assumption : needed) {
      if (assumption instanceof Assumption.Placed placed) {
        TableName table = placed.subject().table();
        Survey survey = findings.surveys().get(placed.subject());
        if (survey != null && survey.lagsBy(plan.maxLag())) {
          unfit.add(table);
        } else if (survey == null
            || (!survey.isWhole()
                && (plan.placed().contains(table) || survey.everyRow() == null))) {
          changed.add(table);
        } else if (!survey.isWhole()) {
          plan.partitions().stream()
              .filter(read -> read.table().equals(table))
              .forEach(read -> tests.add(test(read, survey)));
        }
      } else if (findings.broken().contains(assumption)) {
        if (assumption instanceof Assumption.CopiesAgree copies) {
          changed.add(copies.table());
        } else if (assumption instanceof Assumption.LayoutsAgree layouts) {
          unfit.add(layouts.table());
        } else {
          definitionsHold = false;
        }
      }
    }
    return new Report(definitionsHold, changed, unfit, tests, null, false);
  }

  /**
   * Only the server knows which partitions a filter picks, and only with the statement's values.
   */
  private static Report.PartitionTest test(Assumptions.Partitions read, Survey survey) {
    String sql =
        "SELECT %s count(), '%s' FROM (SELECT 1 FROM %s AS %s WHERE %s AND %s LIMIT 1)"
            .formatted(
                Row.MARK,
                Row.nonce(),
                survey.everyRow(),
                Quoting.name(read.alias()),
                Row.among("_partition_id", survey.doubtfulPartitions()),
                read.filter());
    return new Report.PartitionTest(read.table(), sql, read.parameters());
  }
}
