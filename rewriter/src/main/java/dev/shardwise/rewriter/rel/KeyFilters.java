package dev.shardwise.rewriter.rel;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The filters on one key of a join that hold for the other too. */
public final class KeyFilters {
  private static final Set<String> COMPARISONS =
      Set.of("equals", "in", "between", "less", "lessorequals", "greater", "greaterorequals");

  private KeyFilters() {}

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
