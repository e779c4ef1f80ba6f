package dev.shardwise.lint.schema;

import dev.shardwise.rewriter.Rewriter;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.text.Tokens;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;

/** A Distributed table's sharding key, as SQL. It is empty if the table has none. */
public record ShardingKey(String sql) {
  public static ShardingKey of(Engine.Distributed engine) {
    return new ShardingKey(Objects.requireNonNullElse(engine.shardingKey(), ""));
  }

  /** In the order in which the key first names them. */
  public List<String> columns() {
    return namesOutside(List.of());
  }

  /** Whether it can stand in a list of arguments as it is, with no comment and no line break. */
  public boolean isOneExpression() {
    Tokens call = Tokens.of("(" + sql + ")");
    return call.unbalanced() < 0
        && call.closer(0) == call.size() - 1
        && call.arguments(0).size() == 1
        && call.text(call.arguments(0).get(0)).equals(sql)
        && sql.lines().count() == 1
        && IntStream.range(0, call.size()).noneMatch(at -> call.is(at, ";"));
  }

  /** Whether a row always gets the same value, so that it has a right shard. */
  public boolean isRepeatable() {
    return !sql.isEmpty() && Rewriter.isDeterministic(sql);
  }

  /** Whether rows that such a table would merge into one may go to different shards. */
  public boolean partsVersionsOf(Engine local) {
    return local instanceof Engine.Plain plain
        && plain.mergesRows()
        && !(isRepeatable() && namesOutside(plain.sortingKey()).isEmpty());
  }

  /**
   * Whether the engine keeps one of the rows that it merges. Sums add up wherever their rows lie.
   */
  public static boolean keepsOneVersion(Engine local) {
    return local instanceof Engine.Plain plain
        && plain.mergesRows()
        && !plain.name().matches(".*(Summing|Aggregating)MergeTree");
  }

  /** The columns that it reads other than through those expressions. */
  private List<String> namesOutside(List<String> expressions) {
    Tokens key = Tokens.of(sql);
    List<Tokens> parts = expressions.stream().map(Tokens::of).toList();
    Set<String> names = new LinkedHashSet<>();
    for (int at = 0; at < key.size(); ) {
      int from = at;
      int covered =
          parts.stream()
              .filter(part -> holdsAt(key, from, part))
              .mapToInt(Tokens::size)
              .max()
              .orElse(0);
      if (covered == 0 && key.kind(at).isName() && !key.is(at + 1, "(")) {
        names.add(key.value(at));
      }
      at += Math.max(1, covered);
    }
    return List.copyOf(names);
  }

  private static boolean holdsAt(Tokens key, int from, Tokens part) {
    return from + part.size() <= key.size()
        && IntStream.range(0, part.size())
            .allMatch(at -> key.value(from + at).equals(part.value(at)));
  }
}
