package dev.shardwise.rewriter.optimise;

import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.ColumnId;
import dev.shardwise.rewriter.bind.Input;
import dev.shardwise.rewriter.bind.JoinStep;
import dev.shardwise.rewriter.bind.JoinStep.Equality;
import dev.shardwise.rewriter.bind.Scalar;
import dev.shardwise.rewriter.bind.Scalar.Nature;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.cost.Estimates;
import dev.shardwise.rewriter.distribute.Totality;
import dev.shardwise.rewriter.relation.Chain;
import dev.shardwise.rewriter.syntax.Join;
import dev.shardwise.rewriter.syntax.Tokens;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Joins the tables in another order. A condition of an inner join goes to the first inner join that
 * has its tables. A LEFT JOIN keeps its ON: what becomes of a left row there does not depend on
 * what else that row is joined with.
 */
record Reordering(Estimates estimates, Chain written) {
  /**
   * Takes at each step the table that leaves the fewest rows, among those that an equality ties to
   * the ones before.
   */
  Optional<Chain> startingAt(Input first) {
    BoundSelect select = written.select();
    JoinStep only = written.steps().get(0);
    if (!only.written().using().isEmpty()) {
      return only.usingKeepsTypes()
          ? Optional.of(new Chain(select, first, List.of(inner(written.first(), only, List.of()))))
          : Optional.empty();
    }
    List<Scalar> conditions = innerConditions();
    if (!conditions.stream().allMatch(this::mayMove)
        || !written.steps().stream().allMatch(this::mayBeWrittenAnew)) {
      return Optional.empty();
    }
    Set<Input> joined = new HashSet<>(Set.of(first));
    List<JoinStep> steps = new ArrayList<>();
    while (joined.size() < select.inputs().size()) {
      Input next =
          select.inputs().stream()
              .filter(input -> !joined.contains(input) && mayComeNext(input, joined, conditions))
              .min(
                  Comparator.<Input, Boolean>comparing(
                          input -> awaitsItsKey(input, joined, conditions))
                      .thenComparingDouble(input -> growth(input, joined, conditions)))
              .orElse(null);
      if (next == null) {
        return Optional.empty();
      }
      joined.add(next);
      JoinStep own = written.steps().get((next.equals(written.first()) ? first : next).index() - 1);
      if (own.kind() == Join.Kind.LEFT) {
        steps.add(own);
      } else {
        Predicate<Scalar> isReady = condition -> joined.containsAll(tablesOf(condition));
        steps.add(inner(next, own, conditions.stream().filter(isReady).toList()));
        conditions.removeIf(isReady);
      }
    }
    return conditions.isEmpty() ? Optional.of(new Chain(select, first, steps)) : Optional.empty();
  }

  /** With the first join, which is a RIGHT JOIN, as a LEFT JOIN. */
  Optional<Chain> mirrored() {
    BoundSelect select = written.select();
    JoinStep step = written.steps().get(0);
    List<JoinStep> later = written.steps().subList(1, written.steps().size());
    boolean usesKeys = !step.written().using().isEmpty();
    // A SEMI or ANTI join fills the other side's columns in a way of its own, and USING the columns
    // that it merges.
    boolean showsFilling =
        !select.stars().isEmpty()
            || select.references().stream()
                .filter(name -> !select.readsBeforeJoins(name) || !later.isEmpty())
                .anyMatch(
                    name ->
                        name.referent() instanceof ColumnId column
                            && (select.usingNames().contains(column.name())
                                || (step.strictness() != Join.Strictness.ALL
                                    && column.input().equals(written.first()))));
    boolean same =
        step.strictness() != Join.Strictness.ANY
            && step.strictness() != Join.Strictness.ASOF
            && (usesKeys ? step.usingKeepsTypes() : mayBeWrittenAnew(step))
            && !((usesKeys || step.strictness() != Join.Strictness.ALL) && showsFilling)
            && later.stream()
                .allMatch(
                    one ->
                        (one.kind() == Join.Kind.LEFT || one.isPlainInner())
                            && !one.conditions().isEmpty()
                            && mayBeWrittenAnew(one));
    return same
        ? Optional.of(
            new Chain(
                select,
                step.right(),
                Stream.concat(Stream.of(step.mirrored(written.first())), later.stream()).toList()))
        : Optional.empty();
  }

  private boolean mayBeWrittenAnew(JoinStep step) {
    return step.conditions().stream().allMatch(this::mayMove)
        && (step.isPlainInner()
            || (step.strictness() != Join.Strictness.ASOF
                && !written.equalities(step.right().index() - 1).isEmpty()));
  }

