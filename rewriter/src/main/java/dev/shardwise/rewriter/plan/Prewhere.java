package dev.shardwise.rewriter.plan;

import dev.shardwise.rewriter.scope.Block;
import dev.shardwise.rewriter.scope.ColumnRef;
import dev.shardwise.rewriter.scope.Input;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.syntax.Join.Kind;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** PREWHERE filters one table as it is read, so it has to stay with that table. */
final class Prewhere {
  private Prewhere() {}

  /** Whether the SELECT has a PREWHERE on this table. One that names no column is on the first. */
  static boolean reads(Block block, Input input) {
    Expr prewhere = block.clauses().prewhere();
    if (prewhere == null) {
      return false;
    }
    boolean onLaterTable = prewhere.has(expr -> isOn(block, expr, null));
    return input.equals(block.inputs().get(0))
        ? !onLaterTable
        : prewhere.has(expr -> isOn(block, expr, input));
  }

  /** With a null table: whether it is a column of any but the first. */
  private static boolean isOn(Block block, Expr expr, @Nullable Input input) {
    return expr instanceof Expr.Name name
        && block.names().columnsBehind(name).stream()
            .map(ColumnRef::input)
            .anyMatch(
                owner ->
                    input == null ? !owner.equals(block.inputs().get(0)) : owner.equals(input));
  }

  /** It can move into a subquery over the table unless it needs something from outside. */
  static void requireMovable(Context context, Block block, Input input, Expr prewhere)
      throws Refusal {
    boolean padded =
        block.select().joins().stream()
            .anyMatch(join -> join.kind() == Kind.RIGHT || join.kind() == Kind.FULL);
    if (padded && block.select().where() != null && !context.server.newAnalyzer()) {
      throw new Refusal(
          "beside a WHERE, the old analyzer applies PREWHERE after an outer join too");
    }
    if (needsOuterNames(block, input, prewhere, List.of()) || !context.mayCopy(prewhere.span())) {
      throw new Refusal("its PREWHERE uses more than the columns of " + input.relation().label());
    }
  }

  private static boolean needsOuterNames(Block block, Input input, Expr expr, List<String> bound) {
    if (expr instanceof Expr.Name name) {
      return !bound.contains(name.parts().get(0)) && !isOwn(block, input, name);
    }
    List<String> inside =
        expr instanceof Expr.Lambda lambda
            ? Stream.concat(bound.stream(), lambda.parameters().stream()).toList()
            : bound;
    return expr instanceof Expr.Aliased
        || expr.children().stream().anyMatch(child -> needsOuterNames(block, input, child, inside));
  }

  private static boolean isOwn(Block block, Input input, Expr.Name name) {
    ColumnRef column = block.names().directColumn(name);
    boolean isTable = block.memberships().stream().anyMatch(in -> in.operand().equals(name));
    boolean first =
        name.simple()
            && input.equals(block.inputs().get(0))
            && input.column(name.last()) != null
            && block.names().isMergedByUsing(name.last())
            && !block.names().isAlias(name.last());
    return isTable || first || (column != null && column.input().equals(input));
  }
}
