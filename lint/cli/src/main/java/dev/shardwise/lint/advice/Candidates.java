package dev.shardwise.lint.advice;

import dev.shardwise.lint.advice.KeySql.Side;
import dev.shardwise.lint.live.JoinProbe;
import dev.shardwise.lint.move.Layout;
import dev.shardwise.lint.schema.ShardingKey;
import dev.shardwise.rewriter.KeyMatch;
import dev.shardwise.rewriter.catalog.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The steps that the search may take. Each gives some tables a layout, and the planner vouches that
 * these agree.
 */
final class Candidates {
  private final Movable movable;
  private final List<List<Side>> groups;
  private final Map<List<Object>, Boolean> agreements = new HashMap<>();

  Candidates(Movable movable, List<KeyMatch> matches) {
    this.movable = movable;
    Set<List<Side>> pairs = new LinkedHashSet<>();
    for (KeyMatch match : matches) {
      // Any one column of a join's key is enough to colocate it.
      for (int at = 0; at < match.leftColumns().size(); at++) {
        pairs.add(
            sides(
                match,
                List.of(match.leftColumns().get(at)),
                List.of(match.rightColumns().get(at))));
      }
      pairs.add(sides(match, match.leftColumns(), match.rightColumns()));
    }
    pairs.removeIf(pair -> !pair.stream().allMatch(Side::isInserted));
    Map<Side, Map<TableName, Side>> stars = new LinkedHashMap<>();
    for (List<Side> pair : pairs) {
      for (Side centre : pair) {
        Map<TableName, Side> star =
            stars.computeIfAbsent(centre, one -> new LinkedHashMap<>(Map.of(name(one), one)));
        pair.forEach(side -> star.putIfAbsent(name(side), side));
      }
    }
    this.groups =
        Stream.concat(
                pairs.stream(), stars.values().stream().map(star -> List.copyOf(star.values())))
            .map(group -> group.stream().distinct().toList())
            .filter(
                group -> group.stream().map(Candidates::name).distinct().count() == group.size())
            .distinct()
            .toList();
  }

  private List<Side> sides(KeyMatch match, List<String> left, List<String> right) {
    return List.of(
        new Side(movable.table(match.left()), left), new Side(movable.table(match.right()), right));
  }

  /** Those that keep a key which some table has come first, as they move fewer rows. */
  List<Map<TableName, Layout>> from(Map<TableName, Layout> state) {
    List<Map<TableName, Layout>> steps = new ArrayList<>();
    for (List<Side> group : groups) {
      for (Side leader : group) {
        ShardingKey key = keyOf(leader, state);
        if (key.isRepeatable() && Set.copyOf(key.columns()).equals(Set.copyOf(leader.columns()))) {
          steps.add(
              step(leader, key.sql(), group, side -> KeySql.like(key.sql(), leader, side), state));
        }
      }
    }
    for (List<Side> group : groups) {
      Side first = group.get(0);
      steps.add(
          step(
              first,
              KeySql.fresh(first, group),
              group,
              side -> List.of(KeySql.fresh(side, group)),
              state));
    }
    return steps;
  }

  private Map<TableName, Layout> step(
      Side leader,
      String key,
      List<Side> group,
      Function<Side, List<String>> spellings,
      Map<TableName, Layout> state) {
    Map<TableName, Layout> step = new LinkedHashMap<>();
    for (Side side : group) {
      Stream.concat(Stream.of(keyOf(side, state).sql()), spellings.apply(side).stream())
          .filter(own -> !own.isEmpty() && agree(leader, key, side, own))
          .findFirst()
          .ifPresent(own -> step.put(name(side), new Layout(own)));
    }
    return step;
  }

  private boolean agree(Side one, String key, Side other, String otherKey) {
    if (one.equals(other) && !key.equals(otherKey)) {
      return false;
    }
    Map<TableName, Layout> layouts = new HashMap<>(Map.of(name(one), new Layout(key)));
    layouts.put(name(other), new Layout(otherKey));
    KeyMatch match = new KeyMatch(name(one), one.columns(), name(other), other.columns());
    return agreements.computeIfAbsent(
        List.of(layouts, match),
        unused -> JoinProbe.keysAgree(new WhatIf(movable.catalog(), layouts), match));
  }

  private ShardingKey keyOf(Side side, Map<TableName, Layout> state) {
    Layout layout = state.get(name(side));
    return layout == null
        ? ShardingKey.of(movable.engine(name(side)))
        : new ShardingKey(Objects.requireNonNullElse(layout.key(), ""));
  }

  private static TableName name(Side side) {
    return side.table().name();
  }
}
