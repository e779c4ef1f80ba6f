package dev.shardwise.rewriter.bind;

import dev.shardwise.rewriter.catalog.Column;

/** A column of one table of a FROM clause. */
public record InputColumn(Input input, String name) implements Referent {
  public DataType type() {
    Column column = input.declared(name);
    return column == null ? DataType.UNKNOWN : new DataType(column.type());
  }

  public boolean is(Column.Kind kind) {
    Column column = input.declared(name);
    return column != null && column.kind() == kind;
  }

  /** Such as {@code _part}, which a table has without declaring it. */
  public boolean isVirtual() {
    return name.startsWith("_") && input.declared(name) == null;
  }

  @Override
  public String toString() {
    return name;
  }
}
