package dev.shardwise.driver.placement;

import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.text.Span;
import dev.shardwise.rewriter.text.Tokens;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the definition of a local table says about the columns of the sharding key. */
public final class KeyStorage {
  private final String engine;
  private final Tokens create;
  private final List<String> columns;
  private final boolean fixed;

  /** {@code tableKeys} is the text of the sorting key and the partition key. */
  KeyStorage(String engine, String create, String tableKeys, List<String> columns) {
    this.engine = engine;
    this.create = Tokens.of(create);
    this.columns = columns;
    this.fixed = Tokens.of(tableKeys).bareNames().containsAll(columns);
  }

  /** The server refuses to change a column of the sorting key or the partition key. */
  boolean mayChange() {
    return !fixed;
  }

  /**
   * Why a row could get a new key while its part keeps its name, or null.
   *
   * @param patched whether the table has been seen with a lightweight update
   */
  @Nullable String obstacle(boolean patched) {
    if (!engine.endsWith("MergeTree")) {
      return "its engine " + engine + " has no parts";
    }
    if (!says("ORDER", "BY")) {
      return "it is defined in the old syntax, which names parts in another way";
    }
    String change = null;
    if (engine.matches(".*(Summing|Aggregating|Coalescing|Graphite).*")
        || says("GROUP", "BY")
        || hasColumnTtl()) {
      change = "a merge";
    } else if (patched || says("enable_block_offset_column", "=")) {
      change = "a lightweight UPDATE";
    }
    return fixed || change == null
        ? null
        : change + " may change its sharding key unseen, as that is not in its ORDER BY";
  }

  /** Outside all brackets, and so not in a projection. */
  private boolean says(String word, String next) {
    for (int at = 0; at < create.size(); at = create.is(at, "(") ? create.closer(at) + 1 : at + 1) {
      if (create.is(at, word) && create.is(at + 1, next)) {
        return true;
      }
    }
    return false;
  }

  /** Whether the table has a column of that name and type. */
  boolean declares(Column column) {
    Tokens type = Tokens.of(column.type());
    return definitions()
        .anyMatch(
            own ->
                create.value(own.from()).equals(column.name())
                    && !create.is(own.from() + 1 + type.size(), "(")
                    && IntStream.range(0, type.size())
                        .allMatch(at -> create.value(own.from() + 1 + at).equals(type.value(at))));
  }

  private Stream<Span> definitions() {
    return IntStream.range(0, create.size())
        .filter(at -> create.is(at, "("))
        .limit(1)
        .boxed()
        .flatMap(opener -> create.arguments(opener).stream());
  }

  private boolean hasColumnTtl() {
    return definitions()
        .filter(column -> columns.contains(create.value(column.from())))
        .anyMatch(
            column ->
                IntStream.range(column.from(), column.to()).anyMatch(at -> create.is(at, "TTL")));
  }
}
