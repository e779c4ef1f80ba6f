package dev.shardwise.rewriter.plan;

import dev.shardwise.rewriter.scope.Block;
import dev.shardwise.rewriter.scope.ColumnRef;
import dev.shardwise.rewriter.scope.Input;
import dev.shardwise.rewriter.scope.Names;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.syntax.Join;
import dev.shardwise.rewriter.syntax.Join.Kind;
import dev.shardwise.rewriter.syntax.Join.Strictness;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A FROM clause as the server runs it: a first table, and then one join at a time.
 *
 * @param reordered whether the tables are in another order than in the text
 */
record Chain(Block block, Input first, List<Step> steps, boolean reordered) {
  /** Two columns that are equal in every pair of rows that a join matches. */
  record Pair(ColumnRef left, ColumnRef right, @Nullable Expr written) {}

  /** The SELECT must have a FROM. */
  static Chain of(Block block, Server server) {
    List<Step> steps = new ArrayList<>();
    for (Join join : block.select().joins()) {
      Strictness strictness = join.head().strictness();
      if (strictness == Strictness.DEFAULT) {
        strictness =
            join.kind() != Kind.CROSS && server.joinsAnyByDefault()
                ? Strictness.ANY
                : Strictness.ALL;
      }
      Expr on = join.on();
      steps.add(
          new Step(
              block.inputs().get(steps.size() + 1),
              join,
              join.kind(),
              strictness,
              on == null ? List.of() : on.conjuncts()));
    }
    return new Chain(block, block.inputs().get(0), steps, false);
  }

  /** The table at this position: 0 for the first, and {@code i + 1} for that of step {@code i}. */
  Input input(int position) {
    return position == 0 ? first : steps.get(position - 1).right();
  }

  int position(Input input) {
    int position = 0;
    while (!input(position).equals(input)) {
      position++;
    }
    return position;
  }

  /** Whether WHERE would drop the same rows if it came before this step. */
  boolean filtersCommuteFrom(int step) {
    return steps.subList(step, steps.size()).stream().allMatch(Step::treatsLeftRowsAlone);
  }

  List<Expr> whereConjuncts() {
    Expr where = block.select().where();
    return where == null ? List.of() : where.conjuncts();
  }

  /** The columns that this step matches: by ON, by USING, or for an inner join by WHERE. */
  List<Pair> pairs(int index) {
    Step step = steps.get(index);
    List<Pair> pairs = new ArrayList<>();
    step.conditions().forEach(condition -> addPair(condition, index, true, pairs));
    if (step.isPlainInner() && filtersCommuteFrom(index + 1)) {
      whereConjuncts().forEach(condition -> addPair(condition, index, false, pairs));
    }
    for (Expr key : step.written().using()) {
      if (key instanceof Expr.Name name && name.simple()) {
        addUsing(name.last(), index, pairs);
      }
    }
    return pairs;
  }

  private void addPair(Expr condition, int index, boolean inOn, List<Pair> pairs) {
    if (!(condition instanceof Expr.Equality equality)) {
      return;
    }
    List<Expr> lefts = equality.left().members();
    List<Expr> rights = equality.right().members();
    for (int i = 0; i < lefts.size() && lefts.size() == rights.size(); i++) {
      ColumnRef one = column(lefts.get(i), inOn);
      ColumnRef other = column(rights.get(i), inOn);
      if (one != null && other != null) {
        boolean flipped = position(one.input()) > position(other.input());
        Pair pair =
            new Pair(
                flipped ? other : one, flipped ? one : other, lefts.size() == 1 ? equality : null);
        if (position(pair.left().input()) <= index && position(pair.right().input()) == index + 1) {
          pairs.add(pair);
        }
      }
    }
  }

  /** In ON, the left table does not always win a name that both have. */
  private @Nullable ColumnRef column(Expr expr, boolean inOn) {
    Names names = block.names();
    boolean tied =
        expr instanceof Expr.Name name && name.simple() && names.owners(name.last()).size() > 1;
    return inOn && tied ? null : names.column(expr);
  }

  private void addUsing(String name, int index, List<Pair> pairs) {
    ColumnRef left = block.names().usingColumn(name, index + 1);
    ColumnRef right = block.inputs().get(index + 1).ref(name);
    if (left != null && right != null) {
      // Only a single join with USING is ever reordered, and then its sides are swapped.
      pairs.add(reordered ? new Pair(right, left, null) : new Pair(left, right, null));
    }
  }
}
