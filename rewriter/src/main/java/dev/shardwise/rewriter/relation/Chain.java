package dev.shardwise.rewriter.relation;

import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.Input;
import dev.shardwise.rewriter.bind.JoinStep;
import dev.shardwise.rewriter.bind.JoinStep.Equality;
import dev.shardwise.rewriter.bind.Scalar;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A FROM clause as the server runs it: a first table, and then one join at a time. */
public final class Chain {
  private final BoundSelect select;
  private final List<Input> order = new ArrayList<>();
  private final List<JoinStep> steps;
  private final int[] positions;
  private final boolean reordered;
  private int lastUnsplittable = -1;
  private @Nullable Map<Integer, List<Equality>> whereEqualities;

  /** A FROM clause that is written anew. */
  public Chain(BoundSelect select, Input first, List<JoinStep> steps) {
    this(select, first, steps, true);
  }

  private Chain(BoundSelect select, Input first, List<JoinStep> steps, boolean reordered) {
    this.reordered = reordered;
    this.select = select;
    this.steps = steps;
    this.positions = new int[steps.size() + 1];
    order.add(first);
    for (JoinStep step : steps) {
      lastUnsplittable = step.treatsLeftRowsAlone() ? lastUnsplittable : order.size() - 1;
      positions[step.right().index()] = order.size();
      order.add(step.right());
    }
  }

  /** The SELECT must have a FROM. */
  public static Chain of(BoundSelect select) {
    return new Chain(select, select.inputs().get(0), select.joins(), false);
  }

  public BoundSelect select() {
    return select;
  }

  public Input first() {
    return order.get(0);
  }

  /** The tables: the first, and then that of each step. */
  public List<Input> order() {
    return order;
  }

  public List<JoinStep> steps() {
    return steps;
  }

  /** Whether the tables, or their conditions, are in another order than in the text. */
  public boolean isReordered() {
    return reordered;
  }

  public int position(Input input) {
    return positions[input.index()];
  }

  /** Whether WHERE would drop the same rows if it came before this step. */
  public boolean filtersCommuteFrom(int step) {
    return lastUnsplittable < step;
  }

  /** The columns that this step matches, left to right: by ON, by USING, or if inner by WHERE. */
  public List<Equality> equalities(int index) {
    JoinStep step = steps.get(index);
    List<Equality> all = new ArrayList<>();
    for (Scalar condition : step.conditions()) {
      Equality.of(condition).stream()
          .map(this::leftToRight)
          .filter(pair -> joinedAt(pair) == index)
          .forEach(all::add);
    }
    if (isMatchedByWhere(index)) {
      if (whereEqualities == null) {
        whereEqualities =
            select.filters().stream()
                .flatMap(filter -> Equality.of(filter).stream())
                .map(this::leftToRight)
                .collect(Collectors.groupingBy(this::joinedAt));
      }
      all.addAll(whereEqualities.getOrDefault(index, List.of()));
    }
    step.using().forEach(pair -> all.add(leftToRight(pair)));
    return all;
  }

  /** The equalities of WHERE that can be the ON of this step, which is a comma or a CROSS JOIN. */
  public List<Scalar> conditionsForOn(int index) {
    return equalities(index).stream()
        .filter(Equality::mayMoveToOn)
        .map(pair -> Objects.requireNonNull(pair.written()))
        .toList();
  }

  /** What holds of each left row whose matches count. */
  public Pins leftPins(int index) {
    return pins(index, filtersCommuteFrom(index));
  }

  /** What holds of each right row that a left row matches. */
  public Pins rightPins(int index) {
    return pins(index, isMatchedByWhere(index));
  }

  private Pins pins(int index, boolean whereToo) {
    List<Scalar> conditions = steps.get(index).conditions();
    return new Pins(
        whereToo
            ? Stream.concat(conditions.stream(), select.filters().stream()).toList()
            : conditions);
  }

  private boolean isMatchedByWhere(int index) {
    return steps.get(index).isPlainInner() && filtersCommuteFrom(index + 1);
  }

  private Equality leftToRight(Equality pair) {
    return position(pair.left().input()) > position(pair.right().input()) ? pair.flipped() : pair;
  }

  private int joinedAt(Equality pair) {
    return pair.left().input().equals(pair.right().input())
        ? -1
        : position(pair.right().input()) - 1;
  }
}
