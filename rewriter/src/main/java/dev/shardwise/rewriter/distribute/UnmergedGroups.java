package dev.shardwise.rewriter.distribute;

import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.layout.ShardSkipping;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.ColumnId;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Partitioning;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Requirement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Where it skips shards, the server leaves each shard's groups unmerged if they seem to be by the
 * sharding key. It knows the key by name, and looks for it through aliases, ALIAS columns and
 * functions that it holds to be injective. Any function is taken for such a one here.
 *
 * @param key the columns of the first table's sharding key
 */
record UnmergedGroups(Block plan, List<String> key, ShardSkipping skipping) {
  /** Whether it may do so to groups whose rows lie on several shards. */
  boolean mayBeWrong() {
    Rel.Distinct distinct = plan.find(Rel.Distinct.class);
    return Stream.of(
            plan.groupKeys(),
            plan.limitBy(),
            distinct == null ? List.<Expression>of() : distinct.expressions())
        .anyMatch(groups -> !liesByKey(groups) && misleads(groups));
  }

  private boolean misleads(List<Expression> groups) {
    List<Expression> parts = new ArrayList<>();
    groups.forEach(group -> group.visit(parts::add));
    BoundSelect select = plan.written();
    if (select != null
        && !select.stars().isEmpty()
        && (plan.hasUnknownColumns()
            || groups.stream().anyMatch(Expression.Literal.class::isInstance))) {
      return !groups.isEmpty();
    }
    // A result column goes by its label too.
    plan.items().stream()
        .filter(item -> Lists.indexOf(groups, item.value()) >= 0)
        .forEach(
            item -> parts.add(new Expression.Named(item.value(), item.column().name(), false)));
    List<Expression> namesakes = parts.stream().filter(part -> !takenFor(part).isEmpty()).toList();
    Set<String> named =
        namesakes.stream().flatMap(part -> takenFor(part).stream()).collect(Collectors.toSet());
    return named.containsAll(key)
        && !(namesakes.stream().allMatch(this::isKeyItself) && liesByKey(namesakes));
  }

  /** The columns of the key that the server may see in this very part. */
  private List<String> takenFor(Expression part) {
    return key.stream().filter(ShardSkipping.namesOf(part)::contains).toList();
  }

  private boolean isKeyItself(Expression namesake) {
    ColumnId column = namesake.column();
    return column != null
        && plan.joinKeys().position(column) == 0
        && takenFor(namesake).equals(List.of(column.name()));
  }

  private boolean liesByKey(List<Expression> groups) {
    return Partitioning.of(plan.from()).keys().stream()
        .anyMatch(
            placed ->
                placed.slots().stream().allMatch(slot -> Requirement.isAmong(slot, groups))
                    && placed.claims().stream().noneMatch(skipping::isMisplaced));
  }
}
