package dev.shardwise.rewriter.planner;

import dev.shardwise.rewriter.KeyMatch;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.ColumnId;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.TableRef;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Follows the keys of each IN and JOIN down to the columns of Distributed tables. */
final class KeyMatches {
  private final Map<TableRef, Rel.Source> sources = new HashMap<>();
  private final Map<ColumnId, Set<Stored>> origins = new HashMap<>();
  private final Set<KeyMatch> found = new LinkedHashSet<>();

  private record Stored(TableName table, String column) {}

  /** Equal values, and the stored columns that each comes from. */
  private record Pair(Set<Stored> left, Set<Stored> right) {}

  private KeyMatches() {}

  static List<KeyMatch> of(Context context) {
    KeyMatches matches = new KeyMatches();
    for (Block block : context.blocks()) {
      block.allSources().forEach(source -> matches.sources.put(source.ref(), source));
    }
    context.blocks().forEach(matches::read);
    return List.copyOf(matches.found);
  }

  private void read(Block block) {
    for (int join = 0; join < block.joins().size(); join++) {
      add(Lists.map(block.joinKeys().of(join), key -> new Pair(of(key.left()), of(key.right()))));
    }
    for (Expression.Subquery in : block.ins()) {
      List<Expression> left = in.left();
      add(
          IntStream.range(0, left.size())
              .mapToObj(at -> new Pair(of(left.get(at)), at(in.source(), at)))
              .toList());
    }
    add(
        block.where().stream()
            .filter(filter -> filter.is("equals") && filter.has(Expression.Outer.class::isInstance))
            .map(filter -> new Pair(of(filter.arguments().get(0)), of(filter.arguments().get(1))))
            .toList());
  }

  /** The pairs of one IN or JOIN that tie the same two tables make one key. */
  private void add(List<Pair> pairs) {
    Map<List<TableName>, KeyMatch> byTables = new LinkedHashMap<>();
    // WHERE may repeat what ON says.
    for (Pair pair : new LinkedHashSet<>(pairs)) {
      for (Stored left : pair.left) {
        for (Stored right : pair.right) {
          byTables.merge(
              List.of(left.table, right.table),
              new KeyMatch(left.table, List.of(left.column), right.table, List.of(right.column)),
              (one, more) ->
                  new KeyMatch(
                      one.left(),
                      Lists.concat(one.leftColumns(), more.leftColumns()),
                      one.right(),
                      Lists.concat(one.rightColumns(), more.rightColumns())));
        }
      }
    }
    found.addAll(byTables.values());
  }

  private Set<Stored> of(Expression value) {
    ColumnId column =
        (value.bare() instanceof Expression.Outer outer ? outer.value() : value).column();
    Rel.Source source =
        column == null || column.table() == null ? null : sources.get(column.table());
    if (column == null || source == null) {
      return Set.of();
    }
    Set<Stored> known = origins.get(column);
    if (known == null) {
      known =
          source instanceof Rel.Derived rows
              ? at(rows, rows.positionOf(column))
              : stored(source, column);
      origins.put(column, known);
    }
    return known;
  }

  /** Of the column at that position of a table or subquery. */
  private Set<Stored> at(Rel.Source source, int position) {
    List<List<? extends Expression>> branches =
        source instanceof Rel.Derived rows
            ? Lists.map(rows.subplan().blocks(), block -> block.root().expressions())
            : List.of(source.outputs());
    return branches.stream()
        .filter(items -> position >= 0 && position < items.size())
        .flatMap(items -> of(items.get(position)).stream())
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  private static Set<Stored> stored(Rel.Source source, ColumnId column) {
    Table table =
        source.relation() instanceof Relation.Sharded sharded ? sharded.distributed() : null;
    return table == null ? Set.of() : Set.of(new Stored(table.name(), column.name()));
  }
}
