package dev.shardwise.rewriter;

import dev.shardwise.rewriter.catalog.TableName;
import java.util.List;

/** An IN or JOIN matches these columns of one Distributed table with those of another, in order. */
public record KeyMatch(
    TableName left, List<String> leftColumns, TableName right, List<String> rightColumns) {
  public KeyMatch {
    leftColumns = List.copyOf(leftColumns);
    rightColumns = List.copyOf(rightColumns);
  }
}
