package dev.shardwise.lint.live;

import dev.shardwise.rewriter.Rewriter;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.text.Tokens;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a sharding key is made of.
 *
 * @param columns in the order that the key first names them
 * @param repeatable whether a row always gets the same value, so that it has a right shard
 */
record ShardingKey(List<String> columns, boolean repeatable) {
  static ShardingKey of(Table table, @Nullable String expression) {
    Tokens tokens = Tokens.of(expression == null ? "" : expression);
    Set<String> columns = new LinkedHashSet<>();
    for (int at = 0; at < tokens.size(); at++) {
      if (tokens.kind(at).isName()
          && !tokens.is(at + 1, "(")
          && table.column(tokens.value(at)).isPresent()) {
        columns.add(tokens.value(at));
      }
    }
    return new ShardingKey(
        List.copyOf(columns), expression != null && Rewriter.isDeterministic(tokens.sql()));
  }
}
