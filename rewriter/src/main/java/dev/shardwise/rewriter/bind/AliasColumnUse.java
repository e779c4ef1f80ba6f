package dev.shardwise.rewriter.bind;

import dev.shardwise.rewriter.syntax.Select.Place;
import dev.shardwise.rewriter.text.Span;
import java.util.Arrays;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How the old analyzer's labels show one use of an ALIAS column, which it writes out. */
public record AliasColumnUse(BoundSelect select, Scalar.Reference name) {
  /** The server moves arithmetic out of these, but not that of an ALIAS column. */
  private static final Set<String> LINEAR = Set.of("sum", "min", "max", "avg");

  /** What it takes to keep the label, when a plan writes the expression in the name's place. */
  public enum Need {
    NOTHING,
    /** It is a result column, and needs its label as an alias. */
    LABEL,
    /** A label shows a window as text, and there the expression has the column's name. */
    NAME_AS_WINDOW_KEY,
    NAME_INSIDE_WINDOW_KEY,
    /** There it has an alias already, and the label would show brackets around it. */
    NO_BRACKETS,
    /** The aggregate around it needs its label as an alias. */
    LABEL_OF_AGGREGATE,
    IMPOSSIBLE
  }

  /**
   * Whether its label cannot be kept by a copy of the column under the expression's name. A window
   * is shown as text, and a key of GROUP BY must be spelled alike wherever it stands.
   */
  public boolean mustBeWrittenOut() {
    return displacesAliasOfWith()
        || (select.showsInsideLabel(name)
            && select.joins().size() <= 1
            && (window() != null
                || isInsideLinearAggregate()
                || (select.aggregates() && !isAggregated())));
  }

  /** Of a copy, the server would move the arithmetic in {@code sum(due + 1)} out. */
  private boolean isInsideLinearAggregate() {
    Scalar.Call aggregate = aggregate();
    return aggregate != null && !isOperandOf(aggregate);
  }

  /** Under {@code WITH due AS d}, the label of {@code d + 1} shows the expression, and not d. */
  private boolean displacesAliasOfWith() {
    return select.joins().size() <= 1
        && select.scalars().stream()
            .anyMatch(
                part ->
                    part instanceof Scalar.Alias alias
                        && alias.item() != null
                        && alias.value().equals(name)
                        && select.showsInsideLabel(alias))
        && window() == null;
  }

  /** Whether ON or USING has it, by way of an alias. The server does not write it out there. */
  public boolean reachesJoin() {
    Span from = select.written().clauses().fromSpan();
    return from != null
        && select.scalars().stream()
            .anyMatch(
                part -> part instanceof Scalar.Alias && from.contains(span(part)) && holdsIt(part));
  }

  /** Whether it is in a result column whose alias USING names. */
  public boolean isKeyOfUsing() {
    return select.items().stream()
        .anyMatch(
            item ->
                item instanceof Scalar.Alias alias
                    && select.usingNames().contains(alias.name())
                    && holdsIt(alias));
  }

  public boolean isAfterJoins() {
    return Arrays.stream(Place.values())
        .filter(place -> place != Place.ON && place != Place.PREWHERE)
        .flatMap(place -> select.in(place).stream())
        .anyMatch(this::holdsIt);
  }

  private boolean isAggregated() {
    return select.scalars().stream()
        .anyMatch(
            part ->
                part instanceof Scalar.Call call
                    && call.nature() == Scalar.Nature.AGGREGATE
                    && holdsIt(call));
  }

  public Need need() {
    if (displacesAliasOfWith()) {
      return Need.IMPOSSIBLE;
    }
    Labels.Showing showing = select.labels().showing(name);
    if (showing != Labels.Showing.INSIDE) {
      boolean asKey =
          select.labelsAreRead()
              && select.items().stream()
                  .anyMatch(item -> holdsIt(item) && select.labels().givesWayToKey(item));
      if (showing == Labels.Showing.NOT) {
        // Once its arithmetic is moved out, a label shows what an alias of WITH stands for.
        return asKey || aggregate() != null ? Need.IMPOSSIBLE : Need.NOTHING;
      }
      return select.hasAlias(name.written().last()) ? Need.IMPOSSIBLE : Need.LABEL;
    }
    // After several joins, a label shows the column and not its expression.
    if (select.joins().size() > 1) {
      return Need.IMPOSSIBLE;
    }
    Scalar.Call window = window();
    if (window != null && hasOwnAlias()) {
      return Need.NO_BRACKETS;
    }
    if (window != null) {
      return isOperandOf(window) ? Need.NAME_AS_WINDOW_KEY : Need.NAME_INSIDE_WINDOW_KEY;
    }
    Scalar.Call aggregate = aggregate();
    if (aggregate == null) {
      return Need.NOTHING;
    }
    return isOperandOf(aggregate)
            && select.items().stream().anyMatch(item -> sameText(item, aggregate))
        ? Need.LABEL_OF_AGGREGATE
        : Need.IMPOSSIBLE;
  }

  private boolean hasOwnAlias() {
    return select.scalars().stream()
        .anyMatch(part -> part instanceof Scalar.Alias alias && alias.value().equals(name));
  }

  /** The call that has it, or an alias of it, after OVER; or null. */
  private Scalar.@Nullable Call window() {
    for (Scalar part : select.scalars()) {
      if (part instanceof Scalar.Call call
          && select.labels().windowKeys(call).stream().anyMatch(this::holdsIt)) {
        return call;
      }
    }
    return null;
  }

  /** The sum, min, max or avg that a label shows it in, or null. */
  public Scalar.@Nullable Call aggregate() {
    for (Scalar part : select.scalars()) {
      if (part instanceof Scalar.Call call
          && call.nature() == Scalar.Nature.AGGREGATE
          && LINEAR.contains(call.function())
          && select.showsInLabel(call)
          && holdsIt(call)) {
        return call;
      }
    }
    return null;
  }

  private boolean holdsIt(Scalar part) {
    return part.has(name::equals);
  }

  private boolean isOperandOf(Scalar.Call call) {
    return call.operands().stream().anyMatch(operand -> sameText(operand, name));
  }

  private static boolean sameText(Scalar one, Scalar other) {
    return span(one).equals(span(other));
  }

  private static Span span(Scalar part) {
    return part.written().span();
  }
}
