package dev.shardwise.rewriter.rel;

import dev.shardwise.rewriter.bind.DataType;
import dev.shardwise.rewriter.bind.Input;
import dev.shardwise.rewriter.bind.InputColumn;
import dev.shardwise.rewriter.catalog.Column;
import org.jspecify.annotations.Nullable;

/** A column of one table, or one that an operator computes. It has no equal but itself. */
public final class ColumnId implements Expression {
  private final @Nullable TableRef table;
  private final String name;
  private final DataType type;

  ColumnId(@Nullable TableRef table, String name, DataType type) {
    this.table = table;
    this.name = name;
    this.type = type;
  }

  public static ColumnId computed(String label, DataType type) {
    return new ColumnId(null, label, type);
  }

  /** Null for one that is computed. */
  public @Nullable TableRef table() {
    return table;
  }

  /** For a computed one its label, which is empty where only the server knows it. */
  public String name() {
    return name;
  }

  public DataType type() {
    return type;
  }

  /** The column as the binder knows it, if it is of a table of FROM. */
  public @Nullable InputColumn bound() {
    Input input = table == null ? null : table.input();
    return input == null ? null : new InputColumn(input, name);
  }

  public boolean is(Column.Kind kind) {
    InputColumn bound = bound();
    return bound != null && bound.is(kind);
  }

  /** Such as {@code _part}, which a table has without declaring it. */
  public boolean isVirtual() {
    InputColumn bound = name.startsWith("_") ? bound() : null;
    return bound != null && bound.isVirtual();
  }

  @Override
  public String toString() {
    return name;
  }
}
