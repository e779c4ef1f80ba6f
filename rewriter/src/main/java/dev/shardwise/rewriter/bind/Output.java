package dev.shardwise.rewriter.bind;

import org.jspecify.annotations.Nullable;

/**
 * A result column.
 *
 * @param label empty where only the server knows it
 * @param column the table column that it passes on unchanged, if any
 * @param item the item of the select list that it comes from
 */
public record Output(String label, @Nullable InputColumn column, Scalar item) {
  public DataType type() {
    return column == null ? DataType.UNKNOWN : column.type();
  }
}
