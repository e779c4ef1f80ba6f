package dev.shardwise.rewriter.bind;

import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.catalog.Table;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** All the columns of a table or subquery, in order. One whose label is not known has no name. */
public final class Columns {
  private static final int FEW = 12;

  private final List<Column> all;
  private @Nullable Map<String, Column> byName;

  Columns(List<Column> all) {
    this.all = all;
  }

  static @Nullable Columns of(@Nullable Table table) {
    return table == null || table.columns().isEmpty() ? null : new Columns(table.columns());
  }

  public List<Column> all() {
    return all;
  }

  public @Nullable Column get(String name) {
    if (all.size() <= FEW) {
      for (Column column : all) {
        if (column.name().equals(name)) {
          return column;
        }
      }
      return null;
    }
    if (byName == null) {
      byName = new HashMap<>();
      for (Column column : all) {
        byName.putIfAbsent(column.name(), column);
      }
    }
    return byName.get(name);
  }

  public boolean any(Predicate<Column> test) {
    for (Column column : all) {
      if (test.test(column)) {
        return true;
      }
    }
    return false;
  }

  boolean has(String name) {
    return get(name) != null;
  }
}
