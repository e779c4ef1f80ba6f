package dev.shardwise.rewriter.optimise;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.ColumnId;
import dev.shardwise.rewriter.rel.Equality;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Movability;
import dev.shardwise.rewriter.rel.Wrappers;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Asks of a right side's key what WHERE asks of the left key that it is joined to. A right row that
 * fails matches only left rows that fail too. WHERE drops those, matched or not.
 *
 * <pre>Filter[l.k = 7](Join[l.k = r.k](l, r))  becomes  Filter(Join(l, Filter[r.k = 7](r)))</pre>
 */
public final class CarryFilter implements SideRule {
  private static final Set<String> COMPARISONS =
      Set.of("equals", "in", "between", "less", "lessorequals", "greater", "greaterorequals");

  @Override
  public Rule id() {
    return Rule.CARRY_FILTER;
  }

  @Override
  public Optional<Narrowed> apply(JoinSide side) {
    Tools tools = side.tools();
    // A copy on the sharding key could skip shards that the original does not.
    List<Expression> carried =
        side.access() == Block.Access.LOCAL
                || !tools.context().mayRecast(id())
                || tools.skipping().isOn()
            ? List.of()
            : to(side.logical(), side.position()).stream()
                .filter(
                    filter ->
                        tools.form(side.plan()).mayName(filter.columns().get(0))
                            && tools.context().mayCopy(filter))
                .toList();
    return carried.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Narrowed(
                side.with(Wrappers.filtered(side.table(), carried)),
                Phrase.FILTER_CARRIED.of(side.source().label())));
  }

  /**
   * The conditions of WHERE that the table at that position may be filtered by, over its own keys.
   */
  public static List<Expression> to(Block block, int position) {
    List<Expression> carried = new ArrayList<>(0);
    Set<List<ColumnId>> seen = new HashSet<>();
    List<Equality> ofOwnJoin =
        position > 0 && block.joinKeys().filtersCommuteFrom(position - 1)
            ? block.joinKeys().of(position - 1)
            : List.of();
    for (Equality keys :
        Lists.concat(
            ofOwnJoin, Lists.map(block.joinKeys().innerKeys(position), Equality::flipped))) {
      if (keys.left().type().hasValuesOf(keys.right().type())
          && seen.add(List.of(keys.left(), keys.right()))) {
        block.where().stream()
            .filter(filter -> keys.left().equals(comparedWithConstants(filter)))
            .forEach(filter -> carried.add(filter.replacing(Map.of(keys.left(), keys.right()))));
      }
    }
    return carried;
  }

  /**
   * The column, if the condition compares a bare one with constants; otherwise null. Such a
   * condition cannot throw.
   */
  public static @Nullable ColumnId comparedWithConstants(Expression filter) {
    List<ColumnId> columns =
        COMPARISONS.contains(filter.functionName()) ? filter.columns() : List.of();
    return columns.size() == 1
            && Movability.isDeterministic(filter)
            && filter.arguments().stream()
                .allMatch(operand -> operand.column() != null || operand.isConstant())
        ? columns.get(0)
        : null;
  }
}