  private boolean mayComeNext(Input input, Set<Input> joined, List<Scalar> conditions) {
    JoinStep own = input.index() == 0 ? null : written.steps().get(input.index() - 1);
    if (own != null && own.kind() == Join.Kind.LEFT) {
      return own.conditions().stream()
          .flatMap(on -> tablesOf(on).stream())
          .allMatch(table -> table.equals(input) || joined.contains(table));
    }
    return conditions.stream().anyMatch(condition -> ties(condition, input, joined));
  }

  /**
   * A table that could be colocated waits for the table that it is matched to by its sharding key.
   */
  private static boolean awaitsItsKey(Input input, Set<Input> joined, List<Scalar> conditions) {
    List<Input> partners =
        keys(input, conditions).stream()
            .filter(pair -> isShardedBy(pair.right()) && isShardedBy(pair.left()))
            .map(pair -> pair.left().input())
            .toList();
    return !partners.isEmpty() && partners.stream().noneMatch(joined::contains);
  }

  private static boolean isShardedBy(ColumnId column) {
    Table table = column.input().relation().table();
    if (table == null
        || !(table.engine() instanceof Engine.Distributed engine)
        || engine.shardingKey() == null) {
      return false;
    }
    Tokens key = Tokens.of(engine.shardingKey());
    return IntStream.range(0, key.size()).anyMatch(at -> key.value(at).equals(column.name()));
  }

  private double growth(Input input, Set<Input> joined, List<Scalar> conditions) {
    JoinStep own = input.index() == 0 ? null : written.steps().get(input.index() - 1);
    boolean left = own != null && own.kind() == Join.Kind.LEFT;
    List<Equality> keys =
        keys(input, own != null && left ? own.conditions() : conditions).stream()
            .filter(pair -> joined.contains(pair.left().input()))
            .toList();
    double matches = estimates.matches(written.select(), input, keys);
    return left ? Math.max(1, matches) : matches;
  }

  /** The equalities with that table on their right. */
  private static List<Equality> keys(Input input, List<Scalar> conditions) {
    return conditions.stream()
        .flatMap(condition -> Equality.of(condition).stream())
        .map(pair -> pair.left().input().equals(input) ? pair.flipped() : pair)
        .filter(pair -> pair.right().input().equals(input) && !pair.left().input().equals(input))
        .toList();
  }

  private static JoinStep inner(Input right, JoinStep own, List<Scalar> conditions) {
    return new JoinStep(
        right, own.written(), Join.Kind.INNER, Join.Strictness.ALL, conditions, own.using());
  }

  /** Those of each inner join's ON, and the equalities of WHERE that could stand there. */
  private List<Scalar> innerConditions() {
    List<Scalar> all = new ArrayList<>();
    for (int index = 0; index < written.steps().size(); index++) {
      if (written.steps().get(index).kind() == Join.Kind.LEFT) {
        continue;
      }
      all.addAll(written.steps().get(index).conditions());
      for (Equality pair : written.equalities(index)) {
        Scalar condition = pair.written();
        if (condition != null
            && pair.mayMoveToOn()
            && all.stream()
                .noneMatch(one -> one.written().span().equals(condition.written().span()))) {
          all.add(condition);
        }
      }
    }
    return all;
  }

  /** Among several joins, it must not throw for a row that an earlier join drops. */
  private boolean mayMove(Scalar condition) {
    return (written.steps().size() == 1 || Totality.holdsFor(condition))
        && !condition.has(
            part ->
                part instanceof Scalar.Reference name
                    ? !(name.referent() instanceof ColumnId)
                        || name.column() == null
                        || name.fixed()
                        || Objects.requireNonNull(name.meaning()).tied()
                    : !(part instanceof Scalar.Literal)
                        && !(part instanceof Scalar.Call call
                            && call.nature() == Nature.DETERMINISTIC));
  }

  private static boolean ties(Scalar condition, Input input, Set<Input> joined) {
    Set<Input> tables = tablesOf(condition);
    return condition.is("equals")
        && tables.remove(input)
        && !tables.isEmpty()
        && joined.containsAll(tables);
  }

  private static Set<Input> tablesOf(Scalar condition) {
    Set<Input> tables = new HashSet<>();
    condition
        .references()
        .forEach(name -> tables.add(Objects.requireNonNull(name.column()).input()));
    return tables;
  }
}
