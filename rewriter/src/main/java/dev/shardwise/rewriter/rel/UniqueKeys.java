package dev.shardwise.rewriter.rel;

import java.util.Collection;
import java.util.List;
import java.util.Objects;

/**
 * The sets of columns in which no two rows of an operator agree. A table has none: no engine
 * enforces one.
 */
public final class UniqueKeys {
  private UniqueKeys() {}

  /** Whether these columns hold such a set. */
  public static boolean areAmong(Rel rel, Collection<ColumnId> columns) {
    if (rel instanceof Rel.Derived derived) {
      List<ColumnId> inner = derived.subplan().outputs();
      return areAmong(
          derived.subplan().root(),
          columns.stream().map(derived::positionOf).filter(at -> at >= 0).map(inner::get).toList());
    }
    if (rel instanceof Rel.Project project) {
      return areAmong(
          project.input(),
          project.items().stream()
              .filter(item -> columns.contains(item.column()))
              .map(item -> item.value().column())
              .filter(Objects::nonNull)
              .toList());
    }
    if (rel instanceof Rel.Aggregate aggregate) {
      return aggregate.subtotals() == null && allIn(aggregate.keys(), columns);
    }
    if (rel instanceof Rel.Distinct distinct && allIn(distinct.expressions(), columns)) {
      return true;
    }
    boolean addsRows =
        rel instanceof Rel.Join
            || rel instanceof Rel.ArrayJoin
            || (rel instanceof Rel.Sort sort && sort.fills());
    return rel instanceof Rel.Stage stage
        ? !addsRows && areAmong(stage.input(), columns)
        : rel instanceof Rel.OneRow;
  }

  private static boolean allIn(List<Expression> keys, Collection<ColumnId> columns) {
    return keys.stream().allMatch(key -> key.column() != null && columns.contains(key.column()));
  }
}
